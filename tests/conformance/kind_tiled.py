"""Tiled maps against tmxrasterizer. docs/tiled.md explains what is allowed for.

The reference draws a copy of each map that Tiled itself has exported, with templates detached and
the editor's shapes taken out. So no part of tarn's reading goes into the expected picture.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from compare import Suite, Verdict, compare
from outside import CheckError
from PIL import Image

OLDEST = (1, 12)
GID_END = 1 << 28  # the bits from here up are flips


def reason_to_skip(suite: Suite) -> str | None:
    """A program that is named but too old ends the run."""
    if reason := suite.outside.lacks("TILED", "TMXRASTERIZER"):
        return reason
    version = suite.outside.run("TILED", "--version").split()[-1]
    if tuple(int(part) for part in version.split(".")[:2]) < OLDEST:
        raise SystemExit(f"TILED is Tiled {version}. It must be {OLDEST[0]}.{OLDEST[1]} or later.")
    return None


def is_map(path: Path) -> bool:
    if path.suffix.lower() != ".json":
        return True
    try:
        root = json.loads(path.read_bytes())
    except ValueError:
        return False
    return isinstance(root, dict) and "layers" in root and "tilewidth" in root


def portable_copy(suite: Suite) -> Path:
    """The corpus without backslashes in its paths, which Tiled follows on Windows alone."""
    corpus = suite.outside.copy_in(suite.corpus)
    for path in suite.files(".tmx", ".tsx", ".tx"):
        (corpus / suite.name(path)).write_bytes(re.sub(
            rb'source="[^"]*"', lambda found: found[0].replace(b"\\", b"/"), path.read_bytes()))
    return corpus


def exported(suite: Suite, path: Path) -> ElementTree.Element:
    """The map as Tiled saves it, with only the objects that are art."""
    copy = suite.folder / "map.tmx"
    suite.outside.run("TILED", "--detach-templates", "--embed-tilesets",
                      "--export-map", "tmx", path, copy)
    root = ElementTree.parse(copy).getroot()
    for group in root.iter("objectgroup"):
        for shape in [node for node in group.findall("object") if "gid" not in node.attrib]:
            group.remove(shape)
    return root


def add_background(root: ElementTree.Element, folder: Path) -> None:
    """tmxrasterizer leaves out the colour, with which the editor blends the layers."""
    if color := root.get("backgroundcolor"):
        color = color[1:].rjust(8, "f")
        Image.new("RGBA", (8, 8), f"#{color[2:]}{color[:2]}").save(folder / "background.png")
        layer = ElementTree.Element("imagelayer", repeatx="1", repeaty="1")
        ElementTree.SubElement(layer, "image", source="background.png")
        root.insert(0, layer)


def has_half_pixels(root: ElementTree.Element) -> bool:
    """Tiled rounds such cells by where its view happens to start."""
    return root.get("orientation") == "isometric" and any(
        int(root.attrib[key]) % 2 for key in ("tilewidth", "tileheight"))


def erase_lost_tiles(root: ElementTree.Element) -> None:
    """In CSV layers. Tiled draws a cross where a cell's tile lies past the end of its sheet."""
    sets = root.findall("tileset")
    starts = [int(tileset.attrib["firstgid"]) for tileset in sets]
    lost = [range(start + int(tileset.attrib["tilecount"]), end)
            for tileset, start, end in zip(sets, starts, [*starts[1:], GID_END])
            if tileset.find("image") is not None]
    for data in root.iterfind(".//data[@encoding='csv']"):
        for node in data.iter():
            text = node.text or ""
            gone = {gid for gid in set(re.findall(r"\d+", text))
                    if any(int(gid) % GID_END in ids for ids in lost)}
            if gone:
                node.text = re.sub(r"\d+", lambda gid: "0" if gid[0] in gone else gid[0], text)


def misses_a_file(root: ElementTree.Element, folder: Path) -> bool:
    """Tiled puts an empty tileset in the place of one that it cannot open."""
    return root.find("tileset[@tilecount='0']") is not None or not all(
        (folder / image.attrib["source"]).exists() for image in root.iterfind(".//image[@source]"))


def judge(suite: Suite, name: str, actual: Image.Image, path: Path,
          milliseconds: int = 0) -> Verdict:
    """`path` is where Tiled can reach the map."""
    root = exported(suite, path)
    add_background(root, suite.folder)
    erase_lost_tiles(root)
    copy, output = suite.folder / "map.tmx", suite.folder / "tiled.png"
    ElementTree.ElementTree(root).write(copy)
    suite.outside.run("TMXRASTERIZER", "--no-smoothing", f"--advance-animations={milliseconds}",
                      copy, output)
    expected = Image.open(output)
    verdict = compare(name, actual, expected)
    if not verdict.passed and actual.size == expected.size and has_half_pixels(root):
        return Verdict(name, None, f"its cells lie on half pixels; {verdict.note}")
    return verdict


def judge_file(suite: Suite, path: Path, corpus: Path) -> Verdict:
    name = suite.name(path)
    try:
        actual = suite.render(path)
    except CheckError as problem:
        is_missing = "No such file" in str(problem)
        if is_missing and misses_a_file(exported(suite, corpus / name), suite.folder):
            return Verdict(name, None, f"Tiled misses a file too; {problem}")
        raise
    return judge(suite, name, actual, corpus / name)


def check(suite: Suite) -> Iterator[Verdict]:
    paths = [path for path in suite.files(".tmx", ".tmj", ".json") if is_map(path)]
    if reason := reason_to_skip(suite):
        yield from (Verdict(suite.name(path), None, reason) for path in paths)
        return
    corpus = portable_copy(suite)
    for path in paths:
        try:
            yield judge_file(suite, path, corpus)
        except CheckError as problem:
            yield Verdict(suite.name(path), False, str(problem))
