"""Generated LDtk projects, with tiles written as the editor writes them."""

import base64
import json
from random import Random

GRID = 8
# One grey pixel as a GIF.
ATLAS = base64.b64decode("R0lGODlhAQABAIAAAICAgAAAACwAAAAAAQABAAACAkQBADs=")


def project_files(levels: int, side: int) -> dict[str, bytes]:
    """Each level is `side` cells square, and has an IntGrid value and a tile in each."""
    random = Random(1)
    ids = [random.randrange(64) for _ in range(side * side)]
    tiles = [{"px": [i % side * GRID, i // side * GRID], "src": [t % 8 * GRID, t // 8 * GRID],
              "f": t % 4, "t": t, "d": [1, i], "a": 1} for i, t in enumerate(ids)]
    layer = json.dumps({
        "__identifier": "Ground", "__type": "IntGrid", "__cWid": side, "__cHei": side,
        "__gridSize": GRID, "__tilesetDefUid": 1, "layerDefUid": 2,
        "intGridCsv": [int(t > 8) for t in ids], "autoLayerTiles": tiles}, separators=(",", ":"))
    project = {
        "__header__": {"fileType": "LDtk Project JSON"}, "jsonVersion": "1.5.3",
        "defs": {"tilesets": [{"uid": 1, "relPath": "atlas.gif", "tileGridSize": GRID}],
                 "layers": [{"uid": 2, "intGridValues": [{"value": 1, "identifier": "wall"}]}]},
        "levels": [{"identifier": f"Level_{i}", "pxWid": side * GRID, "pxHei": side * GRID,
                    "layerInstances": ["LAYER"]} for i in range(levels)]}
    return {"map.ldtk": json.dumps(project).replace('"LAYER"', layer).encode(), "atlas.gif": ATLAS}
