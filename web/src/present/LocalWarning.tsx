import type { ReactElement } from "react";

const LOOPBACK = /^(localhost|.*\.localhost|127(\.\d+){3}|\[::1\])$/;

export function LocalWarning({ link }: { link: string }): ReactElement | null {
  const { hostname } = new URL(link);
  if (!LOOPBACK.test(hostname)) return null;
  return (
    <p className="local-warning">
      Only this computer can open a link to {hostname}. For a class, use a hosted copy of Offchip.
    </p>
  );
}
