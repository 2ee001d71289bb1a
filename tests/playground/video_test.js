/** A WebM from the service, as a browser's own decoder plays it. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { browser, service } from "./fixtures.js";
import { decode, folderOf } from "./harness.js";
import { openSite } from "./site.js";

const [WIDTH, HEIGHT, FRAMES, FPS] = [75, 45, 6, 10];

async function rendered(format) {
  const scene = {
    tilemap: { rows: [".....", ".~~~~", ".~~~~"], tile_size: 15 },
    water: { style: "river" }, // no channel is near its limit, where 4:2:0 would clip it
    output: { format, frames: FRAMES, fps: FPS, quality: 100 },
  };
  const response = await fetch(`${service.url}v1/render`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(scene),
  });
  assert.equal(response.status, 200);
  return Buffer.from(await response.arrayBuffer());
}

/** Plays until it has begun again twice, then gives the RGBA of each frame. */
async function play({ frames, fps }) {
  const src = URL.createObjectURL(await (await fetch("water.webm")).blob());
  const video = document.createElement("video");
  const next = (type) =>
    new Promise((done, failed) => {
      video.addEventListener(type, done, { once: true });
      video.onerror = video.onended = () => failed(new Error(video.error?.message ?? "It ended."));
    });
  document.body.append(Object.assign(video, { src, autoplay: true, loop: true, muted: true }));
  for (const type of ["playing", "seeked", "seeked"]) await next(type);
  video.pause();
  const size = [video.videoWidth, video.videoHeight];
  const pen = new OffscreenCanvas(...size).getContext("2d");
  const pictures = [];
  for (let frame = 0; frame < frames; frame++) {
    video.currentTime = (frame + 0.5) / fps;
    await next("seeked");
    pen.drawImage(video, 0, 0);
    pictures.push([...pen.getImageData(0, 0, ...size).data]);
  }
  return { size, duration: video.duration, pictures };
}

/** The mean of one channel over a box. Averaging hides that colour is stored for 2x2 pixels. */
function mean(pixels, channel, [left, top, width, height]) {
  let sum = 0;
  for (let y = top; y < top + height; y++) {
    for (let x = left; x < left + width; x++) sum += pixels[4 * (y * WIDTH + x) + channel];
  }
  return sum / width / height;
}

test("a WebM of odd size plays, loops and keeps its colours", { timeout: 90_000 }, async (t) => {
  const lossless = decode(await rendered("apng"));
  const site = await openSite(browser, folderOf(t, { "water.webm": await rendered("webm") }));
  t.after(site.close);
  const { size, duration, pictures } = await site.page.evaluate(play, { frames: FRAMES, fps: FPS });
  assert.deepEqual([size, duration], [[WIDTH, HEIGHT], FRAMES / FPS]);

  const length = 4 * WIDTH * HEIGHT;
  const frames = pictures.map((_, index) =>
    lossless.subarray(index * length, (index + 1) * length),
  );
  const boxes = {
    land: [0, 0, 12, 12],
    water: [30, 26, 30, 12],
    "the last column": [WIDTH - 1, 0, 1, HEIGHT],
    "the last row": [0, HEIGHT - 1, WIDTH, 1],
  };
  for (const [index, picture] of pictures.entries()) {
    for (const [name, box] of Object.entries(boxes)) {
      const [got, expected] = [picture, frames[index]].map((pixels) =>
        [0, 1, 2, 3].map((channel) => Math.round(mean(pixels, channel, box))),
      );
      const isNear = got.every((value, channel) => Math.abs(value - expected[channel]) <= 3);
      assert.ok(isNear, `In frame ${index}, ${name} is ${got}, not ${expected}.`);
    }
    const errors = frames.map((frame) =>
      frame.reduce((sum, byte, at) => sum + (byte - picture[at]) ** 2, 0),
    );
    assert.equal(errors.indexOf(Math.min(...errors)), index);
  }
});
