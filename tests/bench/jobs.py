"""The table of jobs. Only the peers need more than the standard library."""

import io
import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import loads
from bench import FPS, FRAMES, Bench, Run, decode_frames, request, run_command, write_files
from folders import write_maps
from ldtk import project_files
from service import BenchError
from tiled_maps import tiled_files

STYLES = Path(__file__).resolve().parents[2] / "shaders" / "styles"
# The waters that are each timed against Pillow, on their own frames.
WATERS: dict[str, dict[str, object]] = {
    **{path.stem: {"style": path.stem} for path in sorted(STYLES.glob("*.json"))},
    "rain": {"rain": True},
}


def plain_water(bench: Bench) -> Run:
    style = json.loads((STYLES / "pixel.json").read_text())
    return request(bench, water=dict.fromkeys(style["effects"], False), sky=False)


def slider(bench: Bench) -> Run:
    """One seed, and a new number each time. A round's first call is a first still."""
    scene = json.loads(bench.scene(output={"format": "png"}))

    def run() -> int:
        sky = {"clouds": 0.3 + next(bench.seeds) % 1000 / 5000}
        files = {"scene": json.dumps(scene | {"sky": sky}).encode()} | bench.subject.files
        return len(bench.service.render(files))

    return run


def tiled_reader(bench: Bench, form: str, side: int) -> Run:
    """Only one tile's worth is drawn, so the time is that of reading."""
    files = tiled_files(form, side)
    scene = {"tilemap": "level.map", "water": False,
             "output": {"format": "png", "region": [0, 0, 16, 16]}}
    return lambda: len(bench.service.render(
        {"scene": json.dumps(scene | {"seed": next(bench.seeds)}).encode()} | files))


def ldtk_project(bench: Bench, levels: int, side: int, **choice: int) -> Run:
    """Draws one pixel, so that reading is what is timed."""
    files = project_files(levels, side)
    tilemap: dict[str, object] = {"file": "map.ldtk"}
    scene = {"tilemap": tilemap | choice, "water": False,
             "output": {"format": "png", "region": [0, 0, 1, 1]}}
    return lambda: len(bench.service.render(
        {"scene": json.dumps(scene | {"seed": next(bench.seeds)}).encode()} | files))


def write_scene(bench: Bench) -> Path:
    folder = bench.folder / "scene"
    write_files(folder, bench.subject.files | {"scene.json": bench.scene()})
    return folder


def command_line(bench: Bench) -> Run:
    folder, output = write_scene(bench), bench.folder / "cold.png"
    command = [str(bench.program), "render", str(folder / "scene.json"), "-o", str(output),
               "--device", bench.device]
    return lambda: run_command([*command, "--set", f"seed={next(bench.seeds)}"], output)


def diff(bench: Bench, identical: bool) -> Run:
    """Another seed changes most of the water in every frame."""
    before, after = bench.folder / "before.png", bench.folder / f"after-{identical}.png"
    before.write_bytes(bench.animation)
    after.write_bytes(bench.animation if identical else bench.render())

    def run() -> int:
        done = subprocess.run([bench.program, "diff", before, after, "--json"], capture_output=True)
        if done.returncode != (0 if identical else 1):
            raise BenchError(f"tarn diff gave the status {done.returncode}: {done.stderr!r}")
        return len(done.stdout)

    return run


def folder_of_maps(bench: Bench, *options: str) -> Run:
    """The first call, which is not timed, fills the output folder."""
    maps, output = bench.folder / "maps", bench.folder / "previews"
    write_maps(maps, 200)
    command = [str(bench.program), "render", str(maps), "-o", str(output),
               "--device", bench.device, *options]
    return lambda: run_command(command, output / "manifest.json")


def pillow(bench: Bench, **changes: object) -> Run:
    first, *rest = decode_frames(bench.render(**changes)) if changes else bench.frames

    def run() -> int:
        output = io.BytesIO()
        first.save(output, "PNG", save_all=True, append_images=rest, duration=1000 / FPS, loop=0)
        return output.getbuffer().nbytes

    return run


