import { bytesInMemory } from "../../harness/formats/byte-source.js";
import { Reader } from "../../harness/formats/reader.js";

export const readerOf = (bytes) => new Reader(bytesInMemory(bytes), { start: 0, end: bytes.length }, "the sample");
