/** The state that the panels and tools share. */
/** @import { Catalog, Json, Path, Report, Work } from "./types.js" */
/** @import { Service } from "./service.js" */
import { History } from "./history.js";
import { getAt, same, setAt } from "./json.js";
import { bodyPaths, outputOf, styleOf, tidy } from "./scene.js";
import { Problem } from "./service.js";
import { Signal } from "./signal.js";
import { Survey } from "./survey.js";

export class App {
  /** Which body of water the controls and tools change. */
  bodyIndex = new Signal(0);
  /** @type {Signal<Report | undefined>} */
  report = new Signal(/** @type {Report | undefined} */ (undefined));
  /** @type {Signal<Problem | undefined>} */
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

  get style() {
    return styleOf(this.catalog, this.scene, this.body);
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
   * @param {Json} edited
   * @param {unknown} [gesture]
   */
  edit(edited, gesture) {
    const { files, home, draft } = this.work.value;
    const scene = tidy(this.catalog, edited);
    if (draft !== undefined || !same(scene, this.scene)) {
      this.work.record({ files, home, scene }, gesture);
    }
  }

  /**
   * Runs something that the user asked for, and shows why if it fails.
   * @param {() => Promise<unknown>} action
   */
  attempt(action) {
    return action().catch((error) => this.problem.set(Problem.from(error)));
  }
}
