"""Whether water is found in well-known public maps, and none in the dry ones or their pictures."""

from collections.abc import Iterator
from pathlib import Path

import numpy
from compare import Suite, Verdict
from outside import CheckError

# Each with its folder, since other games have maps of the same names.
WET = {"rpg/island.tmx", "tiled/orthogonal-outside.tmx", "tiled/isometric_grass_and_water.tmx",
       "tiled/isometric_staggered_grass_and_water.tmx", "maps/spyder_candy_town.tmx",
       "maps/001-1.tmx"}
DRY = {"tiled/desert.tmx", "forest/forest.tmx", "map/sandbox.tmx", "map/sandbox2.tmx",
       "tiled/perspective_walls.tmx", "tiled/sewers.tmx"}


def judge(suite: Suite, name: str, path: Path, wet: bool) -> Verdict:
    mask = suite.render(path, "water={}", "output.show=mask")
    share = float(numpy.asarray(mask.convert("L")).mean()) / 255
    return Verdict(name, 0.05 < share < 0.9 if wet else share == 0, f"{share:.1%} is water")


def check(suite: Suite) -> Iterator[Verdict]:
    for path in suite.files(".tmx"):
        name, end = suite.name(path), f"{path.parent.name}/{path.name}"
        try:
            if end in WET | DRY:
                yield judge(suite, name, path, end in WET)
            if end in DRY:
                picture = suite.folder / "plain.png"
                suite.render(path).save(picture, compress_level=1)
                yield judge(suite, f"{name} as a picture", picture, False)
        except CheckError as error:
            yield Verdict(name, False, str(error))
