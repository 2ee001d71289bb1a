"""What is rendered: a scene and the files that it needs."""

import math
import os
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from service import BenchError

# The size and the share of water of the reference map.
COLUMNS, ROWS, TILE_SIZE, WATER_SHARE = 45, 31, 16, 0.27


@dataclass(frozen=True)
class Subject:
    name: str
    scene: dict[str, object]
    files: dict[str, bytes]


def scene_of(tilemap: object, where: object) -> dict[str, object]:
    return {"tilemap": tilemap, "water": {} if where is None else {"where": where}}


def distance_from_water(x: int, y: int) -> float:
    """To the middle of a winding river or of a lake, whichever is nearer."""
    river = abs(y - 13 - 6 * math.sin(x / 6))
    lake = math.hypot((x - 31) / 1.5, y - 21) - 2
    return min(river, lake)


def sketch_subject(where: object) -> Subject:
    cells = [(x, y) for y in range(ROWS) for x in range(COLUMNS)]
    cells.sort(key=lambda cell: distance_from_water(*cell))
    water = set(cells[:round(len(cells) * WATER_SHARE)])
    rows = ["".join("~" if (x, y) in water else "." for x in range(COLUMNS)) for y in range(ROWS)]
    return Subject("a sketch", scene_of({"rows": rows, "tile_size": TILE_SIZE}, where), {})


def collect_files(path: Path, files: dict[Path, bytes]) -> None:
    """Adds a Tiled file, and the tilesets, templates and images that it names."""
    path = Path(os.path.abspath(path))
    if path in files:
        return
    files[path] = path.read_bytes()
    if path.suffix not in (".tmx", ".tsx", ".tx"):
        return
    try:
        root = ElementTree.fromstring(files[path])
    except ElementTree.ParseError as problem:
        raise BenchError(f"{path} is not XML: {problem}") from problem
    for element in root.iter():
        if name := element.get("source") or element.get("template"):
            collect_files(path.parent / name, files)


def map_subject(path: Path, where: object) -> Subject:
    found: dict[Path, bytes] = {}
    collect_files(path, found)
    root = os.path.commonpath([file.parent for file in found])
    files = {os.path.relpath(file, root): content for file, content in found.items()}
    return Subject(path.name, scene_of(os.path.relpath(path, root), where), files)
