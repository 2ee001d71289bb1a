"""What every kind of check shares: rendering with tarn, and comparing two pictures."""

from dataclasses import dataclass
from pathlib import Path

import numpy
from numpy.typing import NDArray
from outside import Outside, run
from PIL import Image

Pixels = NDArray[numpy.int16]  # rows, columns, and premultiplied RGBA


@dataclass(frozen=True)
class Verdict:
    name: str
    passed: bool | None  # None: skipped, for the reason in the note
    note: str


def pixels_of(image: Image.Image) -> Pixels:
    """Premultiplied, so that colour counts as much as it shows."""
    return numpy.asarray(image.convert("RGBA").convert("RGBa"), dtype=numpy.int16)


@dataclass(frozen=True)
class Suite:
    program: Path
    corpus: Path
    folder: Path  # for temporary files
    outside: Outside
    quick: bool  # leaves out the cases that add least for their time

    def files(self, *suffixes: str) -> list[Path]:
        return sorted(path for path in self.corpus.rglob("*") if path.suffix.lower() in suffixes)

    def name(self, path: Path) -> str:
        return str(path.relative_to(self.corpus))

    def render(self, path: Path, *overrides: str) -> Image.Image:
        """The first frame, without water."""
        output = self.folder / "tarn.png"
        settings = ["water=false", "output.format=png", *overrides]
        run([str(self.program), "render", str(path), "-o", str(output),
             *(word for setting in settings for word in ("--set", setting))])
        return Image.open(output).convert("RGBA")


def compare(name: str, actual: Image.Image, expected: Image.Image, tolerance: int = 2,
            share: float = 0.999) -> Verdict:
    """Passes if the sizes agree, and `share` of the pixels within `tolerance` of 255."""
    if actual.size != expected.size:
        return Verdict(name, False, f"the size is {actual.size} instead of {expected.size}")
    errors = numpy.abs(pixels_of(actual) - pixels_of(expected)).max(axis=2)
    agreeing = float((errors <= tolerance).mean())
    return Verdict(name, agreeing >= share, f"{agreeing:.3%} of {actual.width}x{actual.height}")
