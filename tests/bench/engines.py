"""The time of one frame of an exported demo, in each engine whose command is set."""

import shlex
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from bench import Bench, run_command
from jobs import write_scene
from service import BenchError

TIMERS = Path(__file__).parent / "timers"


def time_love(export: Path) -> list[str]:
    with (export / "main.lua").open("a") as main:
        main.write((TIMERS / "love.lua").read_text())
    return [str(export)]


class Engine(NamedTuple):
    setting: str
    # Adds a timer to the export, and returns the arguments that run it. The timer prints a line of
    # "frame" and a frame's seconds on the clock and on the CPU.
    prepare: Callable[[Path], list[str]]
    driver: tuple[str, ...] = ()  # a program that is given the engine's command, and starts it


ENGINES = {"godot": Engine("GODOT", lambda export: ["--path", str(export)],
                           (sys.executable, f"{TIMERS}/godot.py")),
           "love": Engine("LOVE", time_love),
           "web": Engine("CHROMIUM", lambda export: [str(export)], ("node", f"{TIMERS}/web.js"))}


def frame_seconds(command: list[str]) -> list[float]:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    for line in done.stdout.splitlines():
        if line.startswith("frame"):
            return [float(word) for word in line.split()[1:]]
    raise BenchError(f"{shlex.join(command)} failed: {done.stderr}")


def print_frame_times(bench: Bench, commands: dict[str, str], rounds: int) -> None:
    print(f"\n{'engine':14}{'frame ms':>10}{'least':>9}{'CPU ms':>9}{'frames/s':>10}")
    for target, engine in ENGINES.items():
        if engine.setting not in commands:
            print(f"{target:14}skipped, since no {engine.setting} is set")
            continue
        export = bench.folder / target
        run_command([str(bench.program), "export", str(write_scene(bench) / "scene.json"),
                     "--to", target, "-o", str(export)], export)
        command = [*engine.driver, *shlex.split(commands[engine.setting]), *engine.prepare(export)]
        clock, cpu = zip(*(frame_seconds(command) for _ in range(rounds)))
        middle = statistics.median(clock)
        print(f"{target:14}{middle * 1e3:10.1f}{min(clock) * 1e3:9.1f}"
              f"{statistics.median(cpu) * 1e3:9.1f}{1 / middle:10.0f}")
