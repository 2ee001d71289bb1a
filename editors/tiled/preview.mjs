/** Plays the map's water in a window of Tiled's. */
import { inspect, snapshotOf, tarn } from "./snapshot.mjs";
import { withTemporaryFolder } from "./system.mjs";

const FPS = 10; // Qt's animateClick takes 100 ms, and is the only timer that a script has
const MOST_FRAMES = 100;
const [WIDTH, HEIGHT] = [1200, 720];

/** @param {Image} image */
const fitted = (image) =>
  image.width > WIDTH || image.height > HEIGHT
    ? image.scaled(WIDTH, HEIGHT, Image.KeepAspectRatio, Image.SmoothTransformation)
    : image;

/** @param {TileMap} map */
function framesOf(map) {
  const snapshot = snapshotOf(map);
  const { frames, fps } = inspect(snapshot).scene.output;
  const count = Math.min(Math.ceil((frames / fps) * FPS), MOST_FRAMES);
  const settings = ["format=frames", `frames=${count}`, `fps=${FPS}`];
  return withTemporaryFolder((folder) => {
    const words = settings.map((setting) => `--set=output.${setting}`);
    tarn("render", snapshot, words.concat("-o", `${folder}/`));
    return File.directoryEntries(folder, File.Files, File.Name)
      .filter((name) => name.endsWith(".png"))
      .map((name) => fitted(new Image(`${folder}/${name}`)));
  });
}

/** @type {Dialog | undefined} */
let shown;

/** @param {TileMap} map */
export function preview(map) {
  let frames = framesOf(map);
  if (shown) shown.reject();
  const dialog = (shown = new Dialog(`${FileInfo.fileName(map.fileName) || "Untitled"} - tarn`));
  const picture = dialog.addImage("", frames[0]);
  const timer = /** @type {Qt.QPushButton & {animateClick(): void}} */ (dialog.addButton(""));
  let index = 0;
  timer.visible = false;
  timer.clicked.connect(() => {
    if (!frames.length) return;
    picture.image = frames[++index % frames.length];
    timer.animateClick();
  });
  dialog.finished.connect(() => (frames = []));
  dialog.show();
  timer.animateClick();
}
