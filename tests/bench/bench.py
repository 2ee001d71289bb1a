"""What every job works with."""

import io
import itertools
import json
import struct
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from service import BenchError, Service
from subject import Subject

if TYPE_CHECKING:
    from PIL.Image import Image

FRAMES, FPS = 60, 30

# What is timed. Returns the size of its result in bytes.
Run = Callable[[], int]


@dataclass
class Bench:
    program: Path
    device: str
    service: Service
    subject: Subject
    folder: Path
    notes: dict[str, str] = field(default_factory=dict)  # printed under the table
    seeds: Iterator[int] = field(default_factory=lambda: itertools.count(1))

    def scene(self, **changes: object) -> bytes:
        """Lays `changes` over the scene's objects. A new seed each time defeats result caches."""
        scene = self.subject.scene | {"output": {"frames": FRAMES, "fps": FPS}}
        for key, change in changes.items():
            old = scene.get(key)
            scene[key] = (old | change if isinstance(old, dict) and isinstance(change, dict)
                          else change)
        return json.dumps(scene | {"seed": next(self.seeds)}).encode()

    def render(self, **changes: object) -> bytes:
        return self.service.render({"scene": self.scene(**changes)} | self.subject.files)

    @cached_property
    def animation(self) -> bytes:
        return self.render()

    @property
    def size(self) -> tuple[int, ...]:
        return struct.unpack_from(">II", self.animation, 16)

    @cached_property
    def frames(self) -> list["Image"]:
        return decode_frames(self.animation)


def decode_frames(apng: bytes) -> list["Image"]:
    """Without alpha if they are opaque, since most peers are faster so."""
    from PIL import Image, ImageSequence

    # Pillow 9 misreads an indexed APNG unless each frame is converted in its turn.
    animation = Image.open(io.BytesIO(apng))
    frames = [frame.convert("RGBA") for frame in ImageSequence.Iterator(animation)]
    if len(frames) != FRAMES:
        raise BenchError(f"tarn gave {len(frames)} frames instead of {FRAMES}")
    opaque = all(frame.getextrema()[3][0] == 255 for frame in frames)
    return [frame.convert("RGB") for frame in frames] if opaque else frames


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def run_command(command: list[str], output: Path) -> int:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        raise BenchError(f"{command[0]} failed: {done.stderr.decode(errors='replace')}")
    return output.stat().st_size


def request(bench: Bench, **changes: object) -> Run:
    return lambda: len(bench.render(**changes))
