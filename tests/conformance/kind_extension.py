"""Works the extension's menu items in Tiled itself, on maps in a folder with an awkward name."""

import base64
import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy
from compare import Suite, Verdict, compare, pixels_of
from outside import run
from PIL import Image
from relay import relayed

HERE = Path(__file__).parent
GREEN, RED, BLUE = (60, 160, 60, 255), (255, 0, 0, 255), (50, 110, 200, 255)
# The map's attributes, and the area of a cell.
GRIDS = {
    "orthogonal": ('orientation="orthogonal"', 512),
    "infinite": ('orientation="orthogonal" infinite="1"', 512),
    "isometric": ('orientation="isometric"', 256),
    "oblique": ('orientation="oblique" skewx="8"', 512),
    "staggered": ('orientation="staggered" staggeraxis="y" staggerindex="odd"', 256),
    "hexagonal": ('orientation="hexagonal" staggeraxis="x" staggerindex="even" '
                  'hexsidelength="16"', 384),
}
PROJECT = ('\ufeff{\r\n\t"defaults":{"water":{"style":"lava","where":{"rect":[0,0,1.0,1]}}},\r\n'
           '\t"maps": [\r\n\t\t{"match": "maps/lake é*", "scene": {"water": '
           '{"where": {"tiles": [3]}}}}\r\n\t]\r\n}').encode()
LAKE = "lake é [1].tmx"


def map_text(attributes: str, cells: list[int], tileset: str = "../art/t.tsx") -> str:
    data = ",".join(map(str, cells))
    if "infinite" in attributes:
        data = f'<chunk x="-20" y="-3" width="6" height="6">{data}</chunk>'
    return (f'<map {attributes} width="6" height="6" tilewidth="32" tileheight="16">'
            f'<tileset firstgid="1" source="{tileset}"/>'
            '<layer id="1" name="a" width="6" height="6" offsetx="-5" offsety="3">'
            f'<data encoding="csv">{data}</data></layer></map>')


