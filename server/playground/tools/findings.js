/** The Water tool's panel: why there is water, the doubts, the map's names, and the view. */
/** @import { App } from "../core/app.js" */
/** @import { Json, Report } from "../core/types.js" */
/** @import { Candidate } from "./masks.js" */
import { listOf } from "../core/json.js";
import { withMapKey } from "../core/scene.js";
import { watch } from "../core/signal.js";
import { button, make, option, rebuild } from "../dom.js";
import { describe } from "./where.js";

/** @type {Record<string, string>} */
const RULES = {
  given: "as chosen here",
  marks: "found by the map's own marks",
  look: "found by its look",
};
/** @type {Record<string, string>} */
const KINDS = {
  layer: "Layers",
  tileset: "Tilesets",
  terrain: "Terrains",
  intgrid: "IntGrid values",
  objects: "Objects",
  class: "Classes",
  property: "Properties",
  tiles: "Tiles, the commonest first",
};

/** @param {string} text */
const hint = (text) => make("p", { className: "hint" }, text);

/** @type {(body: Report["water"][0], index: number, all: unknown[]) => HTMLElement} */
function explain({ rule, share, reason }, index, all) {
  const how = RULES[rule] ?? RULES.given;
  const amount = share ? `${(share * 100).toFixed(1)}% is water, ${how}.` : "No water was found.";
  const name = all.length > 1 ? `Body ${index + 1}: ` : "";
  return make("div", {}, make("p", {}, name + amount), hint(reason));
}

/** @param {App} app */
function viewPicker(app) {
  const found = option("", "");
  const views = [found, option("Seen from the top", "top"), option("Seen from the side", "side")];
  const select = make("select", { ariaLabel: "View" }, ...views);
  select.onchange = () => app.edit(withMapKey(app.scene, "view", select.value || undefined));
  watch([app.work, app.report], () => {
    const given = app.get(["tilemap", "view"]);
    select.value = ["top", "side"].includes(given) ? given : "";
    const view = !select.value && app.report.value?.view;
    found.textContent = view ? `View as found: from the ${view}` : "View as found";
  });
  return select;
}

/**
 * A name is shown on the map first, and taken by the button.
 * @param {App} app
 * @param {Candidate} candidate
 * @param {(selector: Json) => void} pick
 */
function namePicker(app, candidate, pick) {
  const select = make("select", { ariaLabel: "Name in the map", className: "gap" });
  const taker = button("Apply", () => {
    const selector = JSON.parse(select.value);
    select.value = "";
    candidate.show(undefined);
    pick(selector);
  });
  const refusal = hint("");
  const row = make("div", { className: "row" }, select, taker);
  select.onchange = () => {
    candidate.show(select.value ? JSON.parse(select.value) : undefined);
    taker.disabled = !select.value;
  };
  watch([app.work, app.report, candidate.refusal], () => {
    const report = app.report.value;
    /** @type {Record<string, Json[] | undefined>} */
    const names = { ...report?.names, tiles: report?.common_tiles.map((id) => [id]) };
    const kinds = Object.keys(KINDS).filter((kind) => names[kind]?.length);
    /** @param {string} kind */
    const group = (kind) =>
      make(
        "optgroup",
        { label: KINDS[kind] },
        ...listOf(names[kind]).map((name) =>
          option(String(name), JSON.stringify({ [kind]: name })),
        ),
      );
    rebuild(select, names, () => [option("Pick by name…", ""), ...kinds.map(group)]);
    row.hidden = !kinds.length;
    refusal.textContent = select.value && candidate.refusal.value;
    taker.disabled = !select.value || Boolean(refusal.textContent);
  });
  return [row, refusal];
}

/**
 * @param {App} app
 * @param {Candidate} candidate
 * @param {{pick: (selector: Json) => void, accept: (where: Json) => void}} actions
 * @param {HTMLElement[]} corrections
 */
export function findingsPanel(app, candidate, { pick, accept }, corrections) {
  const [reasons, doubts] = [make("div"), make("div")];
  /** @type {(doubt: Report["doubts"][0], index: number) => HTMLElement} */
  function offer({ reason, where }, index) {
    const taker = button(`Accept doubt ${index + 1}`, () => accept(where));
    taker.title = listOf(where).map(describe).join("; ");
    taker.onpointerenter = taker.onfocus = () => candidate.show(where);
    taker.onpointerleave = taker.onblur = () => candidate.show(undefined);
    return make("div", {}, taker, hint(reason));
  }
  watch([app.report], () => {
    const { water = [], doubts: listed = [] } = app.report.value ?? {};
    reasons.replaceChildren(...water.map(explain));
    rebuild(doubts, listed, () => listed.map(offer));
  });
  return make(
    "section",
    { id: "findings" },
    make("h2", {}, "Where the water is"),
    ...[reasons, ...corrections, ...namePicker(app, candidate, pick), doubts, viewPicker(app)],
  );
}
