/** Random actions on the page. Controls are found in the DOM, so a new one is covered at once. */

const CONTROLS = "button, input, select, summary";
/** Two start long renders and downloads. No folder can be chosen in Firefox. */
const SPARED = "#play, #open-export, #open-folder";
const TEXTS = ["", "1", "0.5", "12", "-3", "#3366aa", "water", '"<'];
const KEYS = ["Enter", "Delete", "Escape", "ArrowLeft", "Control+z", "Control+Shift+z"];

/** Park and Miller's generator, from 0 to 1. Its first numbers are small for a small seed. */
function generator(seed) {
  const next = () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
  for (let count = 0; count < 3; count++) next();
  return next;
}

/** Picks a part of the page first, so that the many effects do not crowd out the rest. */
function findControl([within, controls, spared, ...draws]) {
  const parts = new Map();
  for (const control of document.querySelectorAll(`${within} :is(${controls})`)) {
    if (control.matches(`:disabled, [inert] *, ${spared}`) || !control.checkVisibility()) continue;
    const part = control.closest("section, fieldset, [role=group], body > *");
    parts.set(part, [...(parts.get(part) ?? []), control]);
  }
  return draws.reduce((list, draw) => list?.[Math.floor(draw * list.length)], [...parts.values()]);
}

function describe(control) {
  const { type, ariaLabel, labels, textContent, options = [] } = control;
  const place = control.closest("[data-pointer]")?.dataset.pointer ?? control.closest("[id]")?.id;
  const name = `${place ?? ""} "${(ariaLabel ?? labels?.[0]?.textContent ?? textContent).trim()}"`;
  return {
    type,
    name,
    values: [...options].filter((o) => !o.disabled && !o.selected).map((o) => o.value),
  };
}

/** The page does not show that it is still reading files or opening a map. */
async function countTasks() {
  const { App } = await import("/playground/core/app.js");
  window.tasks = 0;
  for (const name of ["attempt", "open"]) {
    const method = App.prototype[name];
    App.prototype[name] = function (task) {
      window.tasks++;
      return method.call(this, task).finally(() => window.tasks--);
    };
  }
}

/** Takes `count` steps, and names each in `steps` before it is taken. `drops` are paths. */
export async function walk(user, { seed, count, drops, picture, steps }) {
  const { page } = user;
  const random = generator(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const take = (name, action) => steps.push(name) && action();

  async function use(within) {
    const query = [within, CONTROLS, SPARED, random(), random()];
    const control = (await page.evaluateHandle(findControl, query)).asElement();
    if (!control) return;
    const { type, name, values } = await control.evaluate(describe);
    if (type === "select-one") {
      if (!values.length) return;
      const value = pick(values);
      await take(`choose ${value} in ${name}`, () => control.selectOption(value));
    } else if (type === "range") {
      const { width, height } = await control.boundingBox();
      const position = { x: 1 + Math.floor(random() * (width - 2)), y: height / 2 };
      await take(`slide ${name} to ${position.x}`, () => control.click({ position }));
    } else if (type === "color") {
      const color = pick(["#ff0000", "#204080"]);
      await take(`pick ${color} in ${name}`, () => control.fill(color));
    } else if (["text", "number", "search"].includes(type)) {
      const text = pick(TEXTS.filter((each) => type !== "number" || !Number.isNaN(Number(each))));
      await take(`enter '${text}' in ${name}`, () => control.fill(text));
      await page.keyboard.press("Enter");
    } else {
      await take(`click ${name}`, () => control.click());
    }
  }

  async function draw() {
    const points = Array.from({ length: pick([1, 1, 2, 3]) }, () =>
      [96, 64].map((size) => Math.floor(random() * size)),
    );
    await take(`drag ${points.join(" ")}`, () => user.drag(...points));
  }

  /** Answers any question, and waits for the page to come to rest. */
  async function finish() {
    for (;;) {
      await page.waitForFunction(() => !window.tasks || document.querySelector("dialog:modal"));
      if (!(await page.locator("dialog:modal").count())) return user.settle(null);
      await use("dialog:modal");
    }
  }

  async function useTool() {
    for (const part of ["#tools", "#tool-options"]) await use(part);
    await finish();
    await draw();
  }

  async function press() {
    const key = pick(KEYS);
    await page.locator("#viewport").focus();
    await take(`press ${key}`, () => page.keyboard.press(key));
  }

  /** Good text, a wrong value, or text that is not JSON. */
  async function type() {
    const text = await page.locator("#scene").inputValue();
    const typed = pick([
      text.replace(/\d+(?=\D*$)/, "7"),
      text.replace("{", '{"seed": 3, '),
      text.replace("{", '{"sede": 3, '),
      text.slice(0, -2),
    ]);
    await take(`type ${JSON.stringify(typed)}`, () => user.type(typed));
    await page.locator("#scene").blur();
  }

  function drop() {
    const path = pick(drops);
    return take(`drop ${path}`, () => user.startDrop([path]));
  }

  await page.evaluate(countTasks);
  page.on("filechooser", (chooser) => chooser.setFiles(picture));
  const [anything, panel] = ["body", "#controls"].map((part) => () => use(part));
  const undo = () => take("undo", () => page.locator("#undo").click());
  const actions = [
    anything,
    panel,
    panel,
    panel,
    panel,
    useTool,
    useTool,
    useTool,
    press,
    type,
    drop,
  ];
  for (let step = 0; step < count; step++) {
    const isStuck = await page.locator("body[data-state=failed] #undo:enabled").count();
    await (isStuck && random() < 0.6 ? undo : pick(actions))();
    await finish();
  }
}
