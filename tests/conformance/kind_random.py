"""Seeded random Tiled maps against tmxrasterizer, for mixes of features that a corpus lacks.

tarn also reads each as Tiled exports it to JSON.
"""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from compare import Suite, Verdict, compare
from kind_tiled import judge, reason_to_skip
from outside import CheckError
from PIL import Image

SEEDS = range(80)
ORIENTATIONS = ["orthogonal", "isometric", "staggered", "hexagonal", "oblique"]
ORDERS = ["right-down", "right-up", "left-down", "left-up"]
MODES = ["multiply", "screen", "overlay", "darken", "lighten", "hard-light", "difference",
         "exclusion"]
ALIGNMENTS = ["unspecified", "topleft", "center", "bottom", "right"]


def tag(name: str, /, *children: str, **attributes: object) -> str:
    values = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f"<{name}{values}>{''.join(children)}</{name}>"


def write_art(random: Random, path: Path, width: int, height: int) -> str:
    data = b"".join(random.randbytes(3) + bytes([random.choice([0, 128, 255, 255])])
                    for _ in range(width * height))
    Image.frombytes("RGBA", (width, height), data).save(path)
    return tag("image", source=path.name)


def animation(random: Random) -> str:
    """Half a second long, in either of the two notations."""
    frames = list(zip(random.sample(range(4), 3), (10, 30, 10)))
    if random.random() < 0.5:
        return tag("animation", *(tag("frame", tileid=tile, duration=10 * delay)
                                  for tile, delay in frames))
    return tag("properties", *(tag("property", name=f"animation-{key}{i}", value=value)
                               for i, frame in enumerate(frames)
                               for key, value in zip(("frame", "delay"), frame)))


def tilesets(random: Random, folder: Path) -> str:
    """A sheet with the ids 1 to 4, and a collection with 5 and 6."""
    width, height = random.randrange(6, 21, 2), random.randrange(6, 21, 2)
    sheet = write_art(random, folder / "sheet.png", 2 * width + 4, 2 * height + 3)
    offset = tag("tileoffset", x=random.randint(-3, 3), y=random.randint(-3, 3))
    singles = [tag("tile", write_art(random, folder / f"{i}.png", 6 + 2 * i, 12), id=i)
               for i in (0, 1)]
    moving = tag("tile", animation(random), id=1)
    return (tag("tileset", offset, sheet, moving, firstgid=1, tilewidth=width, tileheight=height,
                margin=1, spacing=2, objectalignment=random.choice(ALIGNMENTS))
            + tag("tileset", *singles, firstgid=5, tilewidth=8, tileheight=12))


def look(random: Random) -> dict[str, object]:
    choices: list[dict[str, object]] = [
        {"offsetx": random.randint(-9, 9), "offsety": random.randint(-9, 9)}, {"opacity": 0.5},
        {"tintcolor": random.choice(["#ff8040", "#80ffffff"])}, {"mode": "add"},
        {"mode": random.choice(MODES)}]
    return dict(item for choice in choices if random.random() < 0.2 for item in choice.items())


def tile_layer(random: Random, flips: list[int], infinite: bool, width: int, height: int) -> str:
    cells = ",".join(str(random.choice([0, random.randint(1, 6) | random.choice(flips) << 28]))
                     for _ in range(width * height))
    if infinite:
        cells = "".join(tag("chunk", cells, x=random.randint(-20, 20), y=random.randint(-9, 0) + y,
                            width=width, height=height) for y in (-12, 12))
    return tag("layer", tag("data", cells, encoding="csv"), width=width, height=height,
               **look(random))


def image_layer(random: Random) -> str:
    attributes: dict[str, object] = {
        "offsetx": random.randint(-30, 150), "offsety": random.randint(-30, 150),
        "repeatx": int(random.random() < 0.3), "repeaty": int(random.random() < 0.3),
        "visible": int(random.random() < 0.8), **look(random)}
    return tag("imagelayer", tag("image", source="sheet.png"), **attributes)


def write_map(seed: int, folder: Path) -> Path:
    random = Random(seed)
    orientation, infinite = ORIENTATIONS[seed % len(ORIENTATIONS)], random.random() < 0.4
    width, height = random.randint(2, 9), random.randint(2, 9)
    step = 2 if orientation == "isometric" else 1  # see `has_half_pixels`
    tile_width, tile_height = random.randrange(8, 19, step), random.randrange(8, 19, step)
    flips = [0, 4, 8, 12] if orientation == "hexagonal" else list(range(0, 16, 2))
    objects = [tag("object", gid=random.randint(1, 6) | random.choice([0, 4, 8, 12]) << 28,
                   x=random.randint(0, 4) * tile_height, y=random.randint(0, 4) * tile_height,
                   opacity=random.choice([1, 1, 0.6]))
               for _ in range(4)]
    layers = [tile_layer(random, flips, infinite, width, height),
              tag("group", tile_layer(random, flips, infinite, width, height), **look(random)),
              tag("objectgroup", *objects, **look(random)),
              image_layer(random)]
    path = folder / "random.tmx"
    path.write_text(tag(
        "map", tilesets(random, folder), *layers, orientation=orientation, infinite=int(infinite),
        width=width, height=height, tilewidth=tile_width, tileheight=tile_height,
        hexsidelength=random.randrange(8), skewx=random.randint(-5, 5), skewy=random.randint(-5, 5),
        staggeraxis=random.choice("xy"), staggerindex=random.choice(["odd", "even"]),
        renderorder=random.choice(ORDERS)))
    return path


def check(suite: Suite) -> Iterator[Verdict]:
    if reason := reason_to_skip(suite):
        yield Verdict(f"{len(SEEDS)} random maps", None, reason)
        return
    for seed in SEEDS:
        path, name = write_map(seed, suite.folder), f"random map {seed}"
        exported = path.with_suffix(".json")
        milliseconds = 50 + seed % 7 * 100  # never where two frames meet
        time = ["output.loop=false", f"output.time={milliseconds / 1000}"]
        try:
            actual = suite.render(path, *time)
            suite.outside.run("TILED", "--export-map", "json", path, exported)
            verdict = compare(f"{name} as JSON", suite.render(exported, *time), actual, 0, 1)
            yield judge(suite, name, actual, path, milliseconds) if verdict.passed else verdict
        except CheckError as problem:
            yield Verdict(name, False, str(problem))
