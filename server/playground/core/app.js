/** The state that the panels and tools share. */
/** @import { Catalog, Json, Path, Report, Work } from "./types.js" */
/** @import { Order, Service } from "./service.js" */
/** @import { History } from "./history.js" */
import { levelsOf } from "./files.js";
import { getAt, isObject, parseObject, same, setAt } from "./json.js";
import { followBodies, offPath } from "./off.js";
import { nameOf } from "./paths.js";
import { documentPath, draftOf, keyOf, projectOf, projectPath } from "./project.js";
import { isBlocked, sceneOf, sceneOfDraft, withDraft, withScene } from "./project.js";
import { bodyPaths, outputOf, styleOf, usualAt } from "./scene.js";
import { Problem } from "./service.js";
import { Signal } from "./signal.js";
import { inScene, Survey } from "./survey.js";

/** A missing tileset fails every level, and each try is an upload. */
const MOST_LEVELS_TRIED = 3;

export class App {
  /** Which body of water the controls and tools change. */
  bodyIndex = new Signal(0);
  /** Whether the next water that is picked becomes a body of its own. */
  addsBody = new Signal(false);
  notice = new Signal("");
  report = new Signal(/** @type {Report | undefined} */ (undefined));
  problem = new Signal(/** @type {Problem | undefined} */ (undefined), (problem) =>
    problem ? inScene(this.work.value, problem) : problem,
  );
  #opening = Promise.resolve();

  /**
   * @param {Service} service
   * @param {Catalog} catalog
   * @param {History<Work>} work
   */
  constructor(service, catalog, work) {
    this.service = service;
    this.catalog = catalog;
    this.work = work;
    this.survey = new Survey(service, (text) => this.notice.set(text));
  }

  /** That of the open map or level, with all that tarn.json gives it. */
  get scene() {
    return sceneOf(this.work.value);
  }

  /** The value of tarn.json. */
  get project() {
    return projectOf(this.work.value);
  }

  /** Where tarn.json lies among the open files. */
  get projectPath() {
    return projectPath(this.work.value);
  }

  /** The file that edits go to: tarn.json, or the open scene file or sketch. */
  get documentPath() {
    return documentPath(this.work.value);
  }

  /** Text in the editor that cannot yet be written to a document. */
  get draft() {
    return draftOf(this.work.value);
  }

  get bodyNumber() {
    return Math.min(this.bodyIndex.value, bodyPaths(this.scene).length - 1);
  }

  get body() {
    return bodyPaths(this.scene)[this.bodyNumber];
  }

  get isDry() {
    return this.report.value?.water.every(({ share }) => !share) ?? false;
  }

  get style() {
    return styleOf(this.scene, this.body, this.report.value);
  }

  /** @param {string} key */
  output(key) {
    return outputOf(this.catalog, this.scene, key);
  }

  /**
   * What any route needs for the open map: the files that it uses, by their paths in the opened
   * folder and with tarn.json among them, which of them is the input, and the overrides.
   * @param {Order["overrides"]} [overrides]
   * @param {AbortSignal} [signal]
   * @returns {Promise<Order>}
   */
  async request(overrides, signal) {
    const { order } = await this.survey.take(this.work.value, signal);
    return { ...order, overrides };
  }

  /** @param {Path} path */
  get(path) {
    return getAt(this.scene, path);
  }

  /**
   * A setting of an effect that is off switches it on, with the rest of its tuning.
   * @param {Path} path
   * @param {Json} value undefined takes it out
   * @param {unknown} [gesture]
   */
  set(path, value, gesture) {
    const effect = path.slice(0, -1);
    const isOff = value !== undefined && this.get(effect) === false;
    let scene = isOff ? setAt(this.scene, effect, this.settingsAt(effect)) : this.scene;
    scene = setAt(scene, path, value);
    const isEmptied = path.length === 2 && value === undefined && same(scene[path[0]], {});
    if (isEmptied && !this.catalog.effects[path[0]]) scene = setAt(scene, effect, undefined);
    this.edit(scene, gesture);
  }

