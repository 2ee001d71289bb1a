"""What every engine must draw and answer. All that is expected comes from tarn itself."""

import json
import random
from collections.abc import Iterator

import numpy
from compare import Suite
from PIL import Image
from stage import FPS, FRAMES, Case, Json, Judge, Scene, differing, looks_like, near, tarn, water_of

LAKE = {"tile_size": 16, "rows": ["..T..P..M...", ".~~~~~~=~~~.", ".~d~~~~=~l~.", "~~~~~~~=~~~~",
                                  "~~~o~~~=~~~~", ".~~~~~~=~B~.", "..::~~~.....", "....~~~....."]}
SEA = {"tile_size": 16, "rows": ["~" * 12] * 6}
MAGENTA = (255, 0, 255, 255)
TILED = {"type": "map", "orientation": "orthogonal", "width": 6, "height": 4,
         "tilewidth": 16, "tileheight": 16,
         "tilesets": [{"firstgid": 1, "name": "tiles", "image": "pattern.png", "tilewidth": 16,
                       "tileheight": 16, "imagewidth": 32, "imageheight": 32, "columns": 2,
                       "tilecount": 4,
                       "tiles": [{"id": tile, "animation": [{"tileid": tile + i, "duration": 500}
                                                            for i in (0, 1)]} for tile in (0, 2)]}],
         "layers": [{"type": "tilelayer", "name": name, "width": 6, "height": 4, "data": tiles}
                    for name, tiles in [("Ground", [1] * 24), ("Water", [0] * 6 + [3] * 18),
                                        ("Bridge", [0, 0, 1, 0, 0, 0] * 4)]]}


def write_files(suite: Suite) -> None:
    Image.frombytes("RGB", (8, 8), random.Random(1).randbytes(192)).resize(
        (32, 32), Image.BILINEAR).save(suite.folder / "pattern.png")
    Image.new("RGBA", (8, 20), MAGENTA).save(suite.folder / "figure.png")
    Image.new("RGBA", (2, 2)).save(suite.folder / "unseen.png")
    (suite.folder / "animated_tiles.tmj").write_text(json.dumps(TILED))


def moments(scene: Scene) -> Case:
    """The last is in the loop's second round."""
    case, before = Case(scene.name, [scene]), 0
    for frame in (0, 3, FRAMES + 6):
        case.do("update", (frame - before) / FPS)
        case.see(scene, frame % FRAMES)
        before = frame
    return case


def looks(lake: Scene, effects: Json) -> Iterator[Scene]:
    """Every style and every effect. The quick part has the effects in one scene only."""
    def having(name: str, chosen: Json) -> Scene:
        own = {key: value for key, value in chosen.items() if not effects[key]["scene"]}
        return lake.but(name, water=own, **{key: chosen[key] for key in chosen.keys() - own})

    for style in json.loads(tarn(lake.suite, "describe", "styles"))["styles"]:
        yield lake.but(f"style-{style}", water={"style": style})
    yield having("all-effects", dict.fromkeys(effects, True))
    for name, effect in () if lake.suite.quick else effects.items():
        yield having(f"effect-{name}", {name: True})
        for key, parameter in effect["parameters"].items():
            if parameter["type"] == "image":
                yield having(f"image-{name}-{key}", {name: {key: "pattern.png"}})
    yield lake.but("bodies", water=[{"texture": {"image": "pattern.png"}},
                                    {"style": "toon", "where": {"rect": [96, 16, 80, 64]}}])
    yield lake.but("wakes", tilemap={"rows": ["........", "~~~~~~~~", "~o~~~===", "~~~~~~~~"],
                                     "tile_size": 16},
                   water={"style": "river", "flow": {"direction": [1, 0]}})
    yield lake.but("falls", tilemap={"rows": [".~~~~~~.", "...||...", "...||...", "~~~~~~~~"],
                                     "tile_size": 16})
    # A level is named after its map file, if it has one.
    yield lake.but("animated-tiles", tilemap="animated_tiles.tmj",
                   water={"where": {"layer": "Water"}})
    for time in ("dusk", "night"):
        yield lake.but(time, light={"time": time, "lamps": [
            {"x": 40, "y": 14}, {"x": 120, "y": 40, "radius": 24, "color": "#60e0ff"}]},
            sprites=[{"image": "tarn:duck_small", "path": [[30, 56], [90, 44]], "speed": 60}])
    yield lake.but("moving-sprites", sprites=[
        {"image": "tarn:duck_small", "path": [[30, 56], [90, 44]], "speed": 60},
        {"image": "tarn:tree_small", "x": 60, "y": 15, "sway": 4}])


