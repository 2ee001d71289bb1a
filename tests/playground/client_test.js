/** The service as fetch() and a client generated from its OpenAPI document meet it. */
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import openapiTS, { astToString } from "openapi-typescript";
import { folderOf, serve, tarn } from "./harness.js";

const SCENE = JSON.stringify({ tilemap: { rows: ["..~~", ".~~~"] }, output: { format: "png" } });
let service, picture;

before(async () => {
  service = await serve(["--limit", "body=1M"]);
  picture = await bytesOf(await post(SCENE));
});
after(() => service.stop());

const post = (body, headers = {}, path = "v1/render") =>
  fetch(service.url + path, { method: "POST", body, headers });

async function bytesOf(response) {
  const bytes = Buffer.from(await response.arrayBuffer());
  assert.equal(response.status, 200, bytes.toString());
  return bytes;
}

const codeOf = async (response) => [response.status, (await response.json()).code];

test("a generated client compiles, and gets what the document promises", async (t) => {
  const document = await (await fetch(`${service.url}openapi.json`)).json();
  const folder = folderOf(t, { "package.json": '{"type": "module"}', "scene.json": SCENE });
  writeFileSync(join(folder, "api.d.ts"), astToString(await openapiTS(structuredClone(document))));
  copyFileSync("tests/playground/client.ts", join(folder, "client.ts"));
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  const options = "--strict --skipLibCheck --target es2023 --module nodenext client.ts".split(" ");
  const tsc = spawnSync(resolve("node_modules/.bin/tsc"), options, { cwd: folder });
  assert.equal(tsc.status, 0, tsc.stdout.toString());
  const client = (await import(join(folder, "client.js"))).connect(service.url);

  const overrides = { "sky.color": "#7ec8ff", seed: 3, "water.style": "side" };
  const words = Object.entries(overrides).flatMap((pair) => ["--set", pair.join("=")]);
  const expected = tarn(["render", join(folder, "scene.json"), "-o", "-", ...words]);
  const { data, error, response } = await client.render(overrides);
  assert.equal(error, undefined);
  assert.deepEqual(Buffer.from(data), expected);
  assert.equal((await client.render(overrides, response.headers.get("ETag"))).response.status, 304);
  assert.equal((await client.render({ sede: 1 })).error.code, "unknown_key");
  assert.equal((await client.upload(new Blob([picture]))).response.status, 200);
  assert.equal((await client.diff(new Blob([picture]), new Blob([expected]))).response.status, 200);

  const types = new Set();
  for (const format of document.components.schemas.output.properties.format.enum) {
    const answer = await client.render({ "output.format": format, "output.frames": 2 });
    types.add(answer.response.headers.get("Content-Type"));
  }
  const promised = document.paths["/v1/render"].post.responses[200].content;
  assert.deepEqual(types, new Set(Object.keys(promised)));
});

test("a conditional fetch() gets 304, or the cached answer", async () => {
  const tag = (await post(SCENE)).headers.get("ETag");
  assert.equal((await post(SCENE, { "If-None-Match": tag })).status, 304);
  const other = await post(SCENE, { "If-None-Match": '"other"' });
  assert.equal(other.headers.get("Tarn-Cache"), "hit");
  assert.deepEqual(await bytesOf(other), picture);
});

test("If-None-Match: * matches any answer, but no error", async () => {
  const any = { "If-None-Match": "*" };
  assert.equal((await post(SCENE, any)).status, 304);
  assert.equal((await post(SCENE, any, "v1/render?seed=77")).status, 304);
  assert.deepEqual(await codeOf(await post("{", any)), [400, "bad_json"]);
});

test("a form's names may hold quotes", async () => {
  const form = new FormData();
  form.append("file", new Blob([SCENE]), "scene.json");
  form.append("file", new Blob([picture]), 'the "big" 100%25.png');
  const query = new URLSearchParams({ tilemap: 'the "big" 100%25.png' });
  await bytesOf(await post(form, {}, `v1/render?${query}`));
});

test("a compressed body gives the same bytes, or the cause", async () => {
  const gzip = { "Content-Encoding": "gzip" };
  const packed = gzipSync(SCENE + " ".repeat(300_000));
  assert.deepEqual(await bytesOf(await post(packed, gzip)), picture);
  assert.deepEqual(await codeOf(await post(packed)), [400, "bad_upload"]);
  const zstd = execFileSync("zstd", { input: SCENE });
  assert.deepEqual(await bytesOf(await post(zstd, { "Content-Encoding": "zstd" })), picture);

  const form = new FormData();
  form.append("scene", SCENE);
  const plain = new Response(form);
  const headers = { ...gzip, "Content-Type": plain.headers.get("Content-Type") };
  assert.deepEqual(await bytesOf(await post(gzipSync(await plain.text()), headers)), picture);

  assert.deepEqual(await codeOf(await post(packed.subarray(0, 99), gzip)), [400, "bad_upload"]);
  assert.deepEqual(await codeOf(await post(gzipSync(" ".repeat(2e6)), gzip)), [413, "too_large"]);
  const refused = await post(deflateSync(SCENE), { "Content-Encoding": "deflate" });
  assert.equal(refused.headers.get("Accept-Encoding"), "gzip, zstd");
  assert.deepEqual(await codeOf(refused), [415, "bad_encoding"]);
});

test("a v7 tar and pzstd's output are archives", async (t) => {
  const cwd = folderOf(t, { "scene.json": SCENE });
  const tar = execFileSync("tar", ["--format=v7", "-cf", "-", "."], { cwd });
  assert.deepEqual(await bytesOf(await post(tar)), picture);
  assert.deepEqual(await bytesOf(await post(execFileSync("pzstd", { input: tar }))), picture);
});
