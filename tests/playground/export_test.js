/** What is the web export's own. `make conformance` compares its styles, effects and calls. */
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { decode, folderOf, launch, tarn } from "./harness.js";
import { openDemo, openSite } from "./site.js";

const [WIDTH, HEIGHT] = [160, 96];
const ROWS = ["..T.......", "..........", "~~~~~~=~~~", "~~~~~~=~d~", "~~~~~~=~~~", ".........."];
const LAKE = { tilemap: { rows: ROWS, tile_size: 16 }, output: { frames: 8, fps: 4 } };
let browser;

before(async () => (browser = await launch()));
after(() => browser.close());

/** Serves an export of the lake. `frame` is tarn's own picture of it at 0.5 seconds. */
async function open(t, options) {
  const cwd = folderOf(t, { "lake.json": JSON.stringify(LAKE) });
  const folder = join(cwd, "web");
  tarn(["export", "lake.json", "--to", "web", "-o", folder], { cwd });
  const size = WIDTH * HEIGHT * 4;
  const frames = decode(tarn(["render", "lake.json", "-o", "-"], { cwd }));
  const { page, faults, close } = await openSite(browser, folder, options);
  t.after(async () => {
    await close();
    assert.deepEqual(faults, []);
  });
  return { page, folder, frame: frames.subarray(2 * size, 3 * size) };
}

const fromUrl = (url) => decode(Buffer.from(url.split(",")[1], "base64"));

/** The places of the pixels that are off by more than 3 of 255. */
function differences(a, b, width = WIDTH) {
  assert.equal(a.length, b.length);
  return Array.from({ length: a.length / 4 }, (_, index) => index)
    .filter((index) => [0, 1, 2, 3].some((c) => Math.abs(a[4 * index + c] - b[4 * index + c]) > 3))
    .map((index) => ({ x: index % width, y: Math.floor(index / width) }));
}

function assertAlike(a, b) {
  const { length } = differences(a, b);
  assert.ok(length <= a.length / 4 / 400, `${length} pixels differ`);
}

function cut(pixels, left, top, width, height, zoom = 1) {
  const parts = Array.from({ length: width * height }, (_, index) => {
    const [x, y] = [index % width, Math.floor(index / width)].map((at) => Math.floor(at / zoom));
    const start = 4 * ((top + y) * WIDTH + left + x);
    return pixels.subarray(start, start + 4);
  });
  return Buffer.concat(parts);
}

/** Gives the page a context `gl`, `load()` for the lake at 0.5 seconds, and `show(water)`. */
const startGame = (page) =>
  page.evaluate(
    async ([width, height]) => {
      const { Water } = await import("/water/water.js");
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      const gl = (window.gl = canvas.getContext("webgl2"));
      window.load = async () => {
        const water = await Water.load(gl, "water/levels/lake", "demo/levels/lake");
        water.update(0.5);
        return water;
      };
      window.show = (water) => {
        water.clear();
        for (const call of ["drawMap", "draw", "drawOver"]) water[call]({ x: 0, y: 0 });
        return canvas.toDataURL();
      };
    },
    [WIDTH, HEIGHT],
  );

test("the demo shows tarn's frame, scrolls, and swims while the pointer is down", async (t) => {
  const { page, frame } = await open(t, { viewport: { width: 100, height: 80 } });
  const shown = async () => {
    await page.evaluate(() => new Promise(requestAnimationFrame));
    return decode(await page.screenshot());
  };
  await openDemo(page, "?time=0.5");
  assertAlike(await shown(), cut(frame, 0, 0, 100, 80));
  await page.evaluate(() => scrollTo(40, 10));
  assertAlike(await shown(), cut(frame, 40, 10, 100, 80));
  await page.mouse.move(10, 50);
  await page.mouse.down();
  await page.getByText("water: current").waitFor();
  await page.mouse.move(10, 78);
  await page.getByText("land").waitFor();
  await page.mouse.up();
  assertAlike(await shown(), cut(frame, 40, 10, 100, 80));

  await openDemo(page);
  await page.waitForFunction(
    (first) => document.querySelector("canvas").toDataURL() !== first,
    await page.locator("canvas").evaluate((canvas) => canvas.toDataURL()),
  );
});

