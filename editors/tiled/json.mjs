/** Adds to JSON text and leaves every other character as it is. The text must be valid. */

/** @typedef {{key?: string, from: number, start: number, end: number, children: Span[]}} Span */

/**
 * Where each value stands. A member begins at `from`, and its value at `start`.
 * @param {string} text
 * @returns {Span}
 */
function spansOf(text) {
  const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[\w.+-]+/g;
  const next = () => /** @type {RegExpExecArray} */ (tokens.exec(text));
  /** @type {(token: RegExpExecArray, name?: RegExpExecArray) => Span} */
  function read(token, name) {
    const children = [];
    if (token[0] === "{" || token[0] === "[") {
      for (let inner = next(); inner[0] !== "}" && inner[0] !== "]"; inner = next())
        children.push(token[0] === "{" ? read(next(), inner) : read(inner));
    }
    const key = name && JSON.parse(name[0]);
    return {
      key,
      from: (name || token).index,
      start: token.index,
      end: tokens.lastIndex,
      children,
    };
  }
  return read(next());
}

/**
 * On one line, spaced as people write it.
 * @param {any} value
 * @returns {string}
 */
export function spell(value) {
  if (Array.isArray(value)) return `[${value.map(spell).join(", ")}]`;
  if (!value || typeof value !== "object") return JSON.stringify(value);
  const members = Object.keys(value).map((key) => `${spell(key)}: ${spell(value[key])}`);
  return `{${members.join(", ")}}`;
}

/** @type {(text: string, at: number, added: string) => string} */
const insert = (text, at, added) => text.slice(0, at) + added + text.slice(at);

/**
 * If the last child has a line of its own, so has each new one.
 * @type {(text: string, parent: Span, added: string[]) => string}
 */
function addChildren(text, parent, added) {
  const last = parent.children[parent.children.length - 1];
  if (!last) return insert(text, parent.start + 1, added.join(", "));
  const gap = (/\r?\n[ \t]*$/.exec(text.slice(parent.start, last.from)) || [" "])[0];
  return insert(text, last.end, added.map((child) => `,${gap}${child}`).join(""));
}

/**
 * Adds items to the list at `path`. A lone value there becomes the first item, and a last key that
 * is missing is made.
 * @type {(text: string, path: (string | number)[], items: unknown[]) => string}
 */
export function append(text, path, items) {
  let span = spansOf(text);
  for (const step of path) {
    const child = span.children.find(({ key }, index) => key === step || index === step);
    if (!child) return addChildren(text, span, [`${spell(step)}: ${spell(items)}`]);
    span = child;
  }
  if (text[span.start] === "[") return addChildren(text, span, items.map(spell));
  return append(insert(insert(text, span.end, "]"), span.start, "["), path, items);
}
