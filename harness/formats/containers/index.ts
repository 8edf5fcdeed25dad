import { type ByteSource, bytesInMemory, FormatError } from "../byte-source.js";
import { hasSignature } from "../scan.js";
import type { Container, ContainerFormat } from "./container.js";
import { ELF } from "./elf/index.js";
import { MACHO } from "./macho/index.js";
import { startsAsUniversal } from "./macho/universal.js";
import { hasPeHeader } from "./pe/headers.js";
import { PE } from "./pe/index.js";

const CONTAINERS: ContainerFormat[] = [ELF, MACHO, PE];

const SUPPORTED = "only 64-bit little-endian ELF, Mach-O and PE executables can be read";
type Described = [signature: string, description: string];
const OTHER_EXECUTABLES: Described[] = [
  ["\xce\xfa\xed\xfe", "a 32-bit Mach-O file"],
  ["\xfe\xed\xfa", "a big-endian Mach-O file"],
  ["\x7fELF\x01", "a 32-bit ELF file"],
  ["\x7fELF\x02\x02", "a big-endian ELF file"],
];
const OTHER_FORMATS: Described[] = [["#!", "a #! script"], ...OTHER_EXECUTABLES];
const BUN_PROGRAM_TRAILER = "\n- Bun program -";

function refuse(source: ByteSource): never {
  if (source.size === 0) throw new FormatError("the file is empty");
  const description = hasSignature(source, source.size - BUN_PROGRAM_TRAILER.length, BUN_PROGRAM_TRAILER)
    ? "a Bun program built with --no-compile-runtime"
    : OTHER_FORMATS.find(([signature]) => hasSignature(source, 0, signature))?.[1];
  const problem = description
    ? `the file is ${description}, which is not supported`
    : "the file has no ELF header, nor that of another executable";
  throw new FormatError(`${problem}: ${SUPPORTED}`);
}

/** Enough of a file's start for `startsAsExecutable`. */
export const MAGIC_BYTES = 4096;

/** Whether these first bytes are those of an ELF, Mach-O or PE file, even of one that `readContainer` refuses. */
export function startsAsExecutable(start: Uint8Array): boolean {
  const source = bytesInMemory(start);
  const startsWith = (signature: string) => hasSignature(source, 0, signature);
  if (startsWith(PE.signature)) return hasPeHeader(source);
  return (
    CONTAINERS.some(({ signature }) => startsWith(signature)) ||
    OTHER_EXECUTABLES.some(([signature]) => startsWith(signature)) ||
    startsAsUniversal(source)
  );
}

/** Reads the tables of an executable for one architecture, or says what else the file is. */
export function readContainer(source: ByteSource): Container {
  const format = CONTAINERS.find(({ signature }) => hasSignature(source, 0, signature)) ?? refuse(source);
  return format.read(source);
}
