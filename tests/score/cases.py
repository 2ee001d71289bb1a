"""Labelled maps, and the variants that are made of them."""

import csv
import json
import re
import shutil
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PIL import Image, ImageOps

Points = list[tuple[int, int]]
VARIANTS = ("flattened", "flipped", "recoloured")

# Another artist's palette: a little darker, duller and turned in hue.
PALETTE_SHIFT = (0.80, 0.04, 0.10, 0,
                 0.10, 0.80, 0.04, 0,
                 0.04, 0.10, 0.80, 0)


@dataclass(frozen=True)
class Case:
    name: str
    game: str
    folder: Path  # the game's
    path: Path
    level: str
    view: str
    wet: Points
    dry: Points
    fall: Points


class TarnError(Exception):
    """The map does not load."""


@dataclass(frozen=True)
class Tarn:
    program: Path
    folder: Path  # for temporary files

    def run(self, command: str, case: Case, *options: str) -> str:
        level = ["--set", f"tilemap.level={json.dumps(case.level)}"] if case.level else []
        done = subprocess.run([str(self.program), command, str(case.path), *level, *options],
                              capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise TarnError(done.stderr.strip())
        return done.stdout

    def inspect(self, case: Case) -> Any:
        return json.loads(self.run("inspect", case))

    def render(self, case: Case, setting: str) -> Image.Image:
        output = self.folder / "tarn.png"
        self.run("render", case, "-o", str(output), "--set", "output.format=png", "--set", setting)
        return Image.open(output).convert("RGBA")


def parse_points(text: str) -> Points:
    return [(int(x), int(y)) for x, y in (pair.split(",") for pair in text.split())]


def read_cases(table: Path, corpus: Path) -> list[Case]:
    with table.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))
    return [Case(f"{row['map']} {row['level']}".strip(), game := Path(row["map"]).parts[0],
                 corpus / game, corpus / row["map"], row["level"],
                 "side" if row["view"] == "side" else "top",
                 parse_points(row["wet"]), parse_points(row["dry"]), parse_points(row["fall"]))
            for row in rows]


def held_out_games(cases: list[Case]) -> set[str]:
    return set(sorted({case.game for case in cases})[2::3])


def recolour(path: Path, transparent: set[bytes]) -> None:
    """Colours that a tileset calls transparent must stay as they are."""
    image = Image.open(path).convert("RGBA")
    shifted = image.convert("RGB").convert("RGB", PALETTE_SHIFT)
    shifted.putalpha(image.getchannel("A"))
    for colour in transparent:
        keyed = Image.new("L", image.size, 255)
        for band, value in zip(image.split(), colour):
            keyed.paste(0, mask=band.point([255 * (level != value) for level in range(256)]))
        shifted.paste(image, mask=keyed)
    shifted.save(path, compress_level=1)


def recoloured(tarn: Tarn, case: Case) -> Case:
    def copy_of(path: Path) -> Path:
        return tarn.folder / "game" / path.relative_to(case.folder)

    files = [Path(name).resolve() for name in tarn.inspect(case)["files"]]
    transparent = {bytes.fromhex(digits.decode()) for path in files for digits in re.findall(
        rb'trans(?:parentcolor")?[=:]\s*"#?([0-9a-fA-F]{6})"', path.read_bytes())}
    for path in files:
        copy_of(path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy_of(path))
        if path.suffix.lower() == ".png":
            recolour(copy_of(path), transparent)
    return replace(case, path=copy_of(case.path))


def vary(tarn: Tarn, case: Case, variant: str) -> Case:
    if variant == "original":
        return case
    if variant == "recoloured":
        return recoloured(tarn, case)
    picture = tarn.render(case, "water=false")
    case = replace(case, path=tarn.folder / "picture.png", level="")
    if variant == "flipped":
        picture = ImageOps.mirror(picture)
        wet, dry, fall = ([(picture.width - 1 - x, y) for x, y in points]
                          for points in (case.wet, case.dry, case.fall))
        case = replace(case, wet=wet, dry=dry, fall=fall)
    picture.save(case.path, compress_level=1)
    return case
