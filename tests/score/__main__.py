"""Scores the water that tarn finds, with no options, in a folder of labelled maps."""

import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cases import VARIANTS, Case, Tarn, TarnError, held_out_games, read_cases, vary
from PIL import Image
from results import Result, judge, summary
from sheet import draw_sheets


def score(program: Path, case: Case, variant: str) -> Result:
    with tempfile.TemporaryDirectory(prefix="tarn-score-") as folder:
        tarn = Tarn(program, Path(folder))
        try:
            return judge(tarn, vary(tarn, case, variant))
        except TarnError as error:
            return Result(case, error=str(error))


def main() -> int:
    parser = argparse.ArgumentParser(prog="tests/score", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--program", type=Path, default=Path("build/tarn"))
    parser.add_argument("--sheets", type=Path, default=Path("build/score"))
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the maps' names")
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=[])
    parser.add_argument("--held-out", action="store_true", help="also total the games set aside")
    parser.add_argument("--require", type=Path, metavar="POINTS",
                        help="other labels, none held out, which tarn fails if it gets wrong")
    arguments = parser.parse_args()
    Image.MAX_IMAGE_PIXELS = None
    cases = read_cases(arguments.require or arguments.corpus / "points.tsv",
                       arguments.corpus.resolve())
    games = set() if arguments.require else held_out_games(cases)
    held_out = [case for case in cases if case.game in games]
    listed = [case for case in cases if case.game not in games
              and any(part in case.name for part in arguments.only)]
    program = arguments.program.resolve()
    failed = False
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for variant in ["original", *arguments.variants]:
            results = list(pool.map(lambda case: score(program, case, variant), listed))
            for result in results:
                print(f"{result.verdict:8}{result.case.name}: {result.note}")
                # A variant may have lost what showed its water, but land is still land.
                failed |= result.verdict not in (
                    ["right"] if variant == "original" else ["right", "MISSED"])
            print(f"{variant}: {summary(results)}")
            if arguments.held_out:
                unseen = list(pool.map(lambda case: score(program, case, variant), held_out))
                print(f"{variant}, held out: {summary(unseen)}")
                print(f"{variant}, all: {summary(results + unseen)}")
            print(*draw_sheets(results, arguments.sheets, variant), "", sep="\n", flush=True)
    return 1 if arguments.require and failed else 0


sys.exit(main())