def rasterizer(bench: Bench) -> Run:
    folder, output = write_scene(bench), bench.folder / "rasterized.png"
    tilemap = bench.subject.scene["tilemap"]
    if not isinstance(tilemap, str):
        raise BenchError("tmxrasterizer needs a MAP")
    command = ["env", "QT_QPA_PLATFORM=offscreen", "tmxrasterizer", "--no-smoothing",
               str(folder / tilemap), str(output)]
    return lambda: run_command(command, output)


def ffmpeg(bench: Bench, options: str) -> Run:
    """Frames have alpha, without which its APNG cannot leave out unchanged pixels. They are in
    the layout that the encoder takes, but for VP9, whose conversion is part of its job."""
    layout = "rgba" if "png" in options else "bgra"
    raw, output = bench.folder / f"frames.{layout}", bench.folder / "ffmpeg.out"
    if not raw.exists():
        raw.write_bytes(b"".join(frame.convert("RGBA").tobytes("raw", layout.upper())
                                 for frame in bench.frames))
    output.touch()
    width, height = bench.size
    source = f"-v error -y -f rawvideo -pix_fmt {layout} -s {width}x{height} -r {FPS}"
    command = ["ffmpeg", *source.split(), "-i", str(raw), *options.split(), str(output)]
    return lambda: run_command(command, output)


@dataclass(frozen=True)
class Job:
    summary: str
    prepare: Callable[[Bench], Run]  # not timed
    repeats: int = 1  # in each round
    peer: bool = False
    slow: bool = False  # runs only when asked for


