"""Times tarn and its peers on one map, in one run. The rows are in jobs.py."""

import argparse
import json
import os
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from bench import Bench
from engines import print_frame_times
from floors import Floor, measure_floor
from jobs import BASELINE, FFMPEG_IDLE, JOBS, Job
from ratios import RATIOS
from service import BenchError, running_service
from subject import map_subject, sketch_subject


@dataclass
class Result:
    seconds: list[float] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    floor: Floor | None = None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/bench", description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/tarn"))
    parser.add_argument("--floor", type=Path, help="floor.c, built; adds two columns")
    parser.add_argument("--map", type=Path, help="a .tmx file; by default, a generated sketch")
    parser.add_argument("--where", type=json.loads, help="the water's selector, as JSON")
    parser.add_argument("--device", default="cpu", help="as for tarn serve; by default, cpu")
    parser.add_argument("--only", nargs="+", choices=[*JOBS, "engines", "tarn", "goals", "all"],
                        metavar="JOB", default=["usual"],
                        help=f"any of {', '.join(JOBS)}; tarn for no peers; goals for those that "
                             "have one; engines for exports' frame times; all for slow ones too")
    parser.add_argument("--outside", action="append", default=[], metavar="NAME=COMMAND",
                        help="how to start an engine")
    parser.add_argument("--rounds", type=int, choices=range(1, 100), default=5, metavar="N")
    return parser.parse_args()


def choose_jobs(only: list[str], has_map: bool) -> dict[str, Job]:
    groups = {"usual": {name for name, job in JOBS.items() if not job.slow},
              "tarn": {name for name, job in JOBS.items() if not job.peer},
              "goals": {"memory"} | {name for ratio in RATIOS for name in (ratio.a, ratio.b)},
              "all": set(JOBS)}
    needless = set() if has_map else {"tmxrasterizer"}
    names = {name for word in only for name in
             (groups[word] - needless if word in groups else {word})}
    if any(name.startswith("ffmpeg") for name in names):
        names.add(FFMPEG_IDLE)
    return {name: job for name, job in JOBS.items() if name in names}


def measure(bench: Bench, jobs: dict[str, Job], rounds: int,
            floor: Path | None) -> dict[str, Result]:
    """The jobs take turns, so that a change in the machine's load falls on them all."""
    runs = {name: job.prepare(bench) for name, job in jobs.items()}
    results = {name: Result() for name in jobs}
    for name, run in runs.items():
        bench.service.last_upload = None
        if not jobs[name].peer:
            run()
        if floor and bench.service.last_upload and not name.startswith("clients"):
            results[name].floor = measure_floor(bench, floor, bench.service.last_upload)
    for _ in range(rounds):
        for name, run in runs.items():
            for _ in range(jobs[name].repeats):
                start = time.perf_counter()
                size = run()
                results[name].seconds.append(time.perf_counter() - start)
                results[name].sizes.append(size)
    for name, result in results.items():
        if name.startswith("ffmpeg") and name != FFMPEG_IDLE:
            idle = statistics.median(results[FFMPEG_IDLE].seconds)
            result.seconds = [seconds - idle for seconds in result.seconds]
    return results


def print_table(results: dict[str, Result]) -> None:
    medians = {name: statistics.median(result.seconds) for name, result in results.items()}
    sizes = {name: statistics.median(result.sizes) for name, result in results.items()}
    print(f"\n{'job':16}{'runs':>5}{'median ms':>11}{'least':>9}{'most':>9}"
          f"{'/' + BASELINE:>10}{'MB':>8}{'floor ms':>10}{'drawn/s':>9}")
    for name, result in results.items():
        share = f"{medians[name] / medians[BASELINE]:.2f}" if BASELINE in medians else "-"
        floor = result.floor
        floors = f"{floor.seconds * 1e3:10.1f}{floor.drawn_a_second:9.0f}" if floor else ""
        print(f"{name:16}{len(result.seconds):5}{medians[name] * 1e3:11.1f}"
              f"{min(result.seconds) * 1e3:9.1f}{max(result.seconds) * 1e3:9.1f}{share:>10}"
              f"{sizes[name] / 1e6:8.2f}{floors:19}  {JOBS[name].summary}")
    print()
    for a, b, goal, of_size in RATIOS:
        figures, kind = (sizes, "size") if of_size else (medians, "time")
        if a in results and b in results:
            print(f"{b + ' / ' + a:33}{kind}{figures[b] / figures[a]:7.2f}  the goal is {goal}")


def main() -> None:
    arguments = parse_arguments()
    where = arguments.where
    subject = map_subject(arguments.map, where) if arguments.map else sketch_subject(where)
    program = arguments.program.resolve()
    with (tempfile.TemporaryDirectory(prefix="tarn-bench-") as folder,
          running_service(program, arguments.device, Path(folder) / "log") as service):
        bench = Bench(program, arguments.device, service, subject, Path(folder))
        width, height = bench.size
        print(f"{subject.name}, {width}x{height}, on {service.renderer}, "
              f"{len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f}", flush=True)
        jobs = choose_jobs(arguments.only, bool(arguments.map))
        if jobs:
            print_table(measure(bench, jobs, arguments.rounds, arguments.floor))
        for name, note in bench.notes.items():
            print(f"{name}: {note}")
        if {"usual", "engines", "goals", "all"} & set(arguments.only):
            commands = dict(setting.split("=", 1) for setting in arguments.outside)
            print_frame_times(bench, commands, arguments.rounds)


try:
    main()
except (BenchError, OSError) as problem:
    sys.exit(f"bench: {problem}")
