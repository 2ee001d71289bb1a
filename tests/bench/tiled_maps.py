"""Generated Tiled maps, for timing the readers."""

import base64
import json
import struct
import zlib
from random import Random

TILE_SIZE, TILE_COUNT = 16, 256
FULLNESS = [1, 0.3, 0.1, 0.05]  # of each layer


def blank_png(side: int) -> bytes:
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0),
              b"IDAT" + zlib.compress(bytes(side * (side + 1))), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks)


def tmx_data(gids: list[int], form: str) -> str:
    if form == "csv":
        return f'<data encoding="csv">{",".join(map(str, gids))}</data>'
    packed = base64.b64encode(zlib.compress(struct.pack(f"<{len(gids)}I", *gids))).decode()
    return f'<data encoding="base64" compression="zlib">{packed}</data>'


def tiled_files(form: str, side: int) -> dict[str, bytes]:
    """A square map called level.map, `side` pixels wide. `form` is zlib, csv or json."""
    random, cells = Random(1), side // TILE_SIZE
    layers = [[random.randint(1, TILE_COUNT) if random.random() < share else 0
               for _ in range(cells * cells)] for share in FULLNESS]
    tile = {"tilewidth": TILE_SIZE, "tileheight": TILE_SIZE}
    if form == "json":
        text = json.dumps({"width": cells, "height": cells, **tile,
                           "tilesets": [{"firstgid": 1, "image": "tiles.png", **tile}],
                           "layers": [{"type": "tilelayer", "data": gids} for gids in layers]})
    else:
        size = f'tilewidth="{TILE_SIZE}" tileheight="{TILE_SIZE}"'
        text = (f'<map width="{cells}" height="{cells}" {size}><tileset firstgid="1" {size}>'
                '<image source="tiles.png"/></tileset>'
                + "".join(f"<layer>{tmx_data(gids, form)}</layer>" for gids in layers) + "</map>")
    return {"level.map": text.encode(), "tiles.png": blank_png(TILE_SIZE * 16)}
