/** The state that the panels and tools share. */
/** @import { Catalog, Json, Path, Report, Work } from "./types.js" */
/** @import { Service } from "./service.js" */
import { History } from "./history.js";
import { getAt, isObject, same, setAt } from "./json.js";
import { bodyPaths, mapFile, outputOf, styleOf, tidy } from "./scene.js";
import { Problem } from "./service.js";
import { Signal } from "./signal.js";
import { Survey } from "./survey.js";

export class App {
  /** Which body of water the controls and tools change. */
  bodyIndex = new Signal(0);
  /** Whether the next water that is picked becomes a body of its own. */
  addsBody = new Signal(false);
  notice = new Signal("");
  report = new Signal(/** @type {Report | undefined} */ (undefined));
  problem = new Signal(/** @type {Problem | undefined} */ (undefined));

  /**
   * @param {Service} service
   * @param {Catalog} catalog
   * @param {Work} work
   */
  constructor(service, catalog, work) {
    this.service = service;
    this.catalog = catalog;
    this.work = new History(work);
    this.survey = new Survey(service);
  }

  get scene() {
    return this.work.value.scene;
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

  /** @param {Path} path */
  get(path) {
    return getAt(this.scene, path);
  }

  /**
   * @param {Path} path
   * @param {Json} value undefined takes it out
   * @param {unknown} [gesture]
   */
  set(path, value, gesture) {
    this.edit(setAt(this.scene, path, value), gesture);
  }

  /**
   * Does nothing while the text is half typed, since that would be lost.
   * @param {Json} edited
   * @param {unknown} [gesture]
   */
  edit(edited, gesture) {
    const work = this.work.value;
    const scene = tidy(this.catalog, edited, this.report.value);
    if (work.draft === undefined && !same(scene, this.scene)) {
      this.work.record({ ...work, scene }, gesture);
    }
  }

  /**
   * An effect's settings, also while it is switched off.
   * @param {Path} path
   */
  settingsAt(path) {
    const own = this.get(path);
    return own || (this.work.value.shelf?.[this.#shelfKey(path)] ?? own);
  }

  /**
   * @param {Path} path of an effect
   * @param {boolean} on
   */
  switchEffect(path, on) {
    const settings = isObject(this.settingsAt(path)) ? this.settingsAt(path) : undefined;
    const switched = setAt(this.scene, path, on && (settings ?? true));
    const scene = tidy(this.catalog, switched, this.report.value);
    const shelf = { ...this.work.value.shelf, [this.#shelfKey(path)]: on ? undefined : settings };
    this.work.record({ ...this.work.value, scene, shelf });
  }

  /** @param {Path} path */
  #shelfKey(path) {
    return JSON.stringify([mapFile(this.scene), this.report.value?.level, path]);
  }

  /**
   * Runs something that the user asked for, and shows why if it fails.
   * @param {() => Promise<unknown>} action
   */
  attempt(action) {
    return action().catch((error) => this.problem.set(Problem.from(error)));
  }
}
