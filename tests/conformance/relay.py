"""Lets an outside program start tarn, which cannot run in that program's file system."""

import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from outside import Outside

# Hands its arguments and streams over in a folder of named pipes.
SCRIPT = """#!/bin/sh
here=$(dirname "$0")
call=$(mktemp -d "$here/call-XXXXXX")
printf '%s\\0' "$PWD" "$@" >"$call/words"
mkfifo "$call/in" "$call/out" "$call/err" "$call/status"
echo "${call##*/}" >"$here/calls"
exec 3<&0
cat <&3 >"$call/in" &
cat "$call/out" & out=$!
cat "$call/err" >&2 & err=$!
wait $out $err
exit "$(cat "$call/status")"
"""


@contextmanager
def relayed(program: Path, outside: Outside) -> Iterator[Path]:
    """A folder for PATH, with a `tarn` in it. What still runs at the end is stopped."""
    folder = outside.folder / "bin"
    folder.mkdir()
    (folder / "tarn").write_text(SCRIPT)
    (folder / "tarn").chmod(0o755)
    subprocess.run(["mkfifo", folder / "calls"], check=True)
    children: list[subprocess.Popen[bytes]] = []

    def answer(call: Path) -> None:
        working, *words = (call / "words").read_text().split("\0")[:-1]
        with open(call / "in") as source, open(call / "out", "w") as out, \
                open(call / "err", "w") as err:
            child = subprocess.Popen([program, *words], stdin=source, stdout=out, stderr=err,
                                     cwd=working)
        children.append(child)
        (call / "status").write_text(str(child.wait()))

    def listen() -> None:
        while names := (folder / "calls").read_text().split():
            for name in names:
                threading.Thread(target=answer, args=[folder / name], daemon=True).start()

    listener = threading.Thread(target=listen)
    listener.start()
    try:
        yield folder
    finally:
        (folder / "calls").write_text("")
        listener.join()
        for child in children:
            child.terminate()
            child.wait()