def make_game(game: Path) -> None:
    """Tile 1 is a green dot, 2 a red one, and 3 all blue. The red ones get selected."""
    for name in ("art", "maps", ".git"):
        (game / name).mkdir(parents=True)
    art = Image.new("RGBA", (96, 16))
    for color, box in (GREEN, (17, 7, 19, 9)), (RED, (49, 7, 51, 9)), (BLUE, (64, 0, 96, 16)):
        art.paste(color, box)
    art.save(game / "art/t.png")
    (game / "art/t.tsx").write_text(
        '<tileset name="t" tilewidth="32" tileheight="16" tilecount="3" columns="3">'
        '<image source="t.png" width="96" height="16"/></tileset>')
    dots = [2 if 1 <= i % 6 < 4 and 2 <= i // 6 < 4 else 1 for i in range(36)]
    for name, (attributes, _) in GRIDS.items():
        (game / f"maps/{name}.tmx").write_text(map_text(attributes, dots))
    plain = GRIDS["orthogonal"][0]
    (game / "maps" / LAKE).write_text(map_text(plain, [3] * 18 + [1] * 18))
    (game / "maps/broken.tmx").write_text(map_text(plain, dots, "&lt;b&gt;lost.tsx"))
    (game / "tarn.json").write_bytes(PROJECT)


def take_steps(suite: Suite, game: Path, steps: dict[str, dict[str, Any]]) -> Path:
    """The folder with what each step showed, and with Tiled's `tmp`."""
    inside = suite.outside.inside
    out, extensions = suite.folder / "shown", suite.folder / "tiled/extensions"
    (out / "tmp").mkdir(parents=True)
    shutil.copytree(HERE / "../../editors/tiled", suite.folder / "installed")
    shutil.copytree(HERE / "tiled", extensions / "steps")
    (suite.folder / "mapeditor.org").mkdir(exist_ok=True)
    (suite.folder / "mapeditor.org/tiled.conf").write_text(
        "[Install]\nCheckForUpdates=false\nDisplayNews=false\n")
    (extensions / "tarn").symlink_to(inside(suite.folder / "installed"))
    (extensions / "steps/steps.json").write_text(json.dumps([
        {**step, "path": inside(game / "maps" / step["path"]), "out": inside(out / name)}
        for name, step in steps.items()]))
    with relayed(suite.program, suite.outside) as programs:
        (programs / "xdg-open").write_text(f'#!/bin/sh\nmv "$1" {inside(out / "page.html")}\n')
        (programs / "xdg-open").chmod(0o755)
        suite.outside.run("TILED", "--new-instance", game / "maps" / LAKE, variables={
            "PATH": f"{inside(programs)}:{os.environ['PATH']}", "TMPDIR": inside(out / "tmp"),
            "LC_ALL": "C.UTF-8"})
    return out


def mask_of(suite: Suite, path: Path) -> Any:
    image = suite.folder / "mask.png"
    run([str(suite.program), "render", str(path), "-o", str(image), "--set=output.show=mask",
         "--set=output.format=png"])
    return pixels_of(Image.open(image))[..., 0] > 127


def judge_grid(suite: Suite, path: Path, area: int) -> Verdict:
    art, mask = pixels_of(suite.render(path)), mask_of(suite, path)
    red, green = ((art == color).all(axis=2) for color in (RED, GREEN))
    passed = red.any() and mask[red].all() and not mask[green].any()
    return Verdict(f"add, {path.stem}", bool(passed and abs(mask.sum() / area - 6) < 0.2),
                   f"6 cells gave {mask.sum() / area:.2f} of water")


def check(suite: Suite) -> Iterator[Verdict]:
    if reason := suite.outside.lacks("TILED"):
        yield Verdict("extension", None, reason)
        return
    game = suite.folder / "Bo's \"game\" & $(co)"
    make_game(game)
    lake, files = game / "maps" / LAKE, set(game.rglob("*"))
    edited = game / "maps/lake é edited.tmx"
    edited.write_text(map_text(GRIDS["orthogonal"][0], [3] * 18 + [1] * 17 + [3]))
    expected = suite.folder / "expected.png"
    run([str(suite.program), "render", str(edited), "-o", str(expected), "--set=output.format=png"])
    edited.unlink()
    was_wet = mask_of(suite, lake)
    out = take_steps(suite, game, {
        "preview": {"path": LAKE, "action": "TarnPreview", "paint": [5, 5, 2]},
        "playground": {"path": LAKE, "action": "TarnPlayground", "paint": [5, 5, 2]},
        "broken": {"path": "broken.tmx", "action": "TarnPreview"},
        "empty": {"path": LAKE, "action": "TarnAddWater"},
        "refused": {"path": "infinite.tmx", "action": "TarnAddWater", "select": [99, 99, 1, 1]},
        "remove": {"path": LAKE, "action": "TarnRemoveWater", "select": [1, 0, 1, 1]},
        "again": {"path": LAKE, "action": "TarnRemoveWater", "select": [3, 1, 2, 1]},
        **{name: {"path": f"{name}.tmx", "action": "TarnAddWater",
                  "select": [-19, -1, 3, 2] if name == "infinite" else [1, 2, 3, 2]}
           for name in GRIDS}})
    errors = {path.stem: path.read_text() for path in out.glob("*.txt")}
    broken, empty = errors.pop("broken", ""), errors.pop("empty", "")
    refused = errors.pop("refused", "")
    worked = len(errors) == 4 + len(GRIDS) and not any(errors.values())
    yield Verdict("actions", worked, " ".join(errors.values()).strip() or f"{len(errors)} ran")
    if not worked:
        return
    yield Verdict("error", "<b>lost.tsx" in broken and "broken.tmx" in broken, broken)
    yield Verdict("no selection", "Select some tiles" in empty, empty)
    yield Verdict("refused correction", refused.startswith("tarn: ")
                  and mask_of(suite, game / "maps/infinite.tmx").any(), refused)

    first, later = Image.open(out / "preview.png"), Image.open(out / "preview-later.png")
    yield compare("preview of unsaved edits", first, Image.open(expected), 0, 1)
    yield Verdict("preview plays", first.tobytes() != later.tobytes(), "four ticks on")

    page = json.loads(re.findall(r"files } = (.*);", (out / "page.html").read_text())[0])
    for name, content in page["files"]:
        (out / "handed" / name).parent.mkdir(parents=True, exist_ok=True)
        (out / "handed" / name).write_bytes(base64.b64decode(content))
    run([str(suite.program), "render", str(out / "handed" / page["map"]), "-o",
         str(out / "handed.png"), "--set=output.format=png"])
    yield compare("files for the playground", Image.open(out / "handed.png"), first, 0, 1)

    dried = numpy.zeros_like(was_wet)
    dried[3:19, 32:64] = dried[19:35, 96:160] = True
    yield Verdict("remove", bool(((was_wet ^ mask_of(suite, lake)) == dried).all()), "3 cells")
    yield from (judge_grid(suite, game / f"maps/{name}.tmx", GRIDS[name][1]) for name in GRIDS)

    saved, end = (game / "tarn.json").read_bytes(), len(b"\r\n\t]\r\n}")
    entries = len(json.loads(saved)["maps"])
    yield Verdict("tarn.json", saved.startswith(PROJECT[:-end]) and saved.endswith(PROJECT[-end:])
                  and entries == 2 + len(GRIDS), f"{entries} entries")
    left = set(game.rglob("*")) - files | set((out / "tmp").glob("tarn-*/*"))
    yield Verdict("files left behind", not left, ", ".join(map(str, left)) or "none")
