"""Runs the programs that judge tarn, which may live in a file system of their own."""

import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path


class CheckError(Exception):
    """A case could not be compared, which fails it."""


def run(command: list[str], environment: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=environment,
                          text=True, errors="replace")
    if done.returncode:
        raise CheckError(f"{Path(command[0]).name}: {done.stderr.strip()}")
    return done.stdout


@dataclass(frozen=True)
class Outside:
    commands: dict[str, str]  # by the name of a setting, the shell words that start a program
    root: Path  # the folder that those programs see as /
    folder: Path  # for temporary files; within `root`

    def lacks(self, *names: str) -> str | None:
        """Why a check that needs these programs is skipped."""
        missing = [name for name in names if name not in self.commands]
        return f"no {' or '.join(missing)} is set" if missing else None

    def copy_in(self, source: Path) -> Path:
        """A copy of a folder that the programs can see, with files that may be changed."""
        return Path(shutil.copytree(source, self.folder / "copies" / source.name,
                                    copy_function=shutil.copyfile, dirs_exist_ok=True))

    def inside(self, path: Path) -> str:
        return str("/" / path.relative_to(self.root))

    def run(self, name: str, *arguments: str | Path,
            variables: dict[str, str] | None = None) -> str:
        """What it prints. It has no display, and none of the user's settings."""
        words = [self.inside(word) if isinstance(word, Path) else word for word in arguments]
        homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"),
                              self.inside(self.folder))
        return run([*shlex.split(self.commands[name]), *words],
                   {**os.environ, "QT_QPA_PLATFORM": "offscreen", **homes, **(variables or {})})


@contextmanager
def outside_programs(commands: dict[str, str], root: Path | None) -> Iterator[Outside]:
    """A link gives the temporary folder the same path for programs that do not run in `root`."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(
            tempfile.TemporaryDirectory(prefix="tarn-conformance-", dir=root and root / "tmp")))
        outside = Outside(commands, root or Path("/"), folder)
        if (link := Path(outside.inside(folder))) != folder:
            link.symlink_to(folder)
            stack.callback(link.unlink)
        yield outside
