"""Drives LÖVE: see plays.py."""

import json
import shutil
from pathlib import Path

from outside import Outside
from PIL import Image
from plays import Answer, Play

SETTING = "LOVE"
SCRIPTS = Path(__file__).parent / "love"


def lua(value: object) -> str:
    return "{" + ", ".join(map(lua, value)) + "}" if isinstance(value, list) else json.dumps(value)


def perform(outside: Outside, folder: Path, plays: list[Play]) -> list[list[Answer]]:
    for level in {level for play in plays for level in play.levels}:
        shutil.copytree(level, folder, dirs_exist_ok=True)
    shutil.copyfile(SCRIPTS / "plays.lua", folder / "main.lua")
    script = [[[level.name for level in play.levels], play.steps] for play in plays]
    (folder / "script.lua").write_text(f"return {lua(script)}")
    lines = outside.run(SETTING, folder).splitlines()
    return [[Image.open(folder / answer) if isinstance(answer, str) else answer
             for answer in json.loads(line)] for line in lines]


def demo(outside: Outside, export: Path, seconds: float) -> Image.Image:
    with (export / "main.lua").open("a") as main:
        main.write((SCRIPTS / "demo.lua").read_text())
    outside.run(SETTING, export, str(seconds))
    return Image.open(export / "shown.png")