def cameras(lake: Scene) -> Iterator[Case]:
    for name, view, zoom in [("moved and zoomed camera", (37, 21, 100, 60), 3),
                             ("small target", (50, 30, 64, 36), 1),
                             ("low-resolution target", (3, 6, 180, 120), 1 / 3)]:
        case = Case(name, [lake])
        case.do("update", 2 / FPS)
        case.see(lake, 2, view, zoom)
        yield case


def own_view(lake: Scene, name: str, scale: float, **output: object) -> Case:
    """The scene itself has a region and a scale."""
    scene = lake.but(name, water={"style": "toon"},
                     output={"region": [32, 16, 96, 64], "scale": scale, **output})
    case = Case(name, [scene])
    case.do("update", 1 / FPS)
    case.ask(looks_like(scene.frames[1], water_of(scene.mask)), "draw", 32, 16, scale,
             *scene.mask.size)
    return case


def hours_on(lake: Scene) -> Case:
    seconds = 10 * 3600 + 1111.25
    case = Case("ten hours on", [lake.but("free", output={"loop": False})])
    case.do("update", seconds)
    case.see(lake.but("late", output={"loop": False, "time": seconds, "frames": 1}), 0)
    return case


def two_levels(lake: Scene, sea: Scene) -> Case:
    case = Case("two levels at once", [lake, sea])
    case.do("update", 1 / FPS)
    case.do("set", "shading_light", 0.9)
    case.do("ring", 60, 50, 4)
    case.do("use", 1)
    case.see(sea, 1)
    case.do("update", FRAMES / FPS)
    case.do("use", 0)
    case.see(lake.but("lit", water={"shading": {"light": 0.9}}), 1)
    return case


def pages(lake: Scene) -> Case:
    """Water lies across the corner where four pages meet, and in the map's first and last cells."""
    def cell(x: int, y: int) -> str:
        return "~" if abs(x - 32) < 3 and abs(y - 32) < 3 or x + y < 3 or x + y > 99 else "."

    rows = ["".join(cell(x, y) for x in range(68)) for y in range(36)]
    scene = lake.but("pages", tilemap={"rows": rows, "tile_size": 32}, output={"frames": 1})
    case = Case("several pages", [scene])
    for x, y in [(0, 0), (896, 896), (1920, 896)]:
        case.see(scene, 0, (x, y, 256, 256))
    for x, y in [(1023, 1023), (1024, 1024), (2170, 1150), (1500, 200)]:
        case.ask(near(water_of(scene.mask)[y, x], 0), "isWater", x, y)
    return case


def set_parameters(lake: Scene) -> Case:
    dry: Json = {"rain": {"rate": 0}, "contact": {"color": "#fff"}}
    case = Case("set", [lake.but("dry", water=dry)])
    case.do("update", 3 / FPS)
    case.do("set", "rain_rate", 90)
    case.see_change(lake.but("wet", water=dry | {"rain": {"rate": 90}}), 3)
    case.do("set", "rain_rate", 0)
    case.do("set", "contact_color", [1, 0.2, 0, 1])
    case.see_change(lake.but("red", water=dry | {"contact": {"color": "#f30"}}), 3)
    return case


def reflect(sea: Scene, style: str, x: int, y: int, **effects: object) -> Case:
    """The figure stands at x, y."""
    water: Json = {"style": style, **effects}
    bare = sea.but(f"bare-{style}", water=water)
    sprite = {"image": "figure.png", "x": x, "y": y, "ripples": False}
    peopled = bare.but(f"figure-{style}", sprites=[sprite])
    case = Case(f"reflect in {style}", [bare])
    case.do("figure", x - 4, y - 20, 8, 20)
    case.see_change(peopled, 0)
    case.see(peopled, 0, (x - 20, y + 2, 60, 30), 2)
    return case


def wake(sea: Scene) -> Case:
    """A swimmer leaves the wake of one of tarn's sprites on the same path, and none at rest."""
    sprite = {"image": "unseen.png", "path": [[20, 48], [170, 48]], "speed": 150}
    case = Case("wake", [sea])
    for step in range(46):
        case.do("update", 1 / 60 if step else 0)
        case.do("wake", 20 + 2.5 * step, 48, 1)
    case.see_change(sea.but("swimmer", sprites=[sprite]), 3)
    for _ in range(FRAMES):
        case.do("update", 1 / FPS)
        case.do("wake", 132.5, 48, 1)
    case.see(sea, 3, (100, 32, 48, 32))
    return case


