/** The page in headless Chromium, against a real service. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { decode, folderOf, launch, PROGRAM, serve, tarn, visit } from "./harness.js";

const PLUGINS = "examples/plugins";
const POND = { tilemap: { rows: ["......", ".~~~~.", ".~~~~.", "......"] }, output: { frames: 8 } };
let browser, service;

before(async () => {
  [browser, service] = await Promise.all([launch(), serve(["--effects", PLUGINS])]);
});
after(() => Promise.all([browser.close(), service.stop()]));

const render = (scene, words = [], cwd = ".") =>
  tarn(["render", "-", "-o", "-", ...words], { input: JSON.stringify(scene), cwd });
const still = (scene, words = []) =>
  decode(render(scene, ["--set", "output.format=png", ...words]));
const assertSameBytes = (a, b) =>
  assert.ok(a.equals(b), `${a.length} and ${b.length} bytes differ`);

async function open(t, scene, options) {
  const user = await visit(t, browser, service, { reducedMotion: "reduce", ...options });
  await user.settle("still");
  if (scene) await user.type(scene);
  await user.settle("still");
  return user;
}

/** 256x128 pixels: grass, and a lake from (32, 32) to (224, 96) of a colour that is never guessed. */
function level(tileset = "tiles.png", extra = "") {
  const cells = ["11111111", "12222221", "12222221", "11111111"].join("").split("").join();
  const ppm = [
    [70, 140, 60],
    [150, 70, 170],
  ].flatMap((color) => Array(32).fill(color).flat());
  const pixels = Buffer.from(Array(32).fill(ppm).flat());
  const words = "-v error -f rawvideo -pix_fmt rgb24 -s 64x32 -i - -f image2pipe -c png -";
  const escaped = tileset.replaceAll("<", "&lt;").replaceAll('"', "&quot;");
  return {
    "maps/lake.tmx": `<map orientation="orthogonal" width="8" height="4" tilewidth="32" tileheight="32">
      <tileset firstgid="1" name="t" tilewidth="32" tileheight="32"><image source="../art/${escaped}"/></tileset>
      <layer name="&lt;b>Floor" width="8" height="4"><data encoding="csv">${cells}</data></layer>${extra}</map>`,
    [`art/${tileset}`]: execFileSync("ffmpeg", words.split(" "), { input: pixels }),
  };
}

/** The shift along x that best carries each frame's lake onto that of three frames later. */
function drift(animation) {
  const frames = decode(animation);
  const size = 256 * 128 * 4;
  const misfit = (shift) => {
    let sum = 0;
    for (let frame = 0; frame + 4 * size <= frames.length; frame += size) {
      for (let y = 54; y < 74; y++) {
        for (let x = 80; x < 176; x++) {
          const at = frame + 4 * (y * 256 + x) + 1;
          sum += Math.abs(frames[at] - frames[at + 3 * size + 4 * shift]);
        }
      }
    }
    return sum;
  };
  const misfits = Array.from({ length: 17 }, (_, index) => misfit(index - 8));
  return misfits.indexOf(Math.min(...misfits)) - 8;
}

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

test("from a folder to a painted current, with the same bytes from tarn render", async (t) => {
  const folder = folderOf(t, level());
  const user = await open(t);
  await user.drop([folder]);
  await user.settle("still");
  await user.click("Water");
  await user.page.getByText("No water was found.").waitFor();
  await user.drag([100, 60]);
  await user.page.getByText("37.5% is water").waitFor();
  await user.settle("still");
  const tinted = await user.page.locator("#glass").evaluate((glass) => {
    const { data } = glass.getContext("2d").getImageData(0, 0, glass.width, glass.height);
    const { width, height } = document.querySelector("#picture").getBoundingClientRect();
    return data.filter((alpha, index) => index % 4 === 3 && alpha).length / width / height;
  });
  assert.ok(Math.abs(tinted - 0.375) < 0.01, `the overlay covers ${tinted}`);

  await user.click("River");
  await user.click("Flow");
  async function exported() {
    await user.click("Export…");
    const files = [
      await user.download("Download water.png"),
      await user.download("Download scene.json"),
    ];
    await user.click("Close");
    return files;
  }
  await user.drag([40, 64], [216, 64]);
  const [rightward, scene] = await exported();
  writeFileSync(join(folder, "scene.json"), scene);
  assertSameBytes(rightward, tarn(["render", join(folder, "scene.json"), "-o", "-"]));

  await user.click("Export…");
  await user.click("curl");
  const input = await user.page.getByRole("textbox", { name: "Command" }).inputValue();
  await user.click("Close");
  execFileSync("sh", { input, cwd: folder, stdio: "pipe" });
  assertSameBytes(readFileSync(join(folder, "water.png")), rightward);

  await user.click("Undo");
  await user.drag([216, 64], [40, 64]);
  const [leftward] = await exported();
  // 36 pixels a second is 3.6 in three frames.
  assert.ok([3, 4].includes(drift(rightward)), `it drifts by ${drift(rightward)}`);
  assert.ok([-3, -4].includes(drift(leftward)), `it drifts by ${drift(leftward)}`);

  await user.click("Erase");
  await user.drag([180, 64]);
  const flow = decode(await user.download("Export flow map"));
  const current = (x) => [...flow.subarray(4 * (64 * 256 + x)).subarray(0, 2)];
  assert.deepEqual(
    [current(100), current(180)],
    [
      [1, 128],
      [128, 128],
    ],
  );
});

