/** A folder of static files, served on loopback and opened in the browser. */
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".png": "image/png" };

/** `faults` gathers script errors and WebGL's complaints. */
export async function openSite(browser, folder, options = {}) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://127.0.0.1").pathname;
    const isBlank = path === "/";
    const body = isBlank ? "<!doctype html>" : await readFile(join(folder, path)).catch(() => null);
    const type = TYPES[isBlank ? ".html" : extname(path)] ?? "text/plain";
    response.writeHead(body ? 200 : 404, { "content-type": type }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const page = await browser.newPage({
    baseURL: `http://127.0.0.1:${server.address().port}/`,
    ...options,
  });
  const faults = [];
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (line) => /INVALID_|GL ERROR/.test(line.text()) && faults.push(line.text()));
  await page.goto("/");
  return { page, faults, close: () => page.close().then(() => server.close()) };
}

/** Opens an export's demo, and waits for its first frame or its message. */
export async function openDemo(page, query = "") {
  await page.goto(`index.html${query}`);
  await page.locator("body[data-state]").waitFor({ state: "attached" });
}
