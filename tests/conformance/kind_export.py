"""Exports, as the engines themselves draw them, against tarn's frames. plays.py has the drivers."""

import functools
import importlib
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import baked_tiles
from compare import Suite, Verdict
from export_cases import all_cases
from outside import CheckError
from plays import Driver, Play
from stage import FPS, Case, looks_like, water_of

ENGINES = sorted(path.stem.removeprefix("engine_")
                 for path in Path(__file__).parent.glob("engine_*.py"))


def judge(suite: Suite, engine: str, driver: Driver, cases: list[Case]) -> Iterator[Verdict]:
    target = engine.split("_")[0]
    exports, game = suite.folder / f"{engine}-exports", suite.folder / f"{engine}-game"
    exports.mkdir()
    game.mkdir()
    plays = [Play([scene.export(target, exports) for scene in case.scenes], case.steps)
             for case in cases]
    for case, answers in zip(cases, driver.perform(suite.outside, game, plays), strict=True):
        faults = case.faults(answers)
        yield Verdict(f"{engine}, {case.name}", not faults,
                      "; ".join(faults[:4]) or f"{len(answers)} compared")
    scene = cases[0].scenes[0]
    shown = driver.demo(suite.outside, scene.export(target, exports), 2 / FPS)
    fault = looks_like(scene.frames[2], water_of(scene.mask))(shown)
    yield Verdict(f"{engine}, the demo", not fault, fault or "1 compared")


def check(suite: Suite) -> Iterator[Verdict]:
    cases = functools.cache(lambda: all_cases(suite))
    for engine in ENGINES:
        driver = cast(Driver, importlib.import_module(f"engine_{engine}"))
        if reason := suite.outside.lacks(driver.SETTING):
            yield Verdict(engine, None, reason)
            continue
        try:
            yield from judge(suite, engine, driver, cases())
        except CheckError as error:
            yield Verdict(engine, False, str(error))
    yield from baked_tiles.check(suite)
