/** The picture, the controls and the text, in headless Chromium against a real service. */
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertSameBytes,
  browser,
  open,
  PLUGINS,
  POND,
  render,
  service,
  still,
} from "./fixtures.js";
import { decode, serve, visit } from "./harness.js";

test("it opens on a moving example, and each style is one click", async (t) => {
  const user = await visit(t, browser, service);
  await user.settle();
  const look = () => user.page.locator("#viewport").screenshot();
  const first = await look();
  let looks = 0;
  while (first.equals(await look())) assert.ok(++looks < 50, "the picture stands still");
  await user.click("Pause");
  await user.page.getByRole("slider", { name: "Frame", exact: true }).fill("1");
  for (const style of ["River", "Toon", "Side", "Shimmer", "Pixel"]) {
    await user.click(style);
    await user.settle("still");
    const scene = await user.scene();
    assert.equal(scene.water?.style ?? "pixel", style.toLowerCase());
    // A canvas rounds the colours of translucent pixels, and the side view has some.
    const [shown, expected] = [await user.shown(), still(scene)];
    const isOpaque = (_, at) => expected[at | 3] === 255;
    assertSameBytes(shown.filter(isOpaque), expected.filter(isOpaque));
  }
});

test("controls come from the service, and keep in step with the text", async (t) => {
  const user = await open(t, POND);
  const { effects } = await (await fetch(`${service.url}v1/effects`)).json();
  assert.ok(effects.caustics);
  for (const [name, { scene, parameters }] of Object.entries(effects)) {
    const section = user.page.locator(`[data-pointer="${scene ? "" : "/water"}/${name}"]`);
    const descriptions = Object.values(parameters).map(({ description }) => description);
    assert.deepEqual(await section.locator(".control .hint").allTextContents(), descriptions);
  }
  await user.page.getByText("More effects").click();
  await user.page.getByRole("switch", { name: "Caustics", exact: true }).check();
  await user.page.getByRole("switch", { name: "Glints" }).uncheck();
  await user.page.getByText("Shore", { exact: true }).click();
  const shore = user.page.locator('[data-pointer="/water/shore"]');
  await shore.getByRole("slider", { name: "Reach" }).press("End");
  await shore.getByLabel("Color picker").fill("#ff0000");
  const water = { caustics: true, glints: false, shore: { reach: 60, color: "#ff0000" } };
  assert.deepEqual(await user.scene(), { ...POND, water });
  await user.settle("still");
  assertSameBytes(await user.shown(), still({ ...POND, water }, ["--effects", PLUGINS]));
  await user.click("Reset Reach");
  assert.deepEqual((await user.scene()).water.shore, { color: "#ff0000" });

  await user.type({ ...POND, water: { shore: { reach: 21, speed: 3.5 } } });
  assert.equal(await shore.getByRole("spinbutton", { name: "Reach" }).inputValue(), "21");
  await user.page.locator("#scene").blur();
  assert.deepEqual((await user.scene()).water, { shore: { reach: 21, speed: 3.5 } });
});

test("an error points at its line and its control", async (t) => {
  const user = await open(t);
  const faulty = user.page.locator("#scene-copy .faulty");
  await user.type({ ...POND, water: { rain: { rate: -1 } } });
  await user.settle("failed");
  assert.match(await faulty.textContent(), /"rate": -1/);
  await user.click("Show the control");
  assert.equal(await user.page.evaluate(() => document.activeElement.ariaLabel), "Rate");
  await user.type('{\n"tilemap": {"rows": ["~"]},\n"seed": one\n}');
  await user.settle("failed");
  assert.equal(await faulty.textContent(), '"seed": one');
  assert.equal(await user.page.locator("#controls[inert]").count(), 1);
  for (const odd of [null, 7, "x", [], [null], [[]], {}]) {
    await user.type({ tilemap: odd, sprites: odd, sky: odd, water: odd, output: odd });
    for (const tool of ["Water", "Flow", "Sprites"]) await user.click(tool);
    await user.settle("failed");
  }
  await user.type(POND);
  await user.settle("still");
  assert.equal(await user.page.locator(".faulty, #problem:visible").count(), 0);
});

