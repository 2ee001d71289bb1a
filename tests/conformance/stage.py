"""Scenes to export, tarn's own frames of them, and how an engine's answers are judged by those."""

import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy
from compare import Suite, pixels_of
from outside import run
from PIL import Image
from plays import Answer, Step

PLUGINS = Path(__file__).resolve().parents[2] / "examples" / "plugins"
FRAMES, FPS = 8, 4
TOLERANCE, SHARE = 3, 0.99

Json = dict[str, Any]
Judge = Callable[[Answer], str | None]  # says what is wrong


def tarn(suite: Suite, *arguments: str | Path) -> str:
    return run([str(suite.program), *map(str, arguments), "--effects", str(PLUGINS)])


@dataclass
class Scene:
    suite: Suite
    name: str
    keys: Json

    @property
    def level(self) -> str:
        """The name, as an export spells it."""
        return self.name.replace("-", "_")

    @cached_property
    def file(self) -> Path:
        path = self.suite.folder / f"{self.level}.json"
        output = {"frames": FRAMES, "fps": FPS} | self.keys.get("output", {})
        path.write_text(json.dumps(self.keys | {"output": output}))
        return path

    def but(self, name: str, **keys: object) -> "Scene":
        return Scene(self.suite, name, self.keys | keys)

    def export(self, target: str, folder: Path) -> Path:
        if not (folder / self.level).exists():
            tarn(self.suite, "export", self.file, "--to", target, "-o", folder / self.level)
        return folder / self.level

    def render(self, **output: object) -> list[Image.Image]:
        """The frames, on black."""
        folder = self.suite.folder / "frames"
        shutil.rmtree(folder, ignore_errors=True)
        settings = [f"--set=output.{key}={value}" for key, value in output.items()]
        tarn(self.suite, "render", self.file, "-o", f"{folder}/", "--set=output.format=frames",
             *settings)
        frames = [Image.open(path).convert("RGBA") for path in sorted(folder.glob("*.png"))]
        return [Image.alpha_composite(Image.new("RGBA", it.size, "black"), it) for it in frames]

    @cached_property
    def frames(self) -> list[Image.Image]:
        return self.render()

    @cached_property
    def mask(self) -> Image.Image:
        return self.render(show="mask", frames=1)[0]


def differing(one: Image.Image, other: Image.Image) -> Any:
    return numpy.abs(pixels_of(one) - pixels_of(other)).max(axis=2) > TOLERANCE


def looks_like(expected: Image.Image, judged: Any) -> Judge:
    """A wrong pixel anywhere counts against the number of the `judged` ones."""
    def judge(actual: Image.Image) -> str | None:
        if actual.size != expected.size:
            return f"the size is {actual.size} instead of {expected.size}"
        wrong, count = int(differing(actual, expected).sum()), int(judged.sum())
        if count and wrong <= (1 - SHARE) * count:
            return None
        return f"{wrong} pixels differ, with {count} to judge"
    return judge


def water_of(mask: Image.Image) -> Any:
    return numpy.asarray(mask.convert("L")) > 0


def near(expected: Any, tolerance: float) -> Judge:
    return lambda actual: (None if numpy.allclose(actual, expected, rtol=0, atol=tolerance)
                           else f"{actual} instead of {expected}")


@dataclass
class Case:
    """A play, with a judge for each of its answers."""
    name: str
    scenes: list[Scene]
    steps: list[Step] = field(default_factory=list)
    judges: list[tuple[Step, Judge]] = field(default_factory=list)

    def do(self, *step: object) -> None:
        self.steps.append(list(step))

    def ask(self, judge: Judge, *step: object) -> None:
        self.do(*step)
        self.judges.append((list(step), judge))

    def see(self, scene: Scene, frame: int, view: tuple[int, int, int, int] | None = None,
            zoom: float = 1) -> None:
        """The engine must show that frame of tarn's, or the part `view`: x, y, width, height."""
        x, y, width, height = view or (0, 0, *scene.mask.size)
        size = round(width * zoom), round(height * zoom)
        expected, mask = (it.resize(size, Image.NEAREST, (x, y, x + width, y + height))
                          for it in (scene.frames[frame], scene.mask))
        self.ask(looks_like(expected, water_of(mask)), "draw", x, y, zoom, *size)

    def see_change(self, scene: Scene, frame: int) -> None:
        """Likewise, judged by the pixels in which `scene` differs from the exported one alone."""
        expected = scene.frames[frame]
        changed = differing(expected, self.scenes[0].frames[frame])
        self.ask(looks_like(expected, changed), "draw", 0, 0, 1, *expected.size)

    def faults(self, answers: list[Answer]) -> list[str]:
        return [f"answer {number}, to {step}: {fault}" for number, ((step, judge), answer)
                in enumerate(zip(self.judges, answers, strict=True), 1) if (fault := judge(answer))]