test("sources and sinks, sprites and paths go into the scene, and survive a reload", async (t) => {
  const user = await open(t, POND);
  await user.click("Flow");
  for (const [mode, at] of [
    ["Source", [40, 64]],
    ["Sink", [150, 64]],
    ["Sink", [100, 50]],
    ["Sink", [100, 50]],
  ]) {
    await user.click(mode);
    await user.drag(at);
  }
  assert.deepEqual((await user.scene()).water, {
    flow: { sources: [[40, 64]], sinks: [[150, 64]] },
  });
  await user.click("Sprites");
  await user.drag([60, 60]);
  await user.drag([60, 60], [70, 80]);
  assert.deepEqual((await user.scene()).sprites, [{ image: "tarn:duck", x: 70, y: 80 }]);
  await user.click("Draw path");
  await user.drag([70, 80], [90, 80]);
  await user.click("Fit the loop to the path");
  const {
    sprites: [{ path }],
    output,
  } = await user.scene();
  assert.deepEqual([path[0], path.at(-1), output], [[70, 80], [90, 80], undefined]);

  await user.click("Place");
  const figures = user.page.getByLabel("Picture", { exact: true });
  for (let index = 1; index < (await figures.locator("option").count()); index++) {
    await figures.selectOption({ index });
    await user.drag([index * 22, 20]);
  }
  await user.settle("still");
  const [scene, picture] = [await user.scene(), await user.shown()];
  assert.equal(new Set(scene.sprites.map(({ image }) => image)).size, 8);
  await user.page.reload();
  await user.settle("still");
  assert.deepEqual(await user.scene(), scene);
  assertSameBytes(await user.shown(), picture);
});

test("brushes work on the current that was found, and a switch does not lose them", async (t) => {
  const river = {
    tilemap: { rows: ["......", "~~~~~~", "~~~~~~", "......"] },
    water: { style: "river" },
  };
  const user = await open(t, river);
  await user.click("Flow");
  const eastward = async (...xs) => {
    const flow = decode(await user.download("Export flow map"));
    return xs.map((x) => flow[4 * (64 * 192 + x)] - 128);
  };
  const found = await eastward(40, 150);
  await user.page.getByRole("slider", { name: "Size" }).fill("12");
  await user.click("Erase");
  await user.drag([40, 64]);
  assert.deepEqual(await eastward(40, 150), [0, found[1]]);
  await user.page.getByRole("slider", { name: "Size" }).fill("60");
  await user.click("Smooth");
  await user.drag([40, 64]);
  const [smoothed] = await eastward(40);
  assert.ok(smoothed > found[0] / 2 && smoothed < found[0], `${smoothed} of ${found[0]}`);

  const painted = await user.scene();
  await user.page.getByRole("switch", { name: "Flow" }).uncheck();
  assert.equal((await user.scene()).water.flow, false);
  await user.page.getByRole("switch", { name: "Flow" }).check();
  assert.deepEqual(await user.scene(), painted);
});

test("water is replaced, boxed, and given a second body, and each tab keeps its own", async (t) => {
  const user = await open(t, POND);
  await user.click("Water");
  await user.click("Only this");
  await user.drag([10, 10], [49, 39]);
  await user.click("Add a body of water");
  await user.drag([100, 64]);
  await user.click("Toon");
  const water = [
    { where: { rect: [10, 10, 40, 30] } },
    { where: { at: [100, 64] }, style: "toon" },
  ];
  assert.deepEqual((await user.scene()).water, water);
  await user.settle("still");

  const other = await user.page.context().newPage();
  await other.goto(service.url);
  await other.getByRole("button", { name: "River" }).click();
  await other.locator("body[data-state=still]").waitFor();
  await user.page.reload();
  await user.settle("still");
  assert.deepEqual((await user.scene()).water, water);
});

test("a pinch zooms and paints nothing", async (t) => {
  const user = await open(t, POND, { hasTouch: true });
  await user.click("Flow");
  const session = await user.page.context().newCDPSession(user.page);
  const touch = (type, ...xs) =>
    session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: xs.map((x, id) => ({ x, y: 500, id })),
    });
  await touch("touchStart", 650);
  await touch("touchMove", 620);
  await touch("touchStart", 620, 720);
  await touch("touchMove", 620, 790);
  await touch("touchEnd");
  await user.page.getByRole("button", { name: "600%" }).waitFor();
  assert.deepEqual(await user.scene(), POND);
});

