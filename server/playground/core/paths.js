/** Paths among the open files, and the patterns of a tarn.json. A folder is "" or ends in "/". */

/** @type {(path: string) => string} */
export const nameOf = (path) => path.replace(/^.*[/\\]/s, "");

/** @type {(path: string) => string} */
export const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

/** @type {(folder: string) => string} */
export const parentOf = (folder) => folderOf(folder.slice(0, -1));

/** @type {(home: string, path: string) => string} */
export const relativeTo = (home, path) =>
  path.startsWith(home) ? path.slice(home.length) : "../" + relativeTo(parentOf(home), path);

/** @type {(home: string, path: string) => string} */
export function resolveFrom(home, path) {
  if (path.startsWith("./")) return resolveFrom(home, path.slice(2));
  if (!home || home.endsWith("../") || !path.startsWith("../")) return home + path;
  return resolveFrom(parentOf(home), path.slice(3));
}

/**
 * The path, or else the first of "name-2.png", "name-3.png" and so on that is free.
 * @param {string} path
 * @param {(path: string) => boolean} isTaken
 */
export function freePath(path, isTaken) {
  let free = path;
  for (let count = 2; isTaken(free); count++) free = path.replace(/(\.[^./]*)?$/, `-${count}$1`);
  return free;
}

/** @type {(path: string) => string} */
export const patternFor = (path) => path.replace(/[*?[\\]/g, "\\$&");

/** @type {(pattern: string, name: string) => boolean} */
function nameMatches(pattern, name) {
  if (pattern === name || !/[*?[\\]/.test(pattern)) return pattern === name;
  const source = pattern.replace(/\*+|\[([!^]?)(.[^\]]*)\]|\\?(.)/gsu, (all, not, set, plain) => {
    if (set) return `[${not && "^"}${set.replace(/\\?([[\]\\])/g, "\\$1")}]`;
    if (all === "?") return ".";
    return plain ? `\\u{${plain.codePointAt(0).toString(16)}}` : ".*";
  });
  try {
    return new RegExp(`^${source}$`, "su").test(name);
  } catch {
    return false; // a range that runs backwards
  }
}

/**
 * As api/files/glob.c has it: a pattern for a folder matches all below it.
 * @param {string} pattern
 * @param {string} path
 */
export function matches(pattern, path) {
  const [steps, names] = [pattern, path].map((each) =>
    each.split("/").filter((step) => step && step !== "."),
  );
  let reached = [0];
  for (const step of steps) {
    reached =
      step === "**"
        ? [...names.keys(), names.length].filter((at) => at >= reached[0])
        : reached
            .filter((at) => at < names.length && nameMatches(step, names[at]))
            .map((at) => at + 1);
  }
  return reached.length > 0;
}
