"""Tiled maps against tmxrasterizer. docs/tiled.md explains what is allowed for.

The reference draws a copy of each map that Tiled itself has exported, with templates detached and
the editor's shapes taken out. So no part of tarn's reading goes into the expected picture.
"""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from compare import CheckError, Suite, Verdict, compare, run
from PIL import Image

# What tmxrasterizer 1.8 does not draw: the version from which it is compared, the element, the
# attribute, and the value that uses the feature, or None for any but the default.
FEATURES: list[tuple[tuple[int, int], str, str, str | None]] = [
    ((1, 9), "tile", "width", None),
    ((1, 9), "tileset", "tilerendersize", "grid"),
    ((1, 9), "tileset", "fillmode", "preserve-aspect-fit"),
    ((1, 9), "layer", "repeatx", None),
    ((1, 9), "layer", "repeaty", None),
    ((1, 12), "map", "orientation", "oblique"),
    ((1, 12), "layer", "mode", None),
    ((1, 12), "object", "opacity", None),
]
DEFAULTS = {"mode": "normal", "opacity": "1", "repeatx": "0", "repeaty": "0"}
JSON_KINDS = {"tilesets": "tileset", "tiles": "tile", "layers": "layer", "objects": "object",
              "object": "object"}
Element = tuple[str, dict[str, str]]


def json_elements(kind: str, value: object) -> Iterator[Element]:
    if isinstance(value, list):
        for item in value:
            yield from json_elements(kind, item)
    elif isinstance(value, dict):
        yield kind, {key: item if isinstance(item, str) else f"{item:g}"
                     for key, item in value.items() if isinstance(item, (str, int, float))}
        for key in JSON_KINDS.keys() & value.keys():
            yield from json_elements(JSON_KINDS[key], value[key])


def elements(path: Path) -> list[Element]:
    """The kinds and attributes in a file of either syntax, the root first; none if unreadable."""
    try:
        content = path.read_bytes()
        if content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
            root = json.loads(content)
            is_map = "layers" in root and "tilewidth" in root
            return list(json_elements("map" if is_map else "tileset", root))
        return [("layer" if node.tag in ("objectgroup", "imagelayer") else node.tag, node.attrib)
                for node in ElementTree.fromstring(content).iter()]
    except (OSError, ValueError, ElementTree.ParseError):
        return []


def newer_feature(path: Path, own: list[Element], version: tuple[int, ...]) -> str | None:
    named = {attributes.get("source" if kind == "tileset" else "template", "")
             for kind, attributes in own} - {""}
    found = own + [element for name in named for element in elements(path.parent / name)]
    for since, wanted_kind, key, wanted in FEATURES:
        for kind, attributes in found if version < since else []:
            value = attributes.get(key, DEFAULTS.get(key))
            if kind == wanted_kind and value != DEFAULTS.get(key) and wanted in (None, value):
                return f"this tmxrasterizer does not draw <{kind} {key}>"
    return None


def unsteady_grid(root: dict[str, str]) -> bool:
    """Whether cells lie on half pixels, which Tiled rounds by where its view happens to start."""
    odd = {key for key in ("tilewidth", "tileheight", "hexsidelength")
           if float(root.get(key, 0)) % 2}
    if root.get("orientation") == "hexagonal":
        return "hexsidelength" in odd and root.get("staggeraxis") == "x"
    return root.get("orientation") == "isometric" and bool(odd - {"hexsidelength"})


def excuse_of(path: Path, own: list[Element], version: tuple[int, ...]) -> str | None:
    """Why the reference may differ from a right picture."""
    if own and unsteady_grid(own[0][1]):
        return "its cells lie on half pixels"
    return newer_feature(path, own, version)


def uncrop(root: ElementTree.Element) -> None:
    """tmxrasterizer 1.8 looks beside an infinite isometric map. The declared height moves it."""
    chunks = [(int(chunk.attrib["y"]), int(chunk.attrib["height"])) for chunk in root.iter("chunk")]
    if chunks and root.get("orientation") == "isometric":
        root.set("height", str(min(y for y, _ in chunks) + max(y + rows for y, rows in chunks)))


def reference(suite: Suite, path: Path, environment: dict[str, str]) -> Image.Image:
    copy, output = suite.folder / "map.tmx", suite.folder / "tiled.png"
    run(["tiled", "--detach-templates", "--export-map", "tmx", str(path), str(copy)], environment)
    tree = ElementTree.parse(copy)
    for group in tree.iter("objectgroup"):
        for shape in [node for node in group.findall("object") if "gid" not in node.attrib]:
            group.remove(shape)
    uncrop(tree.getroot())
    tree.write(copy)
    run(["tmxrasterizer", "--no-smoothing", str(copy), str(output)], environment)
    picture = Image.open(output).convert("RGBA")
    color = tree.getroot().get("backgroundcolor", "#00000000")[1:].rjust(8, "f")
    return Image.alpha_composite(Image.new("RGBA", picture.size, f"#{color[2:]}{color[:2]}"),
                                 picture)


def tiled_environment(suite: Suite) -> dict[str, str]:
    """No display, and none of the user's settings."""
    homes = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR")
    return {**os.environ, "QT_QPA_PLATFORM": "offscreen", **dict.fromkeys(homes, str(suite.folder))}


def check(suite: Suite) -> Iterator[Verdict]:
    environment = tiled_environment(suite)
    banner = subprocess.check_output(["tiled", "--version"], env=environment, text=True,
                                     stderr=subprocess.STDOUT)
    version = tuple(int(part) for part in banner.split()[-1].split(".")[:2])
    for path in suite.files(".tmx", ".tmj", ".json"):
        own, name = elements(path), suite.name(path)
        if path.suffix.lower() == ".json" and not (own and own[0][0] == "map"):
            continue
        excuse = None
        try:
            actual = suite.render(path)
            excuse = excuse_of(path, own, version)
            verdict = compare(name, actual, reference(suite, path, environment))
        except CheckError as problem:
            verdict = Verdict(name, False, str(problem))
        yield Verdict(name, None, excuse) if excuse and not verdict.passed else verdict
