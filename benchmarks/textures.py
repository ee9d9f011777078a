"""The texture cache over a set far larger than its budget, beside loading all of the set up front.

It generates 2048² colour, normal and specular maps, puts each set on a wall along a straight flight, and
flies that in real time. Each way runs in a process of its own.
In software, resident memory includes the GPU's.
"""

import argparse
import math
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from terrain_demo.assets.textures.folders import build_folders
from terrain_demo.base.geometry import Pose
from terrain_demo.base.memory import tune_malloc
from terrain_demo.bench.results import peak_rss_mb
from terrain_demo.engine import Engine
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world

SIDE, MATERIALS, GAP, SPEED = 2048, 58, 40.0, 40.0  # pixels; metres between walls; metres a second
SET_MB = MATERIALS * SIDE**2 * (4 + 4 + 1) / 2**20  # as the GPU holds it, without mip levels
WALL = (
    "v -8 0 0\nv 8 0 0\nv 8 16 0\nv -8 16 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl m{}\nf 1/1 2/2 3/3 4/4\n"
)


def generate(folder: Path) -> None:
    (sources := folder / "textures" / "LOD1").mkdir(parents=True, exist_ok=True)
    materials, props = ["materials:"], ["props:"]
    for number in range(MATERIALS):
        luck = np.random.default_rng(number)
        middles = {"": luck.uniform(70, 190, 3), "_normal": (128, 128, 240), "_specular": (80,) * 3}
        for ending, middle in middles.items():
            if not (file := sources / f"m{number}{ending}.jpg").exists():
                noise = Image.fromarray(np.uint8(luck.normal(middle, 25, (512, 512, 3)).clip(0, 255)))
                noise.convert("L" if "spec" in ending else "RGB").resize((SIDE, SIDE)).save(file, quality=88)
        name = f"m{number}"
        materials.append(
            f"  {name}: {{colour: {name}.jpg, normal: {name}_normal.jpg, specular: {name}_specular.jpg}}"
        )
        (folder / f"{name}.obj").write_text(WALL.format(number))
        props.append(
            f"- {{model: {name}.obj, at: [{100 + (-1) ** number * 10}, {100 + GAP * number}], height: 0}}"
        )
    (folder / "materials.yaml").write_text("\n".join(materials))
    np.save(folder / "flat.npy", np.zeros((260, 21)))
    world = ["map: {file: flat.npy, trees: no}", "materials: materials.yaml", *props]
    (folder / "world.yaml").write_text("\n".join(world))
    started = time.perf_counter()
    made = build_folders(folder / "textures").made
    print(
        f"{SET_MB:,.0f} MB in the set; {made} maps scaled in {time.perf_counter() - started:.0f} s\n",
        flush=True,
    )


def fly(folder: Path, up_front: bool) -> str:
    tune_malloc()  # as the command line does
    settings = Settings(texture_budget_mb=1e5, texture_timeout=1e6) if up_front else Settings()
    started = time.perf_counter()
    with closing(
        Engine(offscreen_context(), open_world(folder / "world.yaml", settings), settings)
    ) as engine:
        cache, store, uploads = engine.textures, engine.loaded.resources.store, []
        if up_front:
            cache.settle(dict.fromkeys(cache.entries, math.inf))
        at_start = sum(
            each.bytes_at[entry.level] for each, entry in cache.entries.items() if each.size[0] == SIDE
        )
        engine.draw_live(Pose((100, 20, 8)), settings.size)
        engine.finish()
        first_frame, upload = time.perf_counter() - started, store.upload
        while not engine.draw_live(Pose((100, 20, 8)), settings.size, timeout=1).full_detail:
            pass  # the ground is not what is measured

        def timed_upload(*arguments):
            begun = time.perf_counter()
            upload(*arguments)
            uploads.append(time.perf_counter() - begun)

        store.upload, rows, started = timed_upload, [], time.perf_counter()
        while (north := 20 + SPEED * ((begun := time.perf_counter()) - started)) < 60 + GAP * MATERIALS:
            report = engine.draw_live(Pose((100, north, 8)), settings.size)
            engine.finish()
            rows.append(
                (time.perf_counter() - begun, report.stages["textures"], report.texture_loads, cache.bytes)
            )
    frame_ms, work_ms = 1000 * np.array(rows)[:, :2].T
    loads, held = np.array(rows)[:, 2:].T
    return (
        f"| {'All up front' if up_front else 'The cache'} | {first_frame:.1f} s "
        f"| {at_start / 2**20:,.1f} MB, {at_start / 2**20 / SET_MB:.2%} | {held.max() / 2**20:,.0f} MB "
        f"| {peak_rss_mb():,.0f} MB | {loads.mean():.2f}, {loads.max():.0f} "
        f"| {np.median(frame_ms):.0f}, {np.percentile(frame_ms, 99):.0f} ms "
        f"| {work_ms[loads != 1].max():.1f} ms | {work_ms[loads == 1].max(initial=0):.1f} ms "
        f"| {1000 * max(uploads, default=0):.1f} ms "
        f"| {np.count_nonzero(work_ms[loads != 1] > 4)} of {len(rows)} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the generated set, which takes 250 MB and is reused")
    folder = parser.parse_args().folder
    process = partial(ProcessPoolExecutor, 1, multiprocessing.get_context("spawn"))
    with process() as other:  # a child's peak memory starts from its parent's
        other.submit(generate, folder).result()
    print(
        "| | First frame | The set at start | All textures at peak | Resident | Loads a frame: mean, most "
        "| Frame: median, 99% | Longest texture work: no upload or several | One upload | Longest upload "
        "| Frames over the bound |\n" + "|---" * 11 + "|"
    )
    for up_front in (False, True):
        with process() as other:
            print(other.submit(fly, folder, up_front).result(), flush=True)


if __name__ == "__main__":
    main()