test("of a large folder only what is used is sent, and no command writes over it", async (t) => {
  const { "art/water.png": tiles, "maps/lake.tmx": map } = level("water.png");
  const files = { "lake.tmx": map.replace("../art/", ""), "water.png": tiles };
  const small = await serve(["--limit", "body=1M"]);
  t.after(small.stop);
  const user = await visit(t, browser, small, { reducedMotion: "reduce" });
  await user.settle("still");
  await user.drop([folderOf(t, { ...files, "unused.png": Buffer.alloc(9e6) })]);
  await user.settle("still");
  await user.click("Export…");
  assert.equal(await user.page.locator("#download").textContent(), "Download rendered-water.png");
});

test("missing files are all named, and a zip and its layers are kept", async (t) => {
  const files = level("tiles.png", '<imagelayer name="Fog"><image source="fog.png"/></imagelayer>');
  const folder = folderOf(t, { ...files, "maps/fog.png": files["art/tiles.png"] });
  const user = await open(t);
  await user.choose("Open files…", join(folder, "maps/lake.tmx"));
  await user.settle("failed");
  assert.deepEqual(await user.page.locator("#problem li").allTextContents(), [
    "../art/tiles.png",
    "fog.png",
  ]);
  await user.choose(
    "Add files…",
    ["art/tiles.png", "maps/fog.png"].map((path) => join(folder, path)),
  );
  await user.settle("still");

  await user.click("Example");
  execFileSync("zip", ["-qr", "level.zip", "maps", "art"], { cwd: folder });
  await user.drop([join(folder, "level.zip")]);
  await user.page.getByLabel("Fog").uncheck();
  await user.settle("still");
  await user.page.reload();
  await user.settle("still");
  const scene = { tilemap: { file: "maps/lake.tmx", hide: ["Fog"] } };
  assert.deepEqual(await user.scene(), scene);
  assertSameBytes(
    await user.shown(),
    decode(render(scene, ["--set", "output.format=png"], folder)),
  );
  assert.deepEqual(await user.page.locator(".layer").allTextContents(), ["Fog", "<b>Floor"]);
  await user.page.getByLabel("Fog").check();
  assert.deepEqual(await user.scene(), { tilemap: "maps/lake.tmx" });
});

test("an LDtk level can be chosen, and keeps its own scene", async (t) => {
  const levels = [
    ["West", 64],
    ["East", 96],
  ].map(([identifier, pxWid]) => ({
    ...{ identifier, iid: identifier, pxWid, pxHei: 32, __bgColor: "#336633", layerInstances: [] },
  }));
  const project = {
    jsonVersion: "1.5.3",
    defs: { layers: [], tilesets: [], entities: [] },
    levels,
  };
  const user = await open(t);
  await user.choose("Open folder…", folderOf(t, { "world.ldtk": JSON.stringify(project) }));
  await user.settle("still");
  await user.click("Sprites");
  await user.drag([9, 9]);
  await user.page.getByLabel("Level").selectOption("East");
  await user.settle("still");
  assert.deepEqual(await user.scene(), { tilemap: { file: "world.ldtk", level: "East" } });
  assert.equal((await user.shown()).length, 96 * 32 * 4);
  await user.page.getByLabel("Level").selectOption("West");
  assert.equal((await user.scene()).sprites.length, 1);
});

test("the commands give the download's bytes, whatever the files are called", async (t) => {
  const { "maps/lake.tmx": map, ...art } = level(`<i>it's "$(x)"; é=,%22.png`);
  const scene = {
    tilemap: "../maps/-a b.tmx",
    water: { where: { at: [99, 60] } },
    output: { frames: 4 },
  };
  const folder = folderOf(t, {
    ...art,
    "maps/-a b.tmx": map,
    "my scenes/s.json": JSON.stringify(scene),
  });
  const user = await open(t, undefined, { permissions: ["clipboard-read"] });
  await user.drop([folder]);
  await user.click("Export…");
  const env = {
    ...process.env,
    TARN_DEVICE: "cpu",
    PATH: `${dirname(PROGRAM)}:${process.env.PATH}`,
  };
  const formats = {
    APNG: "png",
    Still: "png",
    GIF: "gif",
    WebP: "webp",
    "Sprite sheet": "zip",
    Frames: "zip",
  };
  for (const [format, extension] of Object.entries(formats)) {
    await user.click(format);
    const expected = await user.download(`Download water.${extension}`);
    for (const tool of ["tarn render", "tarn render --server", "curl"]) {
      const result = join(folder, `my scenes/water.${extension}`);
      await user.click(tool);
      await user.page.waitForFunction(() => document.querySelector("#command").value);
      await user.click("Copy");
      const input = await user.page.evaluate(() => navigator.clipboard.readText());
      execFileSync("rm", ["-f", result]);
      execFileSync("sh", { input, env, cwd: folder, stdio: "pipe" });
      assertSameBytes(readFileSync(result), expected);
    }
  }
  assert.equal(await user.page.locator("i").count(), 0);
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
  await user.page.getByRole("switch", { name: "Caustics" }).check();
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
  assert.deepEqual((await user.scene()).water, { shore: { reach: 21 } });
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
  const user = await open(t, POND);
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
      user.type({ ...POND, tilemap: { rows: ["~"] } });
    });
    await Promise.all([user.page.waitForEvent("requestfailed"), user.type(POND)]);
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
