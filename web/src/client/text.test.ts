import { expect, test } from "vitest";
import { decodeText } from "./text.ts";

const saved = "\ufeffsay é\r\nread 0\r\n";

test.each([
  ["UTF-8", Buffer.from(saved)],
  ["UTF-16LE", Buffer.from(saved, "utf16le")],
  ["UTF-16BE", Buffer.from(saved, "utf16le").swap16()],
])("%s with a byte order mark and CRLF is read", (_, bytes) => {
  expect(decodeText(bytes)).toBe("say é\nread 0\n");
});

test("other encodings are refused at their line, not misread", () => {
  expect(() => decodeText(Buffer.from("read 0\r\nsay é\r\n", "latin1"))).toThrow(/^line 2: /);
  expect(() => decodeText(Buffer.from("read 0", "utf16le"))).toThrow(/^line 1: /);
});
