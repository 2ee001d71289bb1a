/** An extension that works tarn's menu items as a user would, by the steps in steps.json. */
import { readText, writeText } from "../tarn/system.mjs";

const RealDialog = Dialog;
let seen;
let last;

Dialog = function (title) {
  const dialog = (last = new RealDialog(title));
  return new Proxy(
    {},
    {
      set: (_, key, value) => Reflect.set(dialog, key, value),
      get(_, key) {
        if (typeof dialog[key] !== "function" || key === "finished") return dialog[key];
        return (...values) => (seen[key] = dialog[key](...values));
      },
    }
  );
};

/** Lets Tiled's event loop run. */
function wait(ticks) {
  const dialog = new RealDialog("");
  const timer = dialog.addButton("");
  timer.clicked.connect(() => (--ticks ? timer.animateClick() : dialog.accept()));
  timer.animateClick();
  dialog.exec();
}

function take({ path, paint, select, action, out }) {
  const map = tiled.open(path);
  tiled.activeAsset = map;
  const layer = (map.currentLayer = map.layerAt(0));
  if (paint) {
    const edit = layer.edit();
    edit.setTile(paint[0], paint[1], map.tilesets[0].tile(paint[2]));
    edit.apply();
  }
  map.selectedArea.set(Qt.rect(...(select || [0, 0, 0, 0])));
  seen = {};
  tiled.trigger(action);
  if (seen.addImage) {
    seen.addImage.image.save(`${out}.png`);
    wait(4);
    seen.addImage.image.save(`${out}-later.png`);
  }
  writeText(`${out}.txt`, seen.addTextEdit ? seen.addTextEdit.plainText : "");
  if (seen.addImage || seen.addTextEdit) last.reject();
  while (map.modified) map.undo();
}

tiled.assetOpened.connect(function begin() {
  tiled.assetOpened.disconnect(begin);
  Qt.callLater(() => {
    try {
      JSON.parse(readText(`${tiled.extensionsPath}/steps/steps.json`)).forEach(take);
    } catch (error) {
      writeText(`${tiled.extensionsPath}/../../shown/steps.txt`, `${error} ${error.stack}`);
    } finally {
      tiled.trigger("Quit");
    }
  });
});
