"""The comparisons that docs/performance.md reports: how many times B is A, in time or size."""

from typing import NamedTuple

from jobs import WATERS


class Ratio(NamedTuple):
    a: str
    b: str
    goal: str
    of_size: bool = False


RATIOS = [
    Ratio("request", "pillow", "20 or more, or 12 if it is mostly water"),
    *(Ratio(name, f"pillow-{name}", "14 or more" if name in ("river", "rain") else "10 or more")
      for name in WATERS),
    Ratio("ffmpeg", "request", "1 or less", of_size=True),
    Ratio("small", "ffmpeg", "10 or more"),
    Ratio("ffmpeg", "small", "1 or less", of_size=True),
    Ratio("cold", "pillow", "5 or more"),
    Ratio("gif", "ffmpeg-gif", "4 or more"),
    Ratio("ffmpeg-gif", "gif", "1.1 or less", of_size=True),
    Ratio("webp", "ffmpeg-webp", "2.5 or more"),
    Ratio("ffmpeg-webp", "webp", "1.1 or less", of_size=True),
    Ratio("webm", "ffmpeg-webm", "1.5 or more"),
    Ratio("still", "tmxrasterizer", "6 or more"),
    Ratio("slider", "still", "2 or more"),
    Ratio("request", "clients", "32 or less, since it is 32 requests"),
    Ratio("request", "pixels-10", "12 or less"),
    Ratio("request", "frames-10", "12 or less"),
    Ratio("sprites-1000", "sprites", "12 or less"),
    Ratio("layers", "layers-10", "12 or less"),
]
