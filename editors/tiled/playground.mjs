/** Opens the map in the playground of a service that runs as long as Tiled does. */
import { handoverPage } from "./handover.mjs";
import { inspect, snapshotOf } from "./snapshot.mjs";
import { makeTemporaryFolder, readBytes, start, writeText } from "./system.mjs";

const PATIENCE = 300; // tenths of a second

/** @type {{process: Process, url: string, folder: string} | undefined} */
let service;
/** Tiled kills a program whose Process is collected, and xdg-open may last as the browser does. */
const browsers = [];

function startService() {
  const process = start("tarn", ["serve", "--listen", "127.0.0.1:0"]);
  let log = "";
  for (let waited = 0, ended = false; !ended && waited < PATIENCE; waited++) {
    ended = process.waitForFinished(100);
    const address = /127\.0\.0\.1:[1-9]\d*/.exec((log += process.readStdErr()));
    if (address && !ended)
      return { process, url: `http://${address[0]}`, folder: makeTemporaryFolder() };
  }
  process.close();
  throw new Error(log.trim() || "tarn serve did not start.");
}

/** @param {string} url */
const isHealthy = (url) => new Process().exec("tarn", ["health", "--server", url], false) === 0;

/** @param {TileMap} map */
export function openInPlayground(map) {
  const snapshot = snapshotOf(map);
  const report = inspect(snapshot);
  /** @type {Set<string>} */
  const used = new Set(report.files.concat(report.project ? report.project.file : []));
  /** @type {[string, string][]} */
  const files = Array.from(used)
    .filter((path) => path !== snapshot.path)
    .map((path) => [path, Base64.encode(readBytes(path))]);
  files.push([snapshot.path, Base64.encode(snapshot.text)]);
  if (!service || !isHealthy(service.url)) service = startService();
  const page = `${service.folder}/playground.html`;
  writeText(page, handoverPage(service.url, snapshot.path, files));
  const browser = start("xdg-open", [page]);
  browsers.push(browser);
  if (browser.waitForFinished(500) && browser.exitCode)
    throw new Error(`${browser.readStdErr()}Open ${page} in a browser.`);
}
