"""What a request would take if it only drew and compressed, with every core busy."""

import os
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench import Bench, write_files
from service import BenchError


@dataclass(frozen=True)
class Floor:
    seconds: float
    drawn_a_second: float  # frames drawn, read back and composed, with nothing compressed


def measure_floor(bench: Bench, program: Path, upload: dict[str, bytes]) -> Floor:
    with tempfile.TemporaryDirectory(dir=bench.folder) as folder:
        write_files(Path(folder), upload)
        done = subprocess.run([program, bench.device, Path(folder) / "scene"], capture_output=True)
    if done.returncode:
        raise BenchError(f"{program} failed: {done.stderr.decode(errors='replace')}")
    rounds = [[float(word) for word in line.split()] for line in done.stdout.splitlines()]
    frames, drawing, working = (statistics.median(column) for column in zip(*rounds))
    return Floor(max(drawing, working / len(os.sched_getaffinity(0))), frames / drawing)
