"""The export for Tiled, as tmxrasterizer plays it: the land, the seams, the loop and the look."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy
from compare import Suite, Verdict, pixels_of
from kind_tiled import reason_to_skip
from outside import CheckError
from PIL import Image
from stage import FPS, FRAMES, SHARE, Scene, differing, water_of

TILE = 16
MOST_SEAM, MOST_JUMP = 1.15, 1.25  # times the change elsewhere


def draw_map(folder: Path, name: str, orientation: str, side: int) -> Path:
    """Water with an island, under a translucent bridge. Its tileset lies outside its folder."""
    tiles = Image.new("RGBA", (3 * TILE, TILE))
    for index, color in enumerate(("#326ec8", "#58a040", "#a0703080")):
        tiles.paste(color, (index * TILE, 0, (index + 1) * TILE, TILE))
    (folder / "maps").mkdir(exist_ok=True)
    tiles.save(folder / "baked.png")
    cells = list(itertools.product(range(side), repeat=2))
    layers = {"Sea": [1 for _ in cells],
              "Land": [2 * ((x - 5) ** 2 + (y - 5) ** 2 < 8) for y, x in cells],
              "Bridge": [3 * (y == 5 and x < 10) for y, x in cells]}
    path = folder / "maps" / f"{name}.tmx"
    path.write_text(
        f'<map orientation="{orientation}" width="{side}" height="{side}" tilewidth="{TILE}" '
        f'tileheight="{TILE}" nextlayerid="4"><tileset firstgid="1" name="art" tilewidth="{TILE}" '
        f'tileheight="{TILE}"><image source="../baked.png"/></tileset>' + "".join(
            f'<layer id="{number}" name="{layer}" width="{side}" height="{side}">'
            f'<data encoding="csv">{",".join(map(str, gids))}</data></layer>'
            for number, (layer, gids) in enumerate(layers.items(), 1)) + "</map>")
    return path


def rasterize(suite: Suite, path: Path, milliseconds: int) -> Image.Image:
    """On black. Tiled moves on to a frame only after that frame's time has come."""
    output = suite.folder / "baked-frame.png"
    suite.outside.run("TMXRASTERIZER", "--no-smoothing", f"--advance-animations={milliseconds + 1}",
                      path, output)
    image = Image.open(output).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", image.size, "black"), image)


def seam_ratio(frames: list[Any], water: Any) -> float:
    """The mean step in the water across the tiles' edges, over the largest at another offset."""
    ratios = []
    for pictures, wet in ((frames, water), ([it.swapaxes(0, 1) for it in frames], water.T)):
        steps = sum(numpy.abs(numpy.diff(it, axis=0)).sum(axis=2) for it in pictures)
        both = wet[1:] & wet[:-1]
        means = [steps[offset::TILE][both[offset::TILE]].mean() for offset in range(TILE)]
        ratios.append(means[-1] / max(means[:-1]))
    return float(max(ratios))


def faults_of(suite: Suite, scene: Scene, original: Path, repeats: bool) -> Iterator[str]:
    copy = scene.export("tiled", suite.folder) / original.name
    shown = [rasterize(suite, copy, 1000 * frame // FPS) for frame in range(FRAMES + 1)]
    water, land = water_of(scene.mask), rasterize(suite, original, 0)
    if any((differing(frame, land) & ~water).any() for frame in shown):
        yield "the land has changed"
    frames = [pixels_of(frame) for frame in shown]
    changes = [numpy.abs(a - b).mean() for a, b in itertools.pairwise(frames)]
    if not numpy.array_equal(frames[0], frames[-1]) or not min(changes):
        yield "it does not move in a loop of the scene's length"
    if changes[-1] > MOST_JUMP * max(changes[:-1]):
        yield "the loop jumps"
    if not repeats:
        wrong = max(differing(a, b).sum() for a, b in zip(shown, scene.frames))
        if wrong > (1 - SHARE) * water.sum():
            yield f"{wrong} pixels differ from the preview"
        return
    art = pixels_of(land)
    bare = water & (art == art[-1, -1]).all(axis=2)  # the bridge's edges are no seams
    if (ratio := seam_ratio(frames, bare)) > MOST_SEAM:
        yield f"the tiles' edges stand out {ratio:.2f} times"
    if len(ElementTree.parse(copy).findall(".//animation")) > water.sum() / TILE ** 2 / 2:
        yield "open water is not shared"


def check(suite: Suite) -> Iterator[Verdict]:
    if reason := reason_to_skip(suite):
        yield Verdict("tiled", None, reason)
        return
    for name, orientation, side in (("pond", "orthogonal", 12), ("diamond", "isometric", 12),
                                    ("sea", "orthogonal", 40)):
        path = draw_map(suite.folder, name, orientation, side)
        for style in ("pixel",) if suite.quick else ("pixel", "toon", "shimmer"):
            scene = Scene(suite, f"baked-{name}-{style}", {
                "tilemap": str(path), "water": {"style": style, "where": {"layer": "Sea"}}})
            try:
                faults = list(faults_of(suite, scene, path, name == "sea"))
            except CheckError as error:
                faults = [str(error)]
            yield Verdict(f"tiled, {name} in {style}", not faults,
                          "; ".join(faults) or f"{FRAMES} frames judged")