test("the demo says why it cannot start", async (t) => {
  const { page, folder } = await open(t);
  const message = () => page.getByRole("status").textContent();
  await openDemo(page, "?time=soon");
  assert.match(await message(), /number of seconds/);
  const { bodies } = JSON.parse(readFileSync(join(folder, "water/levels/lake/level.json")));
  writeFileSync(join(folder, "water/shaders", bodies[0].shader), "#version 300 es\nmistake;");
  await openDemo(page);
  assert.match(await message(), /does not compile.*mistake/);
  rmSync(join(folder, "water/levels/lake/index.png"));
  await openDemo(page);
  assert.match(await message(), /lake\/index\.png.*404/);
  await page.goto(pathToFileURL(join(folder, "index.html")).href);
  assert.match(await message(), /python3 -m http\.server/);
});

test("the game's GL state neither changes the water nor is changed by it", async (t) => {
  const { page, frame } = await open(t);
  await startGame(page);
  const [changed, picture] = await page.evaluate(async () => {
    const { gl, load, show } = window;
    const units = [0, 1, 2, 3, 4, 5];
    for (const unit of units) {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      gl.bindTexture(gl.TEXTURE_2D_ARRAY, gl.createTexture());
      gl.bindSampler(unit, gl.createSampler());
    }
    gl.bindVertexArray(gl.createVertexArray());
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.createBuffer());
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    gl.pixelStorei(gl.UNPACK_SKIP_ROWS, 3);
    gl.blendFuncSeparate(gl.ZERO, gl.SRC_COLOR, gl.DST_ALPHA, gl.ONE);
    gl.blendEquationSeparate(gl.MAX, gl.FUNC_SUBTRACT);
    gl.enable(gl.CULL_FACE);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.NEVER);
    const names = Object.keys(WebGL2RenderingContext).filter((name) =>
      /^(UNPACK_|BLEND|CURRENT_PROGRAM|CULL_FACE|DEPTH_TEST|VIEWPORT)|_BINDING(_2D.*)?$/.test(name),
    );
    const known = names.filter((name) => !/ATTRIB|BLOCK/.test(name));
    const snapshot = () => {
      const active = gl.getParameter(gl.ACTIVE_TEXTURE);
      const state = units.flatMap((unit) => {
        gl.activeTexture(gl.TEXTURE0 + unit);
        return known.map((name) => [name, gl.getParameter(gl[name])]);
      });
      gl.activeTexture(active);
      return [["ACTIVE_TEXTURE", active], ...state];
    };
    const plain = (value) => (ArrayBuffer.isView(value) ? String(value) : value);
    const first = snapshot();
    const water = await load();
    water.reflect(0, () => {});
    const picture = show(water);
    const changed = snapshot().filter(([, value], at) => plain(value) !== plain(first[at][1]));
    return [changed.map(([name]) => name), picture];
  });
  assert.deepEqual(changed, []);
  assertAlike(fromUrl(picture), frame);
});

test("the water comes back after a lost context, with what was set meanwhile", async (t) => {
  const { page, frame } = await open(t);
  await startGame(page);
  const [restored, reset] = await page.evaluate(async () => {
    const { gl, load, show } = window;
    const water = await load();
    const light = water.get("shading_light");
    const extension = gl.getExtension("WEBGL_lose_context");
    const event = (name) =>
      new Promise((done) => gl.canvas.addEventListener(name, () => setTimeout(done)));
    extension.loseContext();
    await event("webglcontextlost");
    water.set("shading_light", 1);
    show(water);
    extension.restoreContext();
    await event("webglcontextrestored");
    const restored = show(water);
    water.set("shading_light", light);
    return [restored, show(water)];
  });
  assert.ok(differences(fromUrl(restored), frame).length > 100);
  assertAlike(fromUrl(reset), frame);
});

