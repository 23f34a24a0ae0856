// The Markdown files of the manual, and what their links mean inside the site.
import GithubSlugger from "github-slugger";
import { manualLink } from "../../client/link.ts";

export const INDEX = "readme";

/** A file's name without its folder or extension, which is unique in the manual. */
const nameOf = (path: string): string => path.replace(/^.*\/|\.\w+$/g, "").toLowerCase();

const byName = (files: Record<string, string>): Map<string, string> =>
  new Map(Object.entries(files).map(([path, content]) => [nameOf(path), content]));

export const TEXTS = byName(
  import.meta.glob<string>(["../../../../docs/*.md", "../../../../{CHANGELOG,CONTRIBUTING}.md"], {
    eager: true,
    query: "?raw",
    import: "default",
  }),
);

const PICTURES = byName(
  import.meta.glob<string>("../../../../docs/pictures/*.png", { eager: true, import: "default" }),
);

export const pictureAddress = (path: string): string | undefined => PICTURES.get(nameOf(path));

/** Where a link on `page` leads. A file of the source tree has no address in the site. */
export function addressOf(href: string, page: string): string | null {
  if (/^https?:/.test(href)) return href;
  const [path = "", section] = href.split("#");
  const name = path ? nameOf(path) : page;
  if (path && !(path.endsWith(".md") && TEXTS.has(name))) return null;
  if (name === INDEX) return manualLink();
  return manualLink(section ? `${name}#${section}` : name);
}

export interface Chapter {
  title: string;
  pages: { title: string; name: string }[];
}

/** The index page's headings, each with the pages that begin its list items. */
export const CHAPTERS: Chapter[] = (TEXTS.get(INDEX) ?? "")
  .split(/^## /m)
  .slice(1)
  .map((text) => ({
    title: text.slice(0, text.indexOf("\n")),
    pages: [...text.matchAll(/^- \[(.+?)\]\((.+?)\)/gm)].map(([, title = "", path = ""]) => ({
      title,
      name: nameOf(path),
    })),
  }));

export interface Section {
  page: string;
  /** 1 for the page's own title. */
  depth: number;
  title: string;
  /** The headings above it, from the page's own. */
  within: string[];
  id: string;
  text: string;
}

export function sectionsOf(page: string): Section[] {
  const slugger = new GithubSlugger();
  const sections: Section[] = [];
  let isCode = false;
  for (const line of (TEXTS.get(page) ?? "").split("\n")) {
    if (line.startsWith("```")) isCode = !isCode;
    const [, marks, heading] = (!isCode && /^(#+) (.*)/.exec(line)) || [];
    const last = sections.at(-1);
    if (marks && heading) {
      const title = heading.replaceAll("`", "");
      const parent = sections.findLast(({ depth }) => depth < marks.length);
      const within = parent ? [...parent.within, parent.title] : [];
      sections.push({
        page,
        depth: marks.length,
        title,
        within,
        id: slugger.slug(title),
        text: "",
      });
    } else if (last) last.text += `${line}\n`;
  }
  return sections;
}

export const titleOf = (page: string): string => sectionsOf(page)[0]?.title ?? "";