  /**
   * Does nothing while the text is half typed, since that would be lost.
   * @param {Json} scene
   * @param {unknown} [gesture]
   */
  edit(scene, gesture) {
    if (this.draft !== undefined || same(scene, this.scene)) return;
    this.#record(this.work.value, scene, gesture);
  }

  /**
   * @param {string} text all of the editor's
   * @param {unknown} [gesture]
   */
  type(text, gesture) {
    const work = this.work.value;
    const scene = parseObject(text);
    if (scene && !isBlocked(work, scene)) this.#record(withDraft(work), scene, gesture);
    else this.work.record(withDraft(work, text), gesture);
  }

  /**
   * An effect's settings, also while it is switched off.
   * @param {Path} path
   */
  settingsAt(path) {
    const { off, open } = this.work.value;
    const own = this.get(path);
    return own === false ? (getAt(off[keyOf(open)], offPath(path)) ?? own) : own;
  }

  /**
   * @param {Path} path of an effect
   * @param {boolean} on
   */
  switchEffect(path, on) {
    if (this.draft !== undefined) return;
    const work = this.work.value;
    const settings = isObject(this.settingsAt(path)) ? this.settingsAt(path) : undefined;
    const off = setAt(work.off, [keyOf(work.open), ...offPath(path)], on ? undefined : settings);
    this.#record({ ...work, off }, setAt(this.scene, path, on && (settings ?? true)));
  }

  /**
   * @param {Work} work
   * @param {Json} scene
   * @param {unknown} [gesture]
   */
  #record(work, scene, gesture) {
    if (isBlocked(work, scene)) {
      return this.notice.set(`${this.projectPath} cannot be read. Correct it, and drop it here.`);
    }
    this.work.record(this.#withScene(work, scene), gesture);
  }

  /**
   * @param {Work} work
   * @param {Json} scene
   * @returns {Work}
   */
  #withScene(work, scene) {
    const next = withScene(work, scene, (at) =>
      usualAt(this.catalog, scene, at, this.report.value),
    );
    const kept = followBodies(work.off[keyOf(work.open)], sceneOf(work), scene);
    return { ...next, off: setAt(work.off, [keyOf(next.open)], kept) };
  }

  /**
   * Opens other files or another map, one change after the other. The level is settled first, so
   * that no edit is ever in doubt about where it belongs.
   * @param {(work: Work) => Work | Promise<Work>} change runs again if the work changes meanwhile
   */
  open(change) {
    const opened = this.#opening.then(async () => {
      for (;;) {
        const before = this.work.value;
        const next = await this.#withLevel(await change(before));
        if (before !== this.work.value) continue;
        const typed = sceneOfDraft(next);
        return this.work.record(typed ? this.#withScene(withDraft(next), typed) : next);
      }
    });
    this.#opening = opened.catch(() => undefined);
    return opened;
  }

  /**
   * The level that the service picks, or else an early one that it can draw.
   * @param {Work} work
   */
  async #withLevel(work) {
    const { path } = work.open;
    const levels = await levelsOf(work.files.get(path));
    if (!levels.length || work.open.level !== undefined) return work;
    /** @type {(level?: string) => Work} */
    const at = (level) => ({ ...work, open: { path, level } });
    for (const level of [undefined, ...levels.slice(0, MOST_LEVELS_TRIED)]) {
      const shown = (await this.survey.take(at(level)).catch(() => undefined))?.report.level;
      if (shown === undefined) continue;
      return at(level ?? levels.find((name) => nameOf(name) === shown) ?? shown);
    }
    return at(levels[0]);
  }

  /**
   * Runs something that the user asked for, and shows why if it fails.
   * @param {() => Promise<unknown>} action
   */
  attempt(action) {
    return action().catch((error) => this.problem.set(Problem.from(error)));
  }
}
