// A chart as a PNG, with no browser. It carries its font, as a cluster's nodes may have none.
// Arimo has the widths of Arial, which the SVG names.
import regular from "@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf?inline";
import bold from "@expo-google-fonts/arimo/700Bold/Arimo_700Bold.ttf?inline";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import renderer from "@resvg/resvg-wasm/index_bg.wasm?url&inline";
import { pngScale, withProvenance } from "../../web/src/charts/png.ts";
import type { Provenance } from "../../web/src/charts/svg.tsx";

const bytesOf = (dataUrl: string): Buffer => Buffer.from(dataUrl.split(",")[1] ?? "", "base64");

await initWasm(bytesOf(renderer));

export async function chartPng(svg: string, about: Provenance): Promise<Buffer> {
  const drawing = new Resvg(svg, {
    fitTo: { mode: "zoom", value: pngScale(new Resvg(svg)) },
    font: { fontBuffers: [regular, bold].map(bytesOf) },
  });
  const png = new Blob([new Uint8Array(drawing.render().asPng())]);
  return Buffer.from(await withProvenance(png, about).arrayBuffer());
}
