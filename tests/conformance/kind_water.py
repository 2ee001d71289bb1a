"""Whether water is found in well-known public maps, and none in the dry ones or their pictures."""

from collections.abc import Iterator
from pathlib import Path

import numpy
from compare import CheckError, Suite, Verdict

WET = {"island.tmx", "orthogonal-outside.tmx", "isometric_grass_and_water.tmx",
       "isometric_staggered_grass_and_water.tmx", "spyder_candy_town.tmx", "001-1.tmx"}
DRY = {"desert.tmx", "forest.tmx", "sandbox.tmx", "sandbox2.tmx", "perspective_walls.tmx",
       "sewers.tmx"}


def judge(suite: Suite, name: str, path: Path, wet: bool) -> Verdict:
    mask = suite.render(path, "water={}", "output.show=mask")
    share = float(numpy.asarray(mask.convert("L")).mean()) / 255
    return Verdict(name, 0.05 < share < 0.9 if wet else share == 0, f"{share:.1%} is water")


def check(suite: Suite) -> Iterator[Verdict]:
    for path in suite.files(".tmx"):
        name = suite.name(path)
        try:
            if path.name in WET | DRY:
                yield judge(suite, name, path, path.name in WET)
            if path.name in DRY:
                picture = suite.folder / "plain.png"
                suite.render(path).save(picture, compress_level=1)
                yield judge(suite, f"{name} as a picture", picture, False)
        except CheckError as error:
            yield Verdict(name, False, str(error))
