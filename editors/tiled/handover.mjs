/**
 * The page that carries a map's files to the playground, whose side is
 * server/playground/panels/handover.js. Nothing here needs Tiled.
 */

/**
 * The deepest folder that holds all of these absolute paths, with its last slash.
 * @param {string[]} paths
 */
export function commonFolder(paths) {
  let folder = paths[0].replace(/[^/]*$/, "");
  while (!paths.every((path) => path.startsWith(folder))) folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}

/**
 * @param {string} url of the playground, with no path
 * @param {string} map among the files
 * @param {[path: string, base64: string][]} files by absolute paths
 */
export function handoverPage(url, map, files) {
  const start = commonFolder(files.map(([path]) => path)).length;
  const data = {
    url,
    map: map.slice(start),
    files: files.map(([path, base64]) => [path.slice(start), base64]),
  };
  return `<!doctype html>
<meta charset="utf-8">
<title>tarn</title>
<body style="display: grid; place-items: center; height: 90vh; color-scheme: light dark">
<button autofocus style="font-size: 1.5em; padding: 1em"></button>
<script>
const { url, map, files } = ${JSON.stringify(data).replace(/</g, "\\u003c")};
const button = document.querySelector("button");
button.textContent = "Open " + map + " in the playground";
button.onclick = () => open(url + "/#handover");
onmessage = async ({ origin, source }) => {
  if (origin !== url) return;
  const decode = async ([path, base64]) =>
    [path, await (await fetch("data:;base64," + base64)).arrayBuffer()];
  source.postMessage({ map, files: await Promise.all(files.map(decode)) }, url);
};
button.click();
</script>
`;
}