test("a still comes before the animation, and a late answer never replaces a newer one", async (t) => {
  const neverLive = { ...POND, output: { ...POND.output, show: "water" } };
  const user = await open(t, neverLive);
  await user.page.locator("#styles[aria-busy=false]").waitFor();
  const asked = [];
  let hold;
  await user.page.route("**/v1/render", async (route) => {
    const held = hold;
    hold = undefined;
    const response = await route.fetch({ timeout: 0 });
    asked.push((await response.body()).includes("acTL") ? "animation" : "still");
    if (held && asked.at(-1) !== held.kind) hold = held;
    else if (held) await held.arrive();
    await route.fulfill({ response }).catch(() => {});
  });
  await user.click("Play");
  await user.settle();
  assert.deepEqual(asked, ["still", "animation"]);

  for (const kind of ["still", "animation"]) {
    const release = await new Promise((arrived) => {
      hold = { kind, arrive: () => new Promise(arrived) };
      user.type({ ...neverLive, tilemap: { rows: ["~"] } });
    });
    await Promise.all([user.page.waitForEvent("requestfailed"), user.type(neverLive)]);
    release();
    await user.settle();
    assert.equal((await user.shown()).length, 192 * 128 * 4);
  }
});

test("the keyboard steps through the loop's own frames, zooms and paints", async (t) => {
  const user = await open(t, POND);
  const { keyboard } = user.page;
  const frames = decode(render(POND));
  const frame = (index) => frames.subarray(index * 192 * 128 * 4).subarray(0, 192 * 128 * 4);
  await user.page.locator("#viewport").focus();
  for (const [key, index] of [
    [".", 1],
    [".", 2],
    [",", 1],
    [",", 0],
    [",", 7],
  ]) {
    await keyboard.press(key);
    await user.settle("still");
    assertSameBytes(await user.shown(), frame(index));
  }
  const zoom = () =>
    user.page.locator("#picture").evaluate((img) => [img.width / 192, img.style.imageRendering]);
  assert.deepEqual(await zoom(), [4, "pixelated"]);
  await keyboard.press("+");
  assert.deepEqual(await zoom(), [6, "pixelated"]);

  await keyboard.press("3");
  await keyboard.down("Shift");
  for (let presses = 0; presses < 8; presses++) await keyboard.press("ArrowRight");
  await keyboard.up("Shift");
  const painted = await user.scene();
  assert.deepEqual(painted.water.flow.strokes, [
    {
      radius: 32,
      path: [
        [96, 64],
        [112, 64],
      ],
    },
  ]);
  await keyboard.press("Control+z");
  assert.deepEqual(await user.scene(), POND);
  await keyboard.press("Control+Shift+z");
  assert.deepEqual(await user.scene(), painted);
  await keyboard.press(" ");
  await user.settle();
});

test("it fits a tablet and follows the system's colours", async (t) => {
  const user = await open(t);
  const backgrounds = new Set();
  for (const [width, height, colorScheme] of [
    [768, 1024, "light"],
    [1024, 768, "dark"],
    [1280, 720, "dark"],
  ]) {
    await user.page.setViewportSize({ width, height });
    await user.page.emulateMedia({ colorScheme });
    for (const part of ["#open-export", "#viewport", "#play", "#controls", "#source"]) {
      const box = await user.page.locator(part).boundingBox();
      assert.ok(
        box.x + box.width <= width && box.y + box.height <= height + 1,
        `${part} at ${width}`,
      );
    }
    backgrounds.add(
      await user.page.locator("main").evaluate((e) => getComputedStyle(e).backgroundColor),
    );
  }
  assert.equal(backgrounds.size, 2);
});

test("it asks for the token, which never appears in a command", async (t) => {
  const guarded = await serve([], { TARN_TOKEN: "open-sesame" });
  t.after(guarded.stop);
  const policy = (await fetch(guarded.url)).headers.get("Content-Security-Policy");
  assert.match(policy, /default-src 'none'; script-src 'self';/);
  const user = await visit(t, browser, guarded, { reducedMotion: "reduce" });
  const token = user.page.getByLabel("Token", { exact: true });
  await token.fill("wrong");
  await token.press("Enter");
  await user.page.getByText("That token is wrong.").waitFor();
  await token.fill("open-sesame");
  await token.press("Enter");
  await user.settle("still");
  await user.page.reload();
  await user.settle("still");
  await user.click("Export…");
  await user.click("curl");
  const command = await user.page.getByRole("textbox", { name: "Command" }).inputValue();
  assert.ok(command.includes("Bearer $TARN_TOKEN") && !command.includes("sesame"));
});
