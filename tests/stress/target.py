"""The service under stress: started here, on loopback, and watched through /proc."""

import contextlib
import os
import re
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

WORKERS = 2
DEADLINE_SECONDS = 30
PATIENCE_SECONDS = 60


class StressError(Exception):
    pass


@dataclass
class Level:
    mebibytes: float
    files: int


def parent_of(process: int) -> int:
    return int(Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[1])


def level_of(process: int) -> Level:
    status = Path(f"/proc/{process}/status").read_text()
    kibibytes = sum(map(int, re.findall(r"Rss(?:Anon|Shmem):\s*(\d+)", status)))
    files = list(Path(f"/proc/{process}/fd").iterdir())
    return Level(kibibytes / 1024, len(files))


class Target:
    def __init__(self, program: Path, log: Path) -> None:
        self.log = log
        command = [str(program), "serve", "--listen", "127.0.0.1:0", "--device", "cpu",
                   "--workers", str(WORKERS), "--queue", "28", "--timeout", str(DEADLINE_SECONDS)]
        environment = {k: v for k, v in os.environ.items() if not k.startswith("TARN_")}
        with log.open("wb") as stream:
            self.process = subprocess.Popen(command, stderr=stream, env=environment)

    def said(self, pattern: str) -> list[str]:
        return re.findall(pattern, self.log.read_text(errors="replace"))

    def workers(self) -> list[int]:
        """Its children, ready or not."""
        found = []
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if parent_of(int(entry.name)) == self.process.pid:
                    found.append(int(entry.name))
        return found

    def settle(self) -> int:
        """Waits until the regular workers, and no spare, are up. Returns the port."""
        give_up = time.monotonic() + PATIENCE_SECONDS
        while self.process.poll() is None and time.monotonic() < give_up:
            workers = set(self.workers())
            ready = set(map(int, self.said(r"worker (\d+) is ready")))
            if len(workers) == WORKERS and workers <= ready:
                return int(self.said(r"listening on http://127\.0\.0\.1:(\d+)")[0])
            time.sleep(0.1)
        raise StressError(f"The workers did not settle:\n{self.log.read_text()[-2000:]}")

    def strike(self, worker: int, blow: signal.Signals) -> bool:
        """A pidfd keeps the signal from any process that has since been given the id."""
        with contextlib.suppress(ProcessLookupError, FileNotFoundError):
            handle = os.pidfd_open(worker)
            try:
                if parent_of(worker) == self.process.pid:
                    signal.pidfd_send_signal(handle, blow)
                    return True
            finally:
                os.close(handle)
        return False

    def level(self) -> Level:
        """Of the front and its workers together, at rest."""
        self.settle()
        time.sleep(2)  # a worker gives memory back after a second with no work
        levels = [level_of(process) for process in [self.process.pid, *self.workers()]]
        return Level(sum(each.mebibytes for each in levels), sum(each.files for each in levels))

    def stop(self) -> int:
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()
