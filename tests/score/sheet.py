"""Contact sheets of the results."""

from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageDraw
from results import THUMBNAIL, Result

COLUMNS, ROWS = 4, 3
CAPTION = 28
WIDTH, HEIGHT = THUMBNAIL[0] + 4, THUMBNAIL[1] + CAPTION + 4


def draw_sheets(results: list[Result], folder: Path, name: str) -> Iterator[Path]:
    """The wrong maps come first."""
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob(f"{name}-*.png"):
        stale.unlink()
    results = sorted(results, key=lambda result: result.verdict)
    for page, first in enumerate(range(0, len(results), COLUMNS * ROWS), 1):
        shown = results[first:first + COLUMNS * ROWS]
        sheet = Image.new("RGB", (WIDTH * COLUMNS, HEIGHT * -(-len(shown) // COLUMNS)))
        for index, result in enumerate(shown):
            x, y = index % COLUMNS * WIDTH, index // COLUMNS * HEIGHT
            caption = f"{result.case.name[-78:]}\n{result.verdict}: {result.note[:68]}"
            ImageDraw.Draw(sheet).text((x, y), caption.encode("ascii", "replace").decode(),
                                       "white" if result.verdict == "right" else "orange")
            if result.picture:
                sheet.paste(result.picture, (x, y + CAPTION))
        path = folder / f"{name}-{page}.png"
        sheet.save(path)
        yield path
