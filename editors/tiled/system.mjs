/** Files and programs. No shell is involved, so a path is always one argument. */

/** @param {string} path */
export function readBytes(path) {
  const file = new BinaryFile(path, BinaryFile.ReadOnly);
  const bytes = file.readAll();
  file.close();
  return bytes;
}

/**
 * Tiled's TextFile would drop carriage returns and a byte order mark.
 * @param {string} path
 */
export function readText(path) {
  const bytes = Array.from(new Uint8Array(readBytes(path)));
  return decodeURIComponent(bytes.map((byte) => `%${(256 + byte).toString(16).slice(1)}`).join(""));
}

/**
 * Replaces the file in one step.
 * @type {(path: string, text: string) => void}
 */
export function writeText(path, text) {
  const file = new BinaryFile(path, BinaryFile.WriteOnly);
  file.write(Base64.decode(Base64.encode(text)));
  file.commit();
}

/** @type {(program: string, words: string[], folder?: string) => Process} */
export function start(program, words, folder = "") {
  const process = new Process();
  process.workingDirectory = folder;
  process.codec = "UTF-8";
  if (process.start(program, words)) return process;
  throw new Error(`Tiled cannot start "${program}". Install it in a folder on Tiled's PATH.`);
}

/**
 * What the program prints. If it fails, its own message is thrown.
 * @type {(program: string, words: string[], input?: string, folder?: string) => string}
 */
export function run(program, words, input = "", folder = "") {
  const process = start(program, words, folder);
  process.write(input);
  process.closeWriteChannel();
  process.waitForFinished(-1);
  const [output, message, status] = [process.readStdOut(), process.readStdErr(), process.exitCode];
  process.close();
  if (status) throw new Error(message.trim() || `${program} ended with status ${status}.`);
  return output;
}

/** Only its owner can read it. */
export const makeTemporaryFolder = () => run("mktemp", ["-d", "-t", "tarn-XXXXXXXX"]).trim();

/** @type {<T>(use: (folder: string) => T) => T} */
export function withTemporaryFolder(use) {
  const folder = makeTemporaryFolder();
  try {
    return use(folder);
  } finally {
    File.remove(folder);
  }
}
