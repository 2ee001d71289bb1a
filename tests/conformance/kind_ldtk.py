"""LDtk levels against the pictures that LDtk exported. docs/ldtk.md explains what is left out."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from compare import CheckError, Suite, Verdict, compare
from PIL import Image

Json = dict[str, Any]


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


def check(suite: Suite) -> Iterator[Verdict]:
    for path in suite.files(".ldtk"):
        project = json.loads(path.read_bytes())
        worlds = [project, *project.get("worlds", [])]
        for index, level in enumerate(level for world in worlds for level in world["levels"]):
            name, chosen = f"{suite.name(path)} {level['identifier']}", f"tilemap.level={index}"
            try:
                size = suite.render(path, chosen).size
                if export := export_of(path, project, level):
                    hidden = f"tilemap.hide={json.dumps(unexported_layers(project))}"
                    yield compare(name, suite.render(path, chosen, hidden), Image.open(export))
                elif size == (level["pxWid"], level["pxHei"]):
                    yield Verdict(name, None, "it renders at its size, but has no export")
                else:
                    yield Verdict(name, False, f"the size is {size}")
            except CheckError as problem:
                yield Verdict(name, False, str(problem))
