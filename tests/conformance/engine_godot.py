"""Drives Godot with its Compatibility renderer: see plays.py. A warning is a failure."""

import json
import re
import shutil
from pathlib import Path

from outside import CheckError, Outside
from PIL import Image
from plays import Answer, Play

SETTING = "GODOT"
SCRIPTS = Path(__file__).parent / "godot"
RENDERER = "gl_compatibility"
MOST_FRAMES = 5000  # a script that has failed never quits
OF_THE_MACHINE = "V-Sync|/proc/self/exe|ca-certificates"  # what a bare chroot and Xvfb lack


def start(outside: Outside, project: Path, renderer: str, *arguments: str | Path) -> None:
    """Imports a project and runs it. The debugger is what reports a script's warnings."""
    log = project / "godot.log"
    running = ("--rendering-method", renderer, "--audio-driver", "Dummy", "--debug",
               "--ignore-error-breaks", *arguments)
    for words in (("--headless", "--import"), running):
        outside.run(SETTING, "--path", project, "--log-file", log, *words)
        faults = [line for line in log.read_text().splitlines()
                  if re.search("ERROR|WARNING", line) and not re.search(OF_THE_MACHINE, line)]
        if faults:
            raise CheckError("; ".join(faults[:4]))


def perform(outside: Outside, folder: Path, plays: list[Play],
            renderer: str = RENDERER) -> list[list[Answer]]:
    shutil.copytree(SCRIPTS, folder, dirs_exist_ok=True)
    for level in {level for play in plays for level in play.levels}:
        shutil.copytree(level / "water", folder / "moved" / "sea water", dirs_exist_ok=True)
        shutil.copytree(level / "demo", folder / "demo", dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("demo.*"))
    script = [[[level.name for level in play.levels], play.steps] for play in plays]
    (folder / "plays.json").write_text(json.dumps(script))
    start(outside, folder, renderer, "--script", "plays.gd", "--quit-after", str(MOST_FRAMES))
    return [[Image.open(folder / answer) if isinstance(answer, str) else answer for answer in play]
            for play in json.loads((folder / "answers.json").read_text())]


def demo(outside: Outside, export: Path, seconds: float, renderer: str = RENDERER) -> Image.Image:
    frame = round(seconds * 30)
    start(outside, export, renderer, "--write-movie", export / "shown.png", "--fixed-fps", "30",
          "--quit-after", str(frame + 1))
    return Image.open(export / f"shown{frame:08}.png")
