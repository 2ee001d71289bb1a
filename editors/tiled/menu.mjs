/** tarn's actions in Tiled's Map menu. docs/tiled.md describes them. */
import { openInPlayground } from "./playground.mjs";
import { preview } from "./preview.mjs";
import { correct } from "./project.mjs";

/**
 * Tiled's alert would take a message with tags in it for HTML.
 * @param {string} message
 */
function showError(message) {
  const dialog = new Dialog("tarn");
  const box = dialog.addTextEdit("", "");
  box.plainText = message;
  box.readOnly = true;
  dialog.minimumWidth = 560;
  dialog.addNewRow();
  dialog.addButton("Close").clicked.connect(() => dialog.accept());
  dialog.show();
}

/** @type {(id: string, text: string, act: (map: TileMap) => void) => MenuItem} */
function item(id, text, act) {
  const action = tiled.registerAction(id, () => {
    try {
      const asset = tiled.activeAsset;
      if (!asset || !asset.isTileMap) throw new Error("Open a map first.");
      act(/** @type {TileMap} */ (asset));
    } catch (error) {
      showError(/** @type {Error} */ (error).message);
    }
  });
  action.text = text;
  return { action: id };
}

/** @type {(isWater: boolean) => (map: TileMap) => void} */
const correcting = (isWater) => (map) => {
  correct(map, isWater);
  preview(map);
};

tiled.extendMenu("Map", [
  { separator: true },
  item("TarnPreview", "Preview Water", preview),
  item("TarnPlayground", "Open in tarn's Playground", openInPlayground),
  item("TarnAddWater", "Add Selection to Water", correcting(true)),
  item("TarnRemoveWater", "Remove Selection from Water", correcting(false)),
]);
