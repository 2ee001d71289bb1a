"""Runs the Godot command that it is given, and prints a frame's seconds on the clock and the CPU.

A script cannot read its CPU time, so this takes the difference between a long run and a short one.
"""

import os
import subprocess
import sys

FIRST_FRAMES, FRAMES = 10, 600


def seconds(*arguments: str) -> tuple[float, float]:
    before = os.times()
    subprocess.run([*sys.argv[1:], *arguments], check=True, stdout=sys.stderr)
    after = os.times()
    return after.elapsed - before.elapsed, sum(after[:4]) - sum(before[:4])


def play(frames: int) -> tuple[float, float]:
    return seconds("--audio-driver", "Dummy", "--disable-vsync", "--fixed-fps", "60",
                   "--quit-after", str(frames))


seconds("--headless", "--import")
play(1)  # fills the cache of shaders
short, long = play(FIRST_FRAMES), play(FIRST_FRAMES + FRAMES)
print("frame", *((more - less) / FRAMES for less, more in zip(short, long)))
