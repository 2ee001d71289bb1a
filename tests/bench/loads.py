"""Jobs that ask for much: many pixels, sprites, layers or clients."""

import json
import math
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench import FPS, FRAMES, Bench, Run, request
from service import BenchError

REQUESTS_A_CLIENT = 4


def own_scene(bench: Bench, scene: dict[str, object], files: dict[str, bytes] | None = None) -> Run:
    return lambda: len(bench.service.render(
        {"scene": json.dumps(scene | {"seed": next(bench.seeds)}).encode()} | (files or {})))


def many_sprites(bench: Bench, count: int) -> Run:
    width, height = bench.size
    side = math.ceil(math.sqrt(count))
    sprites = [{"image": "tarn:duck", "x": i % side * width // side,
                "y": (i // side + 1) * height // side} for i in range(count)]
    return request(bench, sprites=sprites)


def ponds(bench: Bench) -> Run:
    return own_scene(bench, {"tilemap": {"rows": ["~." * 32, ".." * 32] * 32, "tile_size": 16},
                             "output": {"frames": FRAMES, "fps": FPS}})


def toon_ponds(bench: Bench) -> Run:
    """32 by 32 ponds of 52x26 pixels: two thirds of the picture."""
    ponds = [{"rect": [x * 60 + 4, y * 33 + 16, 52, 26]} for y in range(32) for x in range(32)]
    return own_scene(bench, {"tilemap": {"rows": ["." * 80] * 45, "tile_size": 24},
                             "water": {"style": "toon", "where": ponds},
                             "output": {"frames": FRAMES, "fps": FPS}})


def full_hd(bench: Bench) -> Run:
    """As much of the map's middle as has the shape of the screen."""
    width, height = bench.size
    unit = min(width // 16, height // 9)
    region = [(width - 16 * unit) // 2, (height - 9 * unit) // 2, 16 * unit, 9 * unit]
    return request(bench, output={"region": region, "scale": 120 / unit, "smooth": True})


def layers(bench: Bench, count: int) -> Run:
    """The tiles are cut from a still of the map."""
    tiles = [[[1 + (x + y + layer) % 9 for x in range(45)] for y in range(31)]
             for layer in range(count)]
    scene: dict[str, object] = {
        "tilemap": {"tileset": "tiles.png", "tile_size": 16, "layers": tiles},
        "water": {"where": {"rect": [100, 100, 400, 240]}}, "output": {"format": "png"}}
    return own_scene(bench, scene, {"tiles.png": bench.render(output={"format": "png"})})


def processor_ticks() -> tuple[int, int]:
    """The busy ones and all of them, for the whole machine."""
    ticks = [int(word) for word in Path("/proc/stat").read_text().split()[1:8]]
    return sum(ticks) - ticks[3] - ticks[4], sum(ticks)


def clients(bench: Bench, count: int) -> Run:
    waits: list[float] = []
    rates: list[float] = []
    shares: list[float] = []

    def client(_: int) -> int:
        for _ in range(REQUESTS_A_CLIENT):
            start = time.perf_counter()
            size = len(bench.render())
            waits.append(time.perf_counter() - start)
        return size

    def run() -> int:
        start, (busy, total) = time.perf_counter(), processor_ticks()
        with ThreadPoolExecutor(count) as pool:
            size = max(pool.map(client, range(count)))
        rates.append(count * REQUESTS_A_CLIENT * FRAMES / (time.perf_counter() - start))
        busy_after, total_after = processor_ticks()
        shares.append((busy_after - busy) / max(total_after - total, 1))
        slowest = statistics.quantiles(waits, n=100)[98] / statistics.median(waits)
        bench.notes[f"{count} clients"] = (
            f"{statistics.median(rates):.0f} frames a second, cores "
            f"{statistics.median(shares):.0%} busy, p99 {slowest:.2f} times the median")
        return size

    run()  # the workers' first requests do not count
    del waits[:], rates[:], shares[:]
    return run


# A child's peak starts at its parent's, and this process holds frames. So a small one starts tarn.
PRINT_PEAK = ("import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
              "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)")


def sea(bench: Bench) -> Run:
    scene, output = bench.folder / "sea.json", bench.folder / "sea.png"
    scene.write_text(json.dumps({"tilemap": {"rows": ["~" * 50] * 50, "tile_size": 128},
                                 "output": {"frames": 6}}))

    def run() -> int:
        done = subprocess.run([sys.executable, "-c", PRINT_PEAK, bench.program, "render", scene,
                               "-o", output, "--device", bench.device], capture_output=True)
        if done.returncode:
            raise BenchError(f"tarn could not render the sea: {done.stderr.decode()}")
        size = output.stat().st_size
        bench.notes["memory"] = (f"{int(done.stdout) / 1e6:.0f} MB at the peak; the goal of 700 "
                                 f"and the output is {700 + size / 1e6:.0f}")
        return size

    return run
