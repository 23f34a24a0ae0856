import { memo, type ReactElement } from "react";
import Markdown, { type Components } from "react-markdown";
import rehypeSlug from "rehype-slug";
import remarkGfm from "remark-gfm";
import { addressOf, pictureAddress, TEXTS } from "./manual.ts";

/** The manual writes an address in the site as code, since a file cannot know the site's host. */
const SITE_ADDRESS = /^#\/[a-z0-9/-]+$/;

const componentsFor = (page: string): Components => ({
  a: ({ href = "", children }) => {
    const address = addressOf(href, page);
    return address === null ? children : <a href={address}>{children}</a>;
  },
  code: ({ children }) =>
    typeof children === "string" && SITE_ADDRESS.test(children) ? (
      <a href={children} target="_blank">
        <code>{children}</code>
      </a>
    ) : (
      <code>{children}</code>
    ),
  img: ({ src = "", alt }) => <img src={pictureAddress(src)} alt={alt} />,
  // What scrolls sideways must be within the keyboard's reach.
  pre: ({ children }) => <pre tabIndex={0}>{children}</pre>,
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
});

export default memo(function Article({ page }: { page: string }): ReactElement {
  return (
    <Markdown
      remarkPlugins={[remarkGfm]}
      rehypePlugins={[rehypeSlug]}
      components={componentsFor(page)}
    >
      {TEXTS.get(page)}
    </Markdown>
  );
});
