// An exported SVG as a PNG, with the same provenance in its text chunks.
import type { Provenance } from "./svg.tsx";

/** About 600 dots an inch at the width of one column. */
const SCALE = 4;
/** Browsers refuse a canvas of many more pixels. */
const MOST_PIXELS = 16e6;
/** The signature and the header chunk, which must come first. */
const HEADER_BYTES = 33;

export function pngScale({ width, height }: { width: number; height: number }): number {
  return Math.min(SCALE, Math.sqrt(MOST_PIXELS / (width * height)));
}

/** Needs a browser. */
export async function chartPng(svg: string, about: Provenance): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const scale = pngScale(image);
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return withProvenance(await canvas.convertToBlob(), about);
}

export function withProvenance(png: Blob, about: Provenance): Blob {
  const texts = { Title: about.title, Software: `Offchip ${about.version}`, Source: about.study };
  const chunks = Object.entries(texts).map(([keyword, text]) => textChunk(keyword, text));
  return new Blob([png.slice(0, HEADER_BYTES), ...chunks, png.slice(HEADER_BYTES)]);
}

function textChunk(keyword: string, text: string): Blob {
  const body = new TextEncoder().encode(`iTXt${keyword}\0\0\0\0\0${text}`);
  return new Blob([bigEndian(body.length - "iTXt".length), body, bigEndian(crc32(body))]);
}

function bigEndian(value: number): Uint8Array<ArrayBuffer> {
  return Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value);
}

function crc32(bytes: Uint8Array): number {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}
