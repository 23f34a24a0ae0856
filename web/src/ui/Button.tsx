import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactElement } from "react";

interface ButtonProps extends ComponentProps<"button"> {
  tone?: "plain" | "primary" | "quiet" | "attack";
  icon?: LucideIcon;
}

export function Button({
  tone = "plain",
  icon: Icon,
  children,
  ...rest
}: ButtonProps): ReactElement {
  return (
    <button type="button" className="button" data-tone={tone} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, "children"> {
  icon: LucideIcon;
  label: string;
  /** The key that does the same, for the tooltip. */
  shortcut?: string;
}

export function IconButton({ label, shortcut, ...rest }: IconButtonProps): ReactElement {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return <Button tone="quiet" data-square aria-label={label} title={title} {...rest} />;
}
