"""Holds what tarn finds in a map against the map's labels."""

from dataclasses import dataclass, field

from cases import Case, Points, Tarn
from PIL import Image, ImageDraw

THUMBNAIL = (480, 360)


@dataclass(frozen=True)
class Result:
    case: Case
    error: str = ""
    flooded: Points = field(default_factory=list)
    missed: Points = field(default_factory=list)
    missed_falls: Points = field(default_factory=list)
    view: str = ""
    share: float = 0
    picture: Image.Image | None = None

    @property
    def verdict(self) -> str:
        if self.error:
            return "error"
        if self.flooded or (self.share and not self.case.wet and not self.case.fall):
            return "FLOODED"
        return "MISSED" if self.missed else "right"

    @property
    def note(self) -> str:
        faults = {"flooded": self.flooded, "missed": self.missed, "no fall": self.missed_falls}
        return self.error[:200] or "; ".join([
            f"{self.share:.1%} is water",
            *(f"{name} at " + " ".join(f"{x},{y}" for x, y in points)
              for name, points in faults.items() if points),
            *([f"the view is not {self.case.view}"] if self.view != self.case.view else [])])


def draw_thumbnail(art: Image.Image, mask: Image.Image, falls: list[list[int]],
                   case: Case) -> Image.Image:
    scale = min(THUMBNAIL[0] / art.width, THUMBNAIL[1] / art.height)
    size = (max(1, round(art.width * scale)), max(1, round(art.height * scale)))
    picture = Image.new("RGBA", size, "gray")
    picture.alpha_composite(art.resize(size, Image.Resampling.BOX))
    picture.paste("magenta", mask=mask.resize(size, Image.Resampling.BOX).point(
        [level * 3 // 5 for level in range(256)]))
    draw = ImageDraw.Draw(picture)
    for x, y, width, height in falls:
        draw.rectangle((x * scale, y * scale, (x + width) * scale, (y + height) * scale),
                       outline="yellow")
    for colour, points in (("cyan", case.wet), ("red", case.dry), ("yellow", case.fall)):
        for x, y in points:
            draw.ellipse((x * scale - 3, y * scale - 3, x * scale + 3, y * scale + 3), colour,
                         "black")
    return picture


def judge(tarn: Tarn, case: Case) -> Result:
    report = tarn.inspect(case)
    falls = [fall for body in report["water"] for fall in body.get("falls", [])]
    mask = tarn.render(case, "output.show=mask").convert("L")
    if not all(0 <= x < mask.width and 0 <= y < mask.height
               for x, y in case.wet + case.dry + case.fall):
        return Result(case, error=f"a label lies outside the map's {mask.width}x{mask.height}")
    return Result(
        case,
        flooded=[point for point in case.dry if mask.getpixel(point)],
        missed=[point for point in case.wet if not mask.getpixel(point)],
        missed_falls=[(x, y) for x, y in case.fall
                      if not any(0 <= x - left < width and 0 <= y - top < height
                                 for left, top, width, height in falls)],
        view=report.get("view", "top"),
        share=1 - mask.histogram()[0] / (mask.width * mask.height),
        picture=draw_thumbnail(tarn.render(case, "water=false"), mask, falls, case))


def summary(results: list[Result]) -> str:
    loaded = [result for result in results if not result.error]
    verdicts = [result.verdict for result in loaded]
    views = sum(result.view == result.case.view for result in loaded)
    falls = sum(len(result.case.fall) for result in loaded)
    found = falls - sum(len(result.missed_falls) for result in loaded)
    return (f"{verdicts.count('right')} of {len(loaded)} right, {verdicts.count('FLOODED')} "
            f"flooded, {views} views right, {found} of {falls} fall points found, "
            f"{len(results) - len(loaded)} not scored")
