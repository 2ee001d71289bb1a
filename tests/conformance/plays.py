"""What an engine is asked to do with exported water, in words that every driver understands.

Each module `engine_NAME.py` or `engine_NAME_MODE.py` drives the target NAME. It has what
`Driver` lists.

A play loads its levels afresh, and takes its steps in order. Positions are map pixels.

    ["use", index]             Later steps mean that level. At first they mean level 0.
    ["update", seconds]        One step of the game's clock, for every level.
    ["set", name, value]       The runtime's calls. A colour is four numbers from 0 to 1.
    ["ring", x, y, radius]
    ["wake", x, y, radius]     Always of the same swimmer.
    ["figure", x, y, w, h]     From now on the game has a magenta rectangle, which it draws between
                               the water and what is over it, and has reflected about its foot.
    ["isWater", x, y]          Answers a boolean.
    ["current", x, y]          Answers a list of two numbers.
    ["height", x, y]           Answers a number.
    ["draw", x, y, zoom, w, h] Answers a picture of w by h pixels with x, y at its top left corner:
                               the level's map, water and what is over it, on black.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from outside import Outside
from PIL import Image

Step = list[Any]
Answer = Any


@dataclass(frozen=True)
class Play:
    levels: list[Path]  # exports, each in a folder with its level's name
    steps: list[Step]


class Driver(Protocol):
    SETTING: str  # names the engine's command

    def perform(self, outside: Outside, folder: Path, plays: list[Play]) -> list[list[Answer]]:
        """Each play's answers, from one process. `folder` is empty, and the driver's own."""

    def demo(self, outside: Outside, export: Path, seconds: float) -> Image.Image:
        """What the export's own demo shows after that time. It may add files to the export."""
