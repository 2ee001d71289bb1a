/** The shell commands that give the same bytes as the page. */
/** @import { Order } from "./service.js" */
import { manifestOf, overridesOf } from "./service.js";

/**
 * @typedef {object} Job
 * @property {Order} order whose files are on the disk, by the same paths
 * @property {string} output
 * @property {string} server the service's address, ending in a slash
 * @property {boolean} needsToken
 */

const PLAIN = /^[\w@+=:./-]+$/;

/** @param {string} word */
export const quote = (word) => (PLAIN.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** @param {string} path */
const pathWord = (path) => quote(path.replace(/^-/, "./-"));

/** @param {Job} job */
const render = ({ order, output }) =>
  [
    `tarn render ${pathWord(order.scene ?? order.map ?? "")} -o ${pathWord(output)}`,
    ...overridesOf(order).map(
      ([path, value]) => `--set ${quote(`${path}=${JSON.stringify(value)}`)}`,
    ),
  ].join(" ");

/**
 * With --fail, a refusal leaves the output alone. curl rewrites some characters in a part's name,
 * so the paths go in a manifest.
 * @param {Job} job
 */
const curl = ({ order, output, server, needsToken }) =>
  [
    `curl --fail ${quote(`${server}v1/render`)} -o ${pathWord(output)}`,
    ...(needsToken ? ['-H "Authorization: Bearer $TARN_TOKEN"'] : []),
    `--form-string ${quote(`manifest=${manifestOf(order)}`)}`,
    ...[...order.files.keys()].map(
      (path) => `-F ${quote(`file=@"./${path.replace(/["\\]/g, "\\$&")}"`)}`,
    ),
  ].join(" \\\n  ");

/** @type {Record<string, (job: Job) => string>} */
export const COMMANDS = {
  "tarn render": render,
  "tarn render --server": (job) => `${render(job)} --server ${quote(job.server)}`,
  curl,
};
