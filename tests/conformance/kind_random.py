"""Seeded random Tiled maps against tmxrasterizer, for mixes of features that a corpus lacks.

tarn also reads each as Tiled exports it to JSON.
"""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from compare import CheckError, Suite, Verdict, compare, run
from kind_tiled import reference, tiled_environment
from PIL import Image

SEEDS = range(48)
ORIENTATIONS = ["orthogonal", "isometric", "staggered", "hexagonal"]
ORDERS = ["right-down", "right-up", "left-down", "left-up"]
ALIGNMENTS = ["unspecified", "topleft", "center", "bottom", "right"]


def tag(name: str, *children: str, **attributes: object) -> str:
    values = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f"<{name}{values}>{''.join(children)}</{name}>"


def write_art(random: Random, path: Path, width: int, height: int) -> str:
    data = b"".join(random.randbytes(3) + bytes([random.choice([0, 128, 255, 255])])
                    for _ in range(width * height))
    Image.frombytes("RGBA", (width, height), data).save(path)
    return tag("image", source=path.name)


def tilesets(random: Random, folder: Path) -> str:
    """A sheet with the ids 1 to 4, and a collection with 5 and 6."""
    width, height = random.randrange(6, 21, 2), random.randrange(6, 21, 2)
    sheet = write_art(random, folder / "sheet.png", 2 * width + 4, 2 * height + 3)
    offset = tag("tileoffset", x=random.randint(-3, 3), y=random.randint(-3, 3))
    singles = [tag("tile", write_art(random, folder / f"{i}.png", 6 + 2 * i, 12), id=i)
               for i in (0, 1)]
    return (tag("tileset", offset, sheet, firstgid=1, tilewidth=width, tileheight=height, margin=1,
                spacing=2, objectalignment=random.choice(ALIGNMENTS))
            + tag("tileset", *singles, firstgid=5, tilewidth=8, tileheight=12))


def look(random: Random) -> dict[str, object]:
    choices: list[dict[str, object]] = [
        {"offsetx": random.randint(-9, 9), "offsety": random.randint(-9, 9)}, {"opacity": 0.5},
        {"tintcolor": random.choice(["#ff8040", "#80ffffff"])}]
    return dict(item for choice in choices if random.random() < 0.2 for item in choice.items())


def tile_layer(random: Random, flips: list[int], infinite: bool, width: int, height: int) -> str:
    cells = ",".join(str(random.choice([0, random.randint(1, 6) | random.choice(flips) << 28]))
                     for _ in range(width * height))
    if infinite:
        cells = "".join(tag("chunk", cells, x=random.randint(-20, 20), y=random.randint(-9, 0) + y,
                            width=width, height=height) for y in (-12, 12))
    return tag("layer", tag("data", cells, encoding="csv"), width=width, height=height,
               **look(random))


def write_map(seed: int, folder: Path) -> Path:
    random = Random(seed)
    orientation, infinite = ORIENTATIONS[seed % len(ORIENTATIONS)], random.random() < 0.4
    width, height = random.randint(2, 9), random.randint(2, 9)
    step = 2 if orientation == "isometric" else 1  # see `unsteady_grid`
    tile_width, tile_height = random.randrange(8, 19, step), random.randrange(8, 19, step)
    flips = [0, 4, 8, 12] if orientation == "hexagonal" else list(range(0, 16, 2))
    objects = [tag("object", gid=random.randint(1, 6) | random.choice([0, 4, 8, 12]) << 28,
                   x=random.randint(0, 4) * tile_height, y=random.randint(0, 4) * tile_height)
               for _ in range(4)]
    layers = [tile_layer(random, flips, infinite, width, height),
              tag("group", tile_layer(random, flips, infinite, width, height), **look(random)),
              tag("objectgroup", *objects, **look(random)),
              tag("imagelayer", tag("image", source="0.png"), **look(random))]
    path = folder / "random.tmx"
    path.write_text(tag(
        "map", tilesets(random, folder), *layers, orientation=orientation, infinite=int(infinite),
        width=width, height=height, tilewidth=tile_width, tileheight=tile_height,
        hexsidelength=random.randrange(0, 8, 2),
        staggeraxis=random.choice("xy"), staggerindex=random.choice(["odd", "even"]),
        renderorder=random.choice(ORDERS)))
    return path


def check(suite: Suite) -> Iterator[Verdict]:
    environment = tiled_environment(suite)
    for seed in SEEDS:
        path, name = write_map(seed, suite.folder), f"random map {seed}"
        exported = path.with_suffix(".json")
        try:
            actual = suite.render(path)
            run(["tiled", "--export-map", "json", str(path), str(exported)], environment)
            verdict = compare(f"{name} as JSON", suite.render(exported), actual, 0, 1)
            yield (compare(name, actual, reference(suite, path, environment))
                   if verdict.passed else verdict)
        except CheckError as problem:
            yield Verdict(name, False, str(problem))
