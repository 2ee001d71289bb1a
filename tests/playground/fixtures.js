/** What the page's tests share: one browser and one service for each file, and small maps. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before } from "node:test";
import { decode, launch, serve, tarn, visit } from "./harness.js";

export const PLUGINS = "examples/plugins";
export const POND = {
  tilemap: { rows: ["......", ".~~~~.", ".~~~~.", "......"] },
  output: { frames: 8 },
};
export let browser, service;

before(async () => {
  [browser, service] = await Promise.all([launch(), serve(["--effects", PLUGINS])]);
});
after(() => Promise.all([browser.close(), service.stop()]));

export const render = (scene, words = [], cwd = ".") =>
  tarn(["render", "-", "-o", "-", ...words], { input: JSON.stringify(scene), cwd });
export const still = (scene, words = []) =>
  decode(render(scene, ["--set", "output.format=png", ...words]));
export const assertSameBytes = (a, b) =>
  assert.ok(a.equals(b), `${a.length} and ${b.length} bytes differ`);

export async function open(t, scene, options) {
  const user = await visit(t, browser, service, { reducedMotion: "reduce", ...options });
  await user.settle("still");
  if (scene) await user.type(scene);
  await user.settle("still");
  return user;
}

/** 256x128 pixels: grass, and a lake from (32, 32) to (224, 96) of a colour that is never guessed. */
export function level(tileset = "tiles.png", extra = "") {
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