test("destroy frees all that a level made, and mistakes are named", async (t) => {
  const { page, frame } = await open(t);
  await startGame(page);
  const { made, left, messages, picture } = await page.evaluate(async () => {
    const { gl, load, show } = window;
    const other = await load();
    const objects = new Set();
    for (const kind of ["Texture", "Buffer", "VertexArray", "Program", "Shader"]) {
      const [create, remove] = [gl[`create${kind}`].bind(gl), gl[`delete${kind}`].bind(gl)];
      gl[`create${kind}`] = (...words) => [...objects.add(create(...words))].at(-1);
      gl[`delete${kind}`] = (object) => objects.delete(object) && remove(object);
    }
    const water = await load();
    water.reflect(0, () => {});
    show(water);
    const made = objects.size;
    water.destroy();
    const messages = [
      () => show(water),
      () => other.set("constructor", 1),
      () => other.set("shading_light", "#fff"),
      () => other.draw({ left: 0, top: 0 }),
    ].map((mistake) => {
      try {
        return mistake();
      } catch (error) {
        return error.message;
      }
    });
    return { made, left: objects.size, messages, picture: show(other) };
  });
  assert.ok(made > 0);
  assert.equal(left, 0);
  assert.match(messages.join(), /destroyed.*no parameter.*is a number.*A camera is/);
  assertAlike(fromUrl(picture), frame);
});

test("the README's lines put the water into PixiJS, and reflect a hero who walks", async (t) => {
  const { page, folder, frame } = await open(t);
  const lines = readFileSync(join(folder, "README.md"), "utf8").match(
    /PixiJS[^]*```js([^]*)```/,
  )[1];
  copyFileSync("node_modules/pixi.js/dist/pixi.min.mjs", join(folder, "pixi.js"));
  writeFileSync(
    join(folder, "game.js"),
    `import { Application, Assets, Container, RenderContainer, Sprite, Texture } from "./pixi.js";
    import { Water } from "./water/water.js";
    const app = new Application();
    await app.init({ preference: "webgl", width: 240, height: 160, autoStart: false });
    const map = await Assets.load("/demo/levels/lake/map-0-0.png");
    const art = new OffscreenCanvas(8, 14).getContext("2d");
    art.fillStyle = "#f0f";
    art.fillRect(0, 0, 8, 14);
    const hero = new Sprite({ texture: Texture.from(art.canvas), anchor: { x: 0.5, y: 1 } });
    map.source.scaleMode = "nearest";
    const world = app.stage.addChild(new Container({ x: -20, y: -16, scale: 2 }));
    world.addChild(new Sprite(map));
    ${lines}
    export { app, hero, water };`,
  );
  const pictures = await page.evaluate(async () => {
    const { AlphaFilter } = await import("/pixi.js");
    const { app, hero, water } = await import("/game.js");
    let now = 0;
    const show = (x) => {
      hero.position.set(x, 32);
      water.time = 0.5 - 0.02;
      app.ticker.lastTime = now;
      app.ticker.update((now += 20));
      return app.canvas.toDataURL();
    };
    const plain = [-50, 56, 76].map(show);
    app.stage.filters = [new AlphaFilter()];
    return [...plain, show(76)];
  });
  const [alone, first, second, filtered] = pictures.map(fromUrl);
  assertAlike(alone, cut(frame, 10, 8, 240, 160, 2));
  assertAlike(filtered, second);
  for (const [picture, x] of [
    [first, 92],
    [second, 132],
  ]) {
    const changes = differences(picture, alone, 240);
    const mirrored = changes.filter(({ y }) => y >= 48);
    assert.equal(changes.length - mirrored.length, 16 * 28);
    assert.ok(mirrored.length > 200, `${mirrored.length} pixels are reflected`);
    assert.ok(mirrored.every((place) => Math.abs(place.x - x) < 20));
  }
});
