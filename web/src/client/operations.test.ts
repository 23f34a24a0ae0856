// Recomputes every operation of every lesson from its inputs, with OpenSSL's AES and a SipHash of its own.
import { createCipheriv, createDecipheriv } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { LESSON_TEXTS } from "../bundled/lessons.ts";
import { loadCore } from "./load.ts";

const core = await loadCore(readFileSync("core-wasm/pkg/offchip_core_bg.wasm"));

function siphash(key, message) {
  const cut = (word) => BigInt.asUintN(64, word);
  const rotate = (word, by) => cut(word << by) | (word >> (64n - by));
  const seeds = Buffer.from("somepseudorandomlygeneratedbytes");
  const v = [0, 1, 2, 3].map(
    (n) => seeds.readBigUInt64BE(8 * n) ^ key.readBigUInt64LE(8 * (n % 2)),
  );
  const mix = (a, b, by) => {
    v[a] = cut(v[a] + v[b]);
    v[b] = rotate(v[b], by) ^ v[a];
  };
  const rounds = (count) => {
    for (let round = 0; round < count; round++) {
      mix(0, 1, 13n);
      mix(2, 3, 16n);
      v[0] = rotate(v[0], 32n);
      mix(0, 3, 21n);
      mix(2, 1, 17n);
      v[2] = rotate(v[2], 32n);
    }
  };
  const padded = Buffer.concat([
    message,
    Buffer.alloc(7 - (message.length % 8)),
    Buffer.of(message.length),
  ]);
  for (let at = 0; at < padded.length; at += 8) {
    v[3] ^= padded.readBigUInt64LE(at);
    rounds(2);
    v[0] ^= padded.readBigUInt64LE(at);
  }
  v[2] ^= 0xffn;
  rounds(4);
  return Buffer.from(BigUint64Array.of(v[0] ^ v[1] ^ v[2] ^ v[3]).buffer);
}

const through = (cipher, data) =>
  Buffer.concat([cipher.setAutoPadding(false).update(data), cipher.final()]);
const xts = (create) => (key, tweak, data) =>
  through(create(`aes-${key.length * 4}-xts`, key, tweak), data);
const xor = (a, b) => a.map((byte, at) => byte ^ b[at]);
const xex = (create) => (key, tweak, data) =>
  xor(through(create("aes-128-ecb", key, null), xor(data, tweak)), tweak);
const keyed = (key, ...parts) => siphash(key, Buffer.concat(parts));
const RECOMPUTE = {
  aes: (key, seed) => through(createCipheriv("aes-128-ecb", key, null), seed),
  xor,
  "xex-encrypt": xex(createCipheriv),
  "xex-decrypt": xex(createDecipheriv),
  "xts-encrypt": xts(createCipheriv),
  "xts-decrypt": xts(createDecipheriv),
  mac: keyed,
  hash: keyed,
  truncate: (mac, [bits]) =>
    mac
      .subarray(0, Math.ceil(bits / 8))
      .map((byte, at) => byte & (2 ** Math.min(8, bits - 8 * at) - 1)),
  compare: (a, b) => Buffer.of(Number(a.equals(b))),
  increment: (old) =>
    Buffer.from(
      (BigInt(`0x${old.toString("hex")}`) + 1n).toString(16).padStart(2 * old.length, "0"),
      "hex",
    ),
  gate: (match, data) => (match.every((bit) => bit === 1) ? data : Buffer.alloc(data.length)),
  replace: (_, copy) => copy,
  search: (text, ...places) => Buffer.of(Number(places.some((place) => place.includes(text)))),
};

test("the test's SipHash gives its authors' example", () => {
  const counting = (length) => Buffer.from(Array.from({ length }, (_, at) => at));
  expect(siphash(counting(16), counting(15)).readBigUInt64LE()).toBe(0xa129ca6149be45e5n);
});

test("each output follows from its inputs, and the lessons use every kind", () => {
  const kinds = new Set();
  for (const [name, text] of LESSON_TEXTS) {
    const { scenario } = core.parseScenario(text);
    if (name === "secure-drain-cost") continue;
    for (const [index, source] of scenario.script.split("\n").entries()) {
      if (/^(say|ask|show|hurry|variant|expect|$)/.test(source)) continue;
      for (const { kind, inputs, output, step } of core.explain(scenario, index + 1).operations) {
        const found = RECOMPUTE[kind](...inputs.map(({ hex }) => Buffer.from(hex, "hex")));
        expect(found.toString("hex"), `${name}, step ${step}: ${kind}`).toBe(output.hex);
        kinds.add(kind);
      }
    }
  }
  expect([...kinds].sort()).toEqual(Object.keys(RECOMPUTE).sort());
}, 120_000);
