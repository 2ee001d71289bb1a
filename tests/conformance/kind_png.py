"""PngSuite against PyPNG, which shares no code with libpng. Every visible pixel must be equal."""

from collections.abc import Iterator
from pathlib import Path

import numpy
import png
from compare import Suite, Verdict
from outside import CheckError
from numpy.typing import NDArray


def stored_pixels(path: Path) -> NDArray[numpy.int64]:
    """RGBA in 8 bits, with neither gamma nor significant bits applied."""
    width, height, rows, info = png.Reader(bytes=path.read_bytes()).read()
    samples = numpy.array(list(rows), dtype=numpy.int64).reshape(height, width, -1)
    if info["planes"] == 1 and not info["greyscale"]:
        palette = numpy.array([(*color, 255)[:4] for color in info["palette"]], dtype=numpy.int64)
        return palette.take(samples[:, :, 0], axis=0)
    most = 2 ** info["bitdepth"] - 1
    pixels = numpy.full((height, width, 4), most, dtype=numpy.int64)
    pixels[:, :, :3] = samples[:, :, :1 if info["greyscale"] else 3]
    if info["alpha"]:
        pixels[:, :, 3] = samples[:, :, -1]
    elif "transparent" in info:
        pixels[(samples == info["transparent"]).all(axis=2), 3] = 0
    return numpy.array(numpy.rint(pixels * 255 / most), dtype=numpy.int64)


def judge(suite: Suite, path: Path) -> Verdict:
    name, actual, expected = suite.name(path), numpy.array(suite.render(path)), stored_pixels(path)
    if actual.shape != expected.shape:
        return Verdict(name, False, f"the shape is {actual.shape} instead of {expected.shape}")
    visible = (actual[:, :, 3] > 0) | (expected[:, :, 3] > 0)
    wrong = int(((actual != expected).any(axis=2) & visible).sum())
    return Verdict(name, not wrong, f"{wrong} of {visible.size} pixels differ")


def check(suite: Suite) -> Iterator[Verdict]:
    for path in suite.files(".png"):
        if path.parent.name.lower().startswith("pngsuite"):
            damaged_on_purpose = path.name.startswith("x")
            try:
                if damaged_on_purpose:
                    suite.render(path)
                    yield Verdict(suite.name(path), False, "it is damaged, yet renders")
                else:
                    yield judge(suite, path)
            except CheckError as problem:
                yield Verdict(suite.name(path), damaged_on_purpose, str(problem))
