"""Loads a service of its own while killing and stopping its workers. See docs/development.md."""

import argparse
import contextlib
import http.client
import random
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from cases import Case, attempt, make_cases
from target import PATIENCE_SECONDS, StressError, Target

CLIENTS = 32
WARMING_REQUESTS = 640
MOST_SECONDS = 900
MOST_GROWTH = 0.1


@dataclass
class Load:
    port: int
    cases: list[Case]
    dice: random.Random
    give_up: float
    outcomes: list[tuple[str, float]] = field(default_factory=list)

    def client(self, count: int, seed: float) -> None:
        dice = random.Random(seed)
        with contextlib.closing(http.client.HTTPConnection(
                "127.0.0.1", self.port, timeout=PATIENCE_SECONDS)) as connection:
            for _ in range(count):
                start = time.monotonic()
                outcome = (attempt(connection, dice.choice(self.cases), dice)
                           if start < self.give_up else "FAULT: the run is out of time")
                self.outcomes.append((outcome, time.monotonic() - start))
                if outcome.startswith("503"):
                    time.sleep(0.5)

    def run(self, count: int) -> None:
        shares = [len(range(client, count, CLIENTS)) for client in range(CLIENTS)]
        with ThreadPoolExecutor(CLIENTS) as clients:
            list(clients.map(self.client, shares, [self.dice.random() for _ in shares]))


def harass(target: Target, dice: random.Random, done: threading.Event) -> Counter[str]:
    blows: Counter[str] = Counter()
    pause = 0.05
    while not done.wait(pause):
        blow = signal.SIGSTOP if blows.total() % 2 else signal.SIGKILL
        workers = target.workers()
        if workers and target.strike(dice.choice(workers), blow):
            blows[blow.name] += 1
        pause = dice.uniform(0.5, 3) if blows.total() > 1 else 0.1
    return blows


def stress(target: Target, cases: list[Case], dice: random.Random, count: int) -> list[str]:
    """Prints the figures and returns the faults."""
    load = Load(target.settle(), cases, dice, time.monotonic() + MOST_SECONDS)
    load.run(WARMING_REQUESTS)
    warm = target.level()

    start, done = time.monotonic(), threading.Event()
    with ThreadPoolExecutor(1) as background:
        blows = background.submit(harass, target, random.Random(dice.random()), done)
        try:
            load.run(count - count // 4)
        finally:
            done.set()
    load.run(count // 4)  # undisturbed, since a restart would hide a worker's leak
    seconds = time.monotonic() - start
    end = target.level()

    measured = load.outcomes[WARMING_REQUESTS:]
    tally = Counter(outcome for outcome, _ in measured)
    times = sorted(taken for _, taken in measured)
    print(f"{count} requests from {CLIENTS} clients in {seconds:.1f} s; {dict(blows.result())}")
    for outcome, number in tally.most_common():
        print(f"{number:8} {outcome}")
    print(f"median {times[count // 2] * 1000:.0f} ms, slowest {times[-1] * 1000:.0f} ms")
    print(f"memory {warm.mebibytes:.1f} -> {end.mebibytes:.1f} MiB, "
          f"open files {warm.files} -> {end.files}")
    checks = {
        "FAULT: memory grew": end.mebibytes > warm.mebibytes * (1 + MOST_GROWTH),
        "FAULT: open files grew": end.files > warm.files * (1 + MOST_GROWTH),
        "FAULT: no worker was struck": not blows.result(),
        "FAULT: more requests than workers died": tally["500 worker_died"] > blows.result().total(),
        "FAULT: under half the requests were rendered": tally["right bytes"] < count / 2,
    }
    return (sorted({outcome for outcome, _ in load.outcomes if outcome.startswith("FAULT")})
            + [fault for fault, failed in checks.items() if failed])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, required=True)
    parser.add_argument("--requests", type=int, default=20000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    dice = random.Random(options.seed)
    with tempfile.TemporaryDirectory() as folder:
        cases = make_cases(options.program, dice)
        target = Target(options.program, Path(folder) / "log")
        try:
            faults = stress(target, cases, dice, options.requests)
        except StressError as error:
            faults = [str(error)]
        finally:
            status = target.stop()
    if status != 0:
        faults.append(f"FAULT: the service ended with status {status}")
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