BASELINE, FFMPEG_IDLE = "request", "ffmpeg-idle"
JOBS = {
    "request": Job(f"a whole warm request for {FRAMES} frames", request, repeats=5),
    "still": Job("a whole warm request for one frame",
                 partial(request, output={"format": "png"}), repeats=5),
    "slider": Job("the same still again, with one parameter changed", slider, repeats=15),
    **{name: Job(f"the request with {json.dumps(water)}", partial(request, water=water), repeats=3)
       for name, water in WATERS.items()},
    "plain": Job("the request with every effect off", plain_water, repeats=3),
    "sprites": Job("the request with 10,000 sprites", partial(loads.many_sprites, count=10000)),
    "sprites-1000": Job("the same with 1,000", partial(loads.many_sprites, count=1000)),
    "ponds": Job("1,024 separate ponds on a sketch of 1024x1024 pixels", loads.ponds),
    "ponds-hd": Job("1,024 toon ponds at 1920x1080", loads.toon_ponds),
    "full-hd": Job("the request at 1920x1080, with every pixel shaded", loads.full_hd),
    "scale-4": Job("the request at scale 4", partial(request, output={"scale": 4})),
    "pixels-10": Job("the request with ten times the pixels, all shaded",
                     partial(request, output={"scale": 10 ** 0.5})),
    "frames-10": Job("the request with ten times the frames",
                     partial(request, output={"frames": 10 * FRAMES})),
    "layers": Job("a still of a grid with 4 layers", partial(loads.layers, count=4), repeats=3),
    "layers-10": Job("the same with 40", partial(loads.layers, count=40), repeats=3),
    "clients": Job("8 clients at once, with 4 requests each", partial(loads.clients, count=8)),
    "clients-32": Job("32 clients at once, with 4 requests each",
                      partial(loads.clients, count=32), slow=True),
    "memory": Job("tarn render of a sea of 6400x6400 pixels, 6 frames", loads.sea, slow=True),
    **{f"{name}-{size}": Job(f"reading a Tiled map of {side}x{side} pixels in 4 layers, as {form}",
                             partial(tiled_reader, form=form, side=side), repeats=3)
       for name, form in [("tmx", "zlib"), ("tmx-csv", "csv"), ("tmj", "json")]
       for size, side in [("small", 640), ("large", 6400)]},
    "ldtk-small": Job("reading an LDtk project of 1,024 tiles",
                      partial(ldtk_project, levels=1, side=32), repeats=5),
    "ldtk-large": Job("reading the last of 200 levels in an LDtk project of 50 MB",
                      partial(ldtk_project, levels=200, side=64, level=199)),
    "ldtk-search": Job("looking for water in all 200 levels, and finding none",
                       partial(ldtk_project, levels=200, side=64)),
    **{name + suffix: Job(f"the request as {name}, compressed {compression}",
                          partial(request, output={"format": name, "compression": compression}))
       for name in ["gif", "webp", "sheet", "frames"]
       for suffix, compression in [("", "fast"), ("-small", "small")]},
    "webm": Job("the request as WebM", partial(request, output={"format": "webm"})),
    "webp-lossy": Job("the request as WebP of quality 75",
                      partial(request, output={"format": "webp", "quality": 75})),
    "small": Job("the request, compressed small",
                 partial(request, output={"compression": "small"})),
    "cold": Job("tarn render, from start to exit", command_line),
    "diff": Job("tarn diff of two renders with different seeds", partial(diff, identical=False)),
    "diff-same": Job("tarn diff of identical files", partial(diff, identical=True), repeats=3),
    "folder": Job("tarn render of 200 maps of 320x240 pixels, none skipped",
                  lambda bench: folder_of_maps(bench, "--force")),
    "folder-again": Job("the same with nothing changed", folder_of_maps),
    "pillow": Job("Pillow, only encoding the frames as APNG", pillow, peer=True),
    **{f"pillow-{name}": Job(f"the same for the frames of {name}", partial(pillow, water=water),
                             peer=True, slow=True)
       for name, water in WATERS.items()},
    "tmxrasterizer": Job("Tiled's own still of MAP, with no water", rasterizer, repeats=3,
                         peer=True, slow=True),
    FFMPEG_IDLE: Job("ffmpeg starting and reading the frames; its other rows are less this",
                     partial(ffmpeg, options="-f null"), repeats=3, peer=True, slow=True),
    "ffmpeg": Job("ffmpeg, only encoding the frames as APNG",
                  partial(ffmpeg, options="-f apng"), peer=True, slow=True),
    "ffmpeg-gif": Job("ffmpeg, only encoding the frames as GIF, with a palette and no dithering",
                      partial(ffmpeg, options="-lavfi split[a][b];[a]palettegen[p];"
                                              "[b][p]paletteuse=dither=none -f gif"), peer=True),
    "ffmpeg-webp": Job("ffmpeg, only encoding the frames as lossless WebP, at its fastest",
                       partial(ffmpeg, options="-c:v libwebp_anim -lossless 1 -compression_level 0 "
                                               "-quality 0 -f webp"), peer=True),
    "ffmpeg-webm": Job("ffmpeg, only encoding the frames as VP9, in real time on all cores",
                       partial(ffmpeg, options="-c:v libvpx-vp9 -deadline realtime -cpu-used 8 "
                                               "-row-mt 1 -crf 32 -b:v 0 -pix_fmt yuv420p -f webm"),
                       peer=True),
    "ffmpeg-sheet": Job("ffmpeg, only encoding the frames as one PNG, at level 1",
                        partial(ffmpeg, options="-vf tile=7x9 -c:v png -compression_level 1 "
                                                "-f image2pipe"), peer=True, slow=True),
    "ffmpeg-frames": Job("ffmpeg, only encoding each frame as a PNG, at level 1",
                         partial(ffmpeg, options="-c:v png -compression_level 1 -f image2pipe"),
                         peer=True, slow=True),
    "ffmpeg-fast": Job("ffmpeg's APNG at compression level 1",
                       partial(ffmpeg, options="-compression_level 1 -f apng"),
                       peer=True, slow=True),
}
