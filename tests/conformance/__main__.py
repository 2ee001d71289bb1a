"""Compares tarn's pictures of a folder of real files with those of independent programs.

Each module `kind_NAME.py` checks one kind of file. It has a function
`check(suite: Suite) -> Iterator[Verdict]`.
"""

import argparse
import importlib
import sys
from collections import Counter
from pathlib import Path

from compare import Suite
from outside import outside_programs
from PIL import Image

KINDS = sorted(path.stem.removeprefix("kind_") for path in Path(__file__).parent.glob("kind_*.py"))
WORDS = {True: "agree", False: "FAILED", None: "skipped"}


def main() -> int:
    parser = argparse.ArgumentParser(prog="tests/conformance", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--program", type=Path, default=Path("build/tarn"))
    parser.add_argument("--only", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--outside", action="append", default=[], metavar="NAME=COMMAND",
                        help="how to start a program that judges tarn")
    parser.add_argument("--outside-root", type=Path, help="the folder that it sees as /")
    parser.add_argument("--quick", action="store_true", help="fewer exports")
    arguments = parser.parse_args()
    if not arguments.corpus.is_dir():
        parser.error(f"{arguments.corpus} is not a folder")
    Image.MAX_IMAGE_PIXELS = None
    total: Counter[bool | None] = Counter()
    commands = dict(setting.split("=", 1) for setting in arguments.outside)
    root = arguments.outside_root and arguments.outside_root.resolve()
    with outside_programs(commands, root) as outside:
        suite = Suite(arguments.program.resolve(), arguments.corpus.resolve(), outside.folder,
                      outside, arguments.quick)
        for kind in arguments.only:
            counts: Counter[bool | None] = Counter()
            for verdict in importlib.import_module(f"kind_{kind}").check(suite):
                counts[verdict.passed] += 1
                print(f"{WORDS[verdict.passed]:9}{verdict.name}: {verdict.note}", flush=True)
            print(f"{kind}: " + ", ".join(f"{counts[key]} {word.lower()}"
                                          for key, word in WORDS.items()))
            total += counts
    print(f"conformance: {total[True]} passed, {total[False]} failed, {total[None]} skipped")
    if not total[True] + total[False]:
        print(f"There is nothing to compare in {arguments.corpus}.", file=sys.stderr)
    return 1 if total[False] or not total[True] else 0


sys.exit(main())
