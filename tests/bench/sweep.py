"""Runs each command on every map under a folder, and prints the median and the worst."""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from service import BenchError, running_service

FORMATS = {"apng": "png", "png": "png", "gif": "gif", "webp": "webp", "webm": "webm",
           "sheet": "zip", "frames": "zip"}
JOBS = {
    "inspect": "inspect {map}",
    **{name: f"render {{map}} -o {name}.{suffix} --set output.format={name} {{frames}}"
       for name, suffix in FORMATS.items()},
    "server": "render {map} -o served.png --server {url} {frames}",
    "diff": "diff {map} {map} {frames}",
    **{name: f"export {{map}} --to {name} -o {name} {{frames}}"
       for name in ["godot", "love", "web", "tiled"]},
}


@dataclass(frozen=True, order=True)
class Timing:
    per_megapixel: float
    milliseconds: float
    map: str


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--program", type=Path, default=Path("build/tarn"))
    parser.add_argument("--frames", type=int, default=4)
    parser.add_argument("--only", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--each", action="store_true", help="also print every timing")
    return parser.parse_args()


def tree_seconds(pid: int) -> float:
    """The CPU time of a running process and its running children."""
    seconds = 0.0
    for task in Path(f"/proc/{pid}/task").iterdir():
        with contextlib.suppress(FileNotFoundError):
            seconds += int((task / "schedstat").read_text().split()[0]) / 1e9
            seconds += sum(tree_seconds(int(child))
                           for child in (task / "children").read_text().split())
    return seconds


def cpu_milliseconds(command: list[str], folder: str, service: int) -> float | None:
    """Of the command, and of the service meanwhile. None if it refuses the map."""
    before = tree_seconds(service)
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 2):
        raise BenchError(f"{' '.join(command)} failed")
    seconds = usage.ru_utime + usage.ru_stime + tree_seconds(service) - before
    return None if status else seconds * 1e3


def maps_under(program: Path, folder: Path) -> Iterator[tuple[Path, list[str], float]]:
    """With the options that pick one LDtk level, and the megapixels. A small map counts as one
    megapixel, since its time is mostly the program's start."""
    for path in sorted(folder.resolve().rglob("*")):
        if path.suffix in (".tmx", ".tmj", ".ldtk", ".world"):
            done = subprocess.run([program, "inspect", path], capture_output=True)
            if done.returncode == 0:
                found = json.loads(done.stdout)
                width, height = found["size"]
                level = [f"--set=tilemap.level={found['level']}"] if found.get("level") else []
                yield path, level, max(width * height / 1e6, 1)


def print_table(timings: dict[str, list[Timing]]) -> None:
    print(f"{'job':8}{'maps':>5}{'median ms':>11}{'most ms':>9}{'median /MP':>12}{'worst /MP':>11}")
    for name, found in timings.items():
        if found:
            times, worst = [timing.milliseconds for timing in found], max(found)
            rate = statistics.median(timing.per_megapixel for timing in found)
            print(f"{name:8}{len(found):5}{statistics.median(times):11.0f}{max(times):9.0f}"
                  f"{rate:12.0f}{worst.per_megapixel:11.0f}  {worst.map}")


def main() -> None:
    arguments = parse_arguments()
    program = arguments.program.resolve()
    timings: dict[str, list[Timing]] = {name: [] for name in arguments.only}
    with (tempfile.TemporaryDirectory(prefix="tarn-sweep-") as folder,
          running_service(program, "cpu", Path(folder) / "log") as service):
        for path, level, megapixels in maps_under(program, arguments.folder):
            with tempfile.TemporaryDirectory(dir=folder) as outputs:
                # Fills Mesa's cache of shaders, so that no job pays for the others.
                cpu_milliseconds([str(program), "render", str(path), "-o", "first.png", *level,
                                  "--set=output.frames=1"], outputs, service.pid)
                for name, found in timings.items():
                    words = [word.format(map=path, url=f"http://127.0.0.1:{service.port}",
                                         frames=f"--set=output.frames={arguments.frames}")
                             for word in JOBS[name].split()]
                    time = cpu_milliseconds([str(program), *words, *level], outputs, service.pid)
                    if time is not None:
                        found.append(Timing(time / megapixels, time, path.name))
                        if arguments.each:
                            print(f"{name:8}{time:8.0f} ms{megapixels:6.1f} MP  {path}", flush=True)
    print_table(timings)


try:
    main()
except (BenchError, OSError) as problem:
    sys.exit(f"sweep: {problem}")
