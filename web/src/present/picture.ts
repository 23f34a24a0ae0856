// The stage as a file that stands alone. Its looks come from style sheets and `light-dark()`
// tokens, so each mark is given its computed values as plain attributes, and the fonts are packed in.
import inter from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?url";
import mono from "@fontsource-variable/jetbrains-mono/files/jetbrains-mono-latin-wght-normal.woff2?url";
import { version } from "../../../package.json";
import { chartPng } from "../charts/png.ts";
import { xmlFile } from "../charts/xml.ts";
import { inputError } from "../client/problem.ts";
import { download } from "../ui/download.ts";

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 8;

const FONTS = [
  { family: "Inter Variable", weights: "100 900", address: inter },
  { family: "JetBrains Mono Variable", weights: "100 800", address: mono },
];

/** Written only where they differ from the parent's. */
const INHERITED = [
  ...["fill", "fill-opacity", "fill-rule", "paint-order", "shape-rendering", "visibility"],
  ...["stroke", "stroke-opacity", "stroke-width", "stroke-linecap", "stroke-linejoin"],
  ...["stroke-dasharray", "stroke-dashoffset", "text-anchor", "text-rendering"],
  ...["font-family", "font-size", "font-style", "font-weight", "letter-spacing"],
];
/** Written where they differ from these defaults. */
const OWN = { opacity: "1", "dominant-baseline": "auto", "text-decoration-line": "none" };

type Values = Record<string, string>;

/** Drawing programs do not read `color(srgb …)`, which is what a mixed colour computes to. */
function paintOf(property: "fill" | "stroke", style: CSSStyleDeclaration): Values {
  const paint = style[property];
  const numbers = /^(?:rgba?\(|color\(srgb )(.*)\)$/
    .exec(paint)?.[1]
    ?.split(/[\s,/]+/)
    .map(Number);
  if (!numbers) return { [property]: paint };
  const scale = paint.startsWith("color") ? 255 : 1;
  const hex = numbers.slice(0, 3).map((part) =>
    Math.round(part * scale)
      .toString(16)
      .padStart(2, "0"),
  );
  const opacity = Number(style.getPropertyValue(`${property}-opacity`)) * (numbers[3] ?? 1);
  return { [property]: `#${hex.join("")}`, [`${property}-opacity`]: String(opacity) };
}

function copyMark(mark: Element, above: Values): Element | null {
  const style = getComputedStyle(mark);
  if (mark.localName === "title" || style.display === "none") return null;
  const copy = document.createElementNS(SVG, mark.localName);
  for (const { name, value } of mark.attributes) {
    const isForThePage = /^(class|style|role|tabindex|aria-.*|data-.*)$/.test(name);
    if (!isForThePage && !INHERITED.includes(name)) copy.setAttribute(name, value);
  }
  const values: Values = {
    ...Object.fromEntries(INHERITED.map((name) => [name, style.getPropertyValue(name)])),
    ...paintOf("fill", style),
    ...paintOf("stroke", style),
  };
  for (const [name, value] of Object.entries(values)) {
    if (value !== above[name]) copy.setAttribute(name, value.replace(/(?<=\d)px/g, ""));
  }
  for (const [name, usual] of Object.entries(OWN)) {
    const value = style.getPropertyValue(name);
    if (value !== usual) copy.setAttribute(name.replace(/-line$/, ""), value);
  }
  for (const child of mark.childNodes) {
    const copied = child instanceof Element ? copyMark(child, values) : child.cloneNode();
    if (copied) copy.append(copied);
  }
  return copy;
}

function element(name: string, attributes: Record<string, string | number>, text = ""): Element {
  const made = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.textContent = text;
  return made;
}

async function fontFace({ family, weights, address }: (typeof FONTS)[number]): Promise<string> {
  const response = await fetch(address).catch(() => null);
  if (!response?.ok)
    throw inputError("Its fonts could not be fetched.", "Check the connection, and try again.");
  const bytes = new Uint8Array(await response.arrayBuffer());
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `@font-face{font-family:"${family}";font-weight:${weights};src:url(data:font/woff2;base64,${data})}`;
}

/** Every stage on the page, placed as it is there, with its blocks at rest. */
async function stageSvg(title: string, link: string): Promise<string> {
  const faces = await Promise.all(FONTS.map(fontFace));
  const stages = [...document.querySelectorAll(".stage > svg")];
  if (stages.length === 0)
    throw inputError("No stage is on screen.", "Go to a step that shows the machine.");
  const boxes = stages.map((stage) => stage.getBoundingClientRect());
  const left = Math.min(...boxes.map((box) => box.left)) - MARGIN;
  const top = Math.min(...boxes.map((box) => box.top)) - MARGIN;
  const width = Math.ceil(Math.max(...boxes.map((box) => box.right)) + MARGIN - left);
  const height = Math.ceil(Math.max(...boxes.map((box) => box.bottom)) + MARGIN - top);
  const captions = [...document.querySelectorAll(".caption")].map(({ textContent }) => textContent);

  const picture = element("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img" });
  picture.append(
    element("title", {}, title),
    element("desc", {}, captions.join("\n")),
    element("metadata", {}, `Offchip ${version}: ${link}`),
    element("style", {}, `${faces.join("")}text{white-space:pre;font-variant-ligatures:none}`),
    element("rect", { width, height, fill: getComputedStyle(document.body).backgroundColor }),
  );
  for (const stage of stages) {
    for (const animation of stage.getAnimations({ subtree: true })) animation.cancel();
    const box = stage.getBoundingClientRect();
    const place = { x: box.left - left, y: box.top - top, width: box.width, height: box.height };
    const copy = copyMark(stage, {});
    for (const [key, value] of Object.entries(place)) copy?.setAttribute(key, String(value));
    if (copy) picture.append(copy);
  }
  return xmlFile(new XMLSerializer().serializeToString(picture));
}

export async function saveStage(format: "svg" | "png", title: string, link: string): Promise<void> {
  const svg = await stageSvg(title, link);
  const step = document.querySelector(".stage > svg")?.getAttribute("data-step") ?? 0;
  const file = format === "svg" ? svg : await chartPng(svg, { title, version, study: link });
  download(`${title.slice(0, 48)} step ${step}`, format, file);
}
