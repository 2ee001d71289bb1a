"""Prints an animation's frames as RGBA; on standard error, its size, length and least delay."""

import sys

from PIL import Image, ImageSequence

animation = Image.open(sys.argv[1])
delays: list[int] = []
for frame in ImageSequence.Iterator(animation):
    sys.stdout.buffer.write(frame.convert("RGBA").tobytes())
    delays.append(frame.info.get("duration", 0))
print(*animation.size, sum(delays), min(delays), file=sys.stderr)
