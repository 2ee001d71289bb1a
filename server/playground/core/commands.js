/** The shell commands that give the same bytes as the page. */
import { manifestOf } from "./service.js";

/**
 * @typedef {object} Job
 * @property {string} text the scene
 * @property {string[]} paths of the files that it uses
 * @property {string} home the folder that they are relative to
 * @property {string} output
 * @property {string} server the service's address, ending in a slash
 * @property {boolean} needsToken
 */

const PLAIN = /^[\w@+=:./-]+$/;

/** @param {string} word */
export const quote = (word) => (PLAIN.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/**
 * curl rewrites some characters in a part's name, so unusual paths go in a manifest.
 * @param {string[]} paths
 */
function formOptions(paths) {
  if (paths.every((path) => /^[\w./-]*\w\.\w+$/.test(path))) {
    return [...paths.map((path) => `-F ${path}=@${path}`), "-F 'scene=<-'"];
  }
  return [
    `--form-string ${quote(`manifest=${manifestOf(paths)}`)}`,
    "-F 'file=<-'",
    ...paths.map((path) => `-F ${quote(`file=@"./${path.replace(/["\\]/g, "\\$&")}"`)}`),
  ];
}

/** @type {(job: Job, lines: string[]) => string} */
function withScene({ home, text }, lines) {
  const command = `${lines.join(" \\\n  ")} <<'SCENE'`;
  const run = home ? `(cd ${quote(`./${home}`)} && ${command})` : command;
  return `${run}\n${text.trimEnd()}\nSCENE\n`;
}

/** @param {Job} job */
const outputOption = ({ output }) => `-o ${quote(output.replace(/^-/, "./-"))}`;

/** @type {Record<string, (job: Job) => string>} */
export const COMMANDS = {
  "tarn render": (job) => withScene(job, [`tarn render - ${outputOption(job)}`]),
  "tarn render --server": (job) =>
    withScene(job, [`tarn render - ${outputOption(job)} --server ${quote(job.server)}`]),
  curl: (job) =>
    withScene(job, [
      `curl --fail-with-body ${quote(`${job.server}v1/render`)} ${outputOption(job)}`,
      ...(job.needsToken ? ['-H "Authorization: Bearer $TARN_TOKEN"'] : []),
      ...formOptions(job.paths),
    ]),
};
