"""LDtk levels against the pictures that LDtk exported. docs/ldtk.md explains what is left out."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from compare import Suite, Verdict, compare
from outside import CheckError
from PIL import Image

Json = dict[str, Any]


def levels_of(project: Json) -> list[Json]:
    return [level for world in [project, *project.get("worlds", [])] for level in world["levels"]]


def unexported_layers(project: Json) -> list[str]:
    """LDtk's picture of a level has neither entities nor IntGrid layers that lack a tileset."""
    return [layer["identifier"] for layer in project["defs"]["layers"]
            if layer["__type"] != "Tiles"
            and layer.get("tilesetDefUid") is None and layer.get("autoTilesetDefUid") is None]


def export_of(path: Path, project: Json, level: Json) -> Path | None:
    name, folder = level["identifier"], path.with_suffix("")
    places = [folder / "png" / f"{name}.png", folder / "simplified" / name / "_composite.png"]
    comparable = project.get("exportLevelBg", True)  # tarn always draws the background
    return next((place for place in places if comparable and place.exists()), None)


def with_unscaled_background(suite: Suite, path: Path, index: int) -> Path | None:
    """A copy of the project that asks for what LDtk's exporter draws, if that is different.

    The exporter crops a background image but forgets to scale it, unlike the editor's own view.
    """
    project = json.loads(path.read_bytes())
    level = levels_of(project)[index]
    if not level.get("__bgPos") or level["__bgPos"]["scale"] == [1, 1]:
        return None
    if level["layerInstances"] is None:
        level |= json.loads((path.parent / level["externalRelPath"]).read_bytes())
    level["__bgPos"]["scale"] = [1, 1]
    level["bgRelPath"] = str(path.parent / level["bgRelPath"])
    for tileset in project["defs"]["tilesets"]:
        tileset["relPath"] = tileset["relPath"] and str(path.parent / tileset["relPath"])
    copy = suite.folder / "unscaled.ldtk"
    copy.write_text(json.dumps(project))
    return copy


def judge(suite: Suite, path: Path, project: Json, index: int) -> Verdict:
    level = levels_of(project)[index]
    name, chosen = f"{suite.name(path)} {level['identifier']}", f"tilemap.level={index}"
    try:
        size = suite.render(path, chosen).size
        if size != (level["pxWid"], level["pxHei"]):
            return Verdict(name, False, f"the size is {size}")
        if not (export := export_of(path, project, level)):
            return Verdict(name, None, "it renders at its size, but has no export")
        copy = with_unscaled_background(suite, path, index)
        hidden = f"tilemap.hide={json.dumps(unexported_layers(project))}"
        return compare(name + (" (background unscaled)" if copy else ""),
                       suite.render(copy or path, chosen, hidden), Image.open(export))
    except CheckError as problem:
        return Verdict(name, False, str(problem))


def check(suite: Suite) -> Iterator[Verdict]:
    for path in suite.files(".ldtk"):
        project = json.loads(path.read_bytes())
        for index in range(len(levels_of(project))):
            yield judge(suite, path, project, index)
