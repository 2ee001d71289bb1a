"""Drives Chromium: see plays.py."""

import base64
import io
import json
import os
import shutil
from pathlib import Path
from typing import Any

from outside import Outside, run
from PIL import Image
from plays import Answer, Play

SETTING = "CHROMIUM"
SCRIPTS = Path(__file__).parent / "web"


def browse(outside: Outside, *arguments: str | Path) -> Any:
    return json.loads(run(["node", str(SCRIPTS / "browse.js"), *map(str, arguments)],
                          {**os.environ, SETTING: outside.commands[SETTING]}))


def picture(text: str) -> Image.Image:
    return Image.open(io.BytesIO(base64.b64decode(text))).convert("RGBA")


def perform(outside: Outside, folder: Path, plays: list[Play]) -> list[list[Answer]]:
    for level in {level for play in plays for level in play.levels}:
        shutil.copytree(level, folder, dirs_exist_ok=True)
    shutil.copyfile(SCRIPTS / "plays.js", folder / "plays.js")
    script = [[[level.name for level in play.levels], play.steps] for play in plays]
    (folder / "script.json").write_text(json.dumps(script))
    return [[picture(answer) if isinstance(answer, str) else answer for answer in answers]
            for answers in browse(outside, folder)]


def demo(outside: Outside, export: Path, seconds: float) -> Image.Image:
    return picture(browse(outside, export, str(seconds)))