def ring(sea: Scene, reach: float) -> Case:
    """A ring lives for 1.2 seconds, in which it spreads by the effect's reach."""
    x, y, radius = 90, 50, 10

    def is_ring(frame: int) -> Judge:
        def judge(actual: Image.Image) -> str | None:
            rows, columns = numpy.nonzero(differing(actual, sea.frames[frame]))
            offsets = columns + 0.5 - x + 1.7j * (rows + 0.5 - y)  # it is seen at an angle
            if len(set(numpy.angle(offsets, deg=True) // 45)) < 8:
                return "there is no whole ring"
            return near(radius + reach * frame / FPS / 1.2, 1)(numpy.median(abs(offsets)))
        return judge

    case = Case("ring", [sea])
    case.do("ring", x, y, radius)
    for frame in (1, 2):
        case.do("update", 1 / FPS)
        case.ask(is_ring(frame), "draw", 0, 0, 1, *sea.mask.size)
    case.do("update", 3 / FPS)
    case.see(sea, 5)
    return case


def splash(pool: Scene) -> Case:
    """A ring at the surface is the splash of one of tarn's sprites, in front of the backdrop."""
    bare = pool.but("dive", water={"style": "underwater"}, sky={"backdrop": True})
    sprite = {"image": "unseen.png", "path": [[90, 22], [90, 62]], "speed": 40}
    dived = bare.but("dived", sprites=[sprite])
    case = Case("splash and backdrop", [bare])
    case.ask(looks_like(bare.frames[0], ~water_of(bare.mask)), "draw", 0, 0, 1, *bare.mask.size)
    case.ask(near(False, 0), "isWater", 90, 20)
    case.ask(near(True, 0), "isWater", 90, 40)
    case.do("update", 1 / FPS)
    case.do("ring", 90, 32, 1)
    case.do("update", 3 / FPS)
    case.see_change(dived, 4)
    return case


def is_water_and_current(lake: Scene) -> Case:
    """No figure stands here, as tarn's mask leaves out the water behind one."""
    rows = ["....~~~.....", "~~~~~~~~~...", "~~~~~.~~~~~~", "...~~~~~~~~~", "............"]
    river = lake.but("river", tilemap=LAKE | {"rows": rows},
                     water={"style": "river", "flow": {"speed": 50}})
    water, flow = water_of(river.mask), numpy.asarray(river.render(show="flow", frames=1)[0])
    case, chance = Case("isWater and current", [river]), random.Random(1)
    for _ in range(60):
        x, y = chance.randrange(water.shape[1]), chance.randrange(water.shape[0])
        current = (flow[y, x, :2] - 128.0) / 127 * 50 * water[y, x]
        case.ask(near(water[y, x], 0), "isWater", x + 0.5, y + 0.5)
        case.ask(near(current, 0.01), "current", x + 0.5, y + 0.5)
    for beyond in [(-5, 24), (5000, 40), (80, -0.5)]:
        case.ask(near(False, 0), "isWater", *beyond)
        case.ask(near([0, 0], 0), "current", *beyond)
    return case


def height(sea: Scene) -> Case:
    """It is how far tarn lifts a sprite that floats, which it draws on whole pixels."""
    x, y = 70, 60
    swell = sea.but("swell", water={"waves": {"height": 12, "direction": 20}, "reflection": False},
                    sprites=[{"image": "figure.png", "x": x, "y": y, "floats": True}])
    case = Case("height", [swell])
    for frame in swell.frames:
        top = (numpy.asarray(frame)[:, x] == MAGENTA).all(axis=1).argmax()
        case.ask(near(y - 20 - top, 0.55), "height", x, y)
        case.do("update", 1 / FPS)
    return case


def all_cases(suite: Suite) -> list[Case]:
    """The first one's scene is also the demo's."""
    write_files(suite)
    effects = json.loads(tarn(suite, "describe", "effects"))["effects"]
    lake, sea = Scene(suite, "lake", {"tilemap": LAKE}), Scene(suite, "sea", {"tilemap": SEA})
    pool = lake.but("pool", tilemap=SEA | {"rows": [" " * 12] * 2 + ["~" * 12] * 3})
    return [*cameras(lake), *map(moments, looks(lake, effects)), hours_on(lake),
            own_view(lake, "finer", 1.5), own_view(sea, "tileable", 2, tileable=True),
            two_levels(lake, sea), pages(lake), set_parameters(lake), reflect(sea, "pixel", 90, 40),
            reflect(pool, "side", 90, 30), splash(pool),
            # The engines draw the figure in front, so its wavering copy shows beside it.
            reflect(pool, "underwater", 90, 46, refraction={"sprites": False, "strength": 4}),
            wake(sea), ring(sea, effects["ripples"]["parameters"]["reach"]["default"]),
            is_water_and_current(lake), height(sea)]
