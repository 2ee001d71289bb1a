"""A generated folder of Tiled maps that share a tileset, for timing runs over folders."""

from pathlib import Path
from random import Random

from tiled_maps import TILE_SIZE, blank_png, tmx_data

COLUMNS, ROWS, WATER_SHARE = 20, 15, 0.27


def write_maps(folder: Path, count: int) -> None:
    folder.mkdir(exist_ok=True)
    size = f'tilewidth="{TILE_SIZE}" tileheight="{TILE_SIZE}"'
    (folder / "tiles.png").write_bytes(blank_png(TILE_SIZE))
    (folder / "tiles.tsx").write_text(f'<tileset {size}><image source="tiles.png"/></tileset>')
    random, cells = Random(1), COLUMNS * ROWS
    for number in range(count):
        water = [int(random.random() < WATER_SHARE) for _ in range(cells)]
        (folder / f"{number}.tmx").write_text(
            f'<map width="{COLUMNS}" height="{ROWS}" {size}>'
            '<tileset firstgid="1" source="tiles.tsx"/>'
            f'<layer name="Ground">{tmx_data([1] * cells, "csv")}</layer>'
            f'<layer name="Water">{tmx_data(water, "csv")}</layer></map>')
