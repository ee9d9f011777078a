"""Our terrain beside Panda3D's ShaderTerrainMesh: untextured, same heights and views, equal pixel error.

Each engine's detail setting is searched until its measured error is next to a target: ours just under,
and Panda's just over. Panda is tried at each chunk size, and its fastest is reported. Each engine is
scored against its own way of cutting a cell in two. Both are timed in turn, with the camera moving and all
CPU work counted, our workers' included.
"""

import argparse
import math
import multiprocessing
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from terrain_demo.base.geometry import Floats, Floats32, Pose, View
from terrain_demo.bench.pixel_error import drawn_points, pixel_errors
from terrain_demo.engine import Engine
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.terrain.dem.elevation import read_elevation
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.world.world import World

SIZE, FOV, FAR = (1280, 720), 60.0, 50_000.0
TARGETS = (1.5, 0.7)  # pixels, at the 99.9th percentile
CHUNK_SIZES = (8, 16, 32, 64)
FRAMES, ROUNDS = 4, 3  # for each view
# East and north as parts of the map, metres above the ground, heading and pitch.
VIEWS = [
    (0.1, 0.1, 300, 45, -10),
    (0.9, 0.15, 150, 315, -5),
    (0.5, 0.5, 100, 120, -5),
    (0.5, 0.95, 1200, 180, -20),
    (0.2, 0.7, 600, 100, -15),
    (0.8, 0.8, 2500, 225, -35),
]


@cache
def lands(samples: Path) -> dict[str, tuple[Floats32, float]]:
    white = read_elevation(samples / "N44W072.hgt").heights[-1025:, -1025:]
    synthetic = read_elevation(samples / "panda_heightfield.png", height_range=1500).heights
    return {
        "N44W072.hgt": (np.ascontiguousarray(white), 30.0),
        "panda_heightfield.png": (np.pad(synthetic, ((1, 0), (0, 1)), mode="edge"), 10.0),
    }


def views_of(land: Heightmap) -> list[View]:
    views = []
    for east, north, above, heading, pitch in VIEWS:
        x, y = east * 1024 * land.cell[0], north * 1024 * land.cell[1]
        views.append(View(Pose((x, y, float(height_at(land, x, y)) + above), heading, pitch), SIZE, FOV, FAR))
    return views


def measured_error(
    depth_of: Callable[[View], Floats32], views: list[View], ground: Callable[..., Floats], cell: float
) -> Floats:
    """The 99.9th and 99th percentiles of each view, averaged. Panda has no true heights in the last cells."""
    worst = []
    for view in views:
        points = drawn_points(depth_of(view), view)[::3]
        points = points[(points[:, :2] < 1023 * cell).all(axis=1)]
        worst.append(np.percentile(pixel_errors(points, view, ground), (99.9, 99)))
    return np.mean(worst, axis=0)


def around(
    target: float, error_at: Callable[[float], Floats], fine: float, coarse: float
) -> tuple[float, float]:
    """Two settings, 3% apart, whose errors are under and over the target."""
    while coarse > 1.03 * fine:
        middle = math.sqrt(fine * coarse)
        fine, coarse = (fine, middle) if error_at(middle)[0] >= target else (middle, coarse)
    return fine, coarse


def milliseconds(draw: Callable[[View], None], views: list[View]) -> float:
    """The camera flies a metre a frame."""
    total = 0.0
    for view in views:
        draw(view)
        started = time.perf_counter()
        for step in range(1, FRAMES + 1):
            pose = replace(view.pose, position=tuple(view.eye + step * view.axes[2]))
            draw(replace(view, pose=pose))
        total += time.perf_counter() - started
    return 1000 * total / (FRAMES * len(views))


class Ours:
    def __init__(self, engine: Engine, settings: Settings, views: list[View]) -> None:
        self._engine, self._settings, self._views = engine, settings, views

    def error(self, lod_error: float) -> Floats:
        self._settings.lod_error, land = lod_error, self._engine.land
        return measured_error(self.depth, self._views, partial(height_at, land), land.cell[0])

    def draw(self, view: View) -> None:
        self._report = self._engine.draw_settled(view.pose, SIZE)
        self._engine.finish()

    def depth(self, view: View) -> Floats32:
        self.draw(view)
        return self._engine.depth(self._report)

    def triangles(self, view: View) -> int:
        self.draw(view)
        return self._report.draw_list.triangles


class Rival:
    """Lives in the other process."""

    def __init__(self, heights: Floats32, cell: float) -> None:
        from benchmarks.panda_terrain import PandaTerrain

        self._panda = PandaTerrain(heights, cell, SIZE)
        self._south_first, self._cell = heights[::-1].astype(np.float64), cell
        self._views = views_of(Heightmap(heights, (cell, cell)))

    def ground(self, x: Floats, y: Floats) -> Floats:
        (column, u), (row, v) = (np.divmod(np.clip(each / self._cell, 0, 1023), 1) for each in (x, y))
        sw, se, nw, ne = (
            self._south_first[row.astype(int) + j, column.astype(int) + i] for j in (0, 1) for i in (0, 1)
        )
        return np.where(
            u + v < 1, sw + (se - sw) * u + (nw - sw) * v, ne + (nw - ne) * (1 - u) + (se - ne) * (1 - v)
        )

    def match(self, chunk: int, target: float) -> tuple[float, Floats, float]:
        """The triangle width whose error is just over the target, that error, and its triangles."""
        _, coarse = around(target, partial(self._error, chunk), 2.0, 12.0)
        found = self._error(chunk, coarse)
        return coarse, found, statistics.mean(map(self._panda.triangles, self._views))

    def time(self, chunk: int, width: float, lit: bool) -> float:
        self._panda.configure(chunk, width, lit)
        return milliseconds(self._panda.draw, self._views)

    def _error(self, chunk: int, width: float) -> Floats:
        self._panda.configure(chunk, width, lit=False)
        return measured_error(self._panda.depth, self._views, self.ground, self._cell)


@cache
def _rival(samples: Path, name: str) -> Rival:
    return Rival(*lands(samples)[name])


def _call_rival(samples: Path, name: str, method: str, *arguments: Any) -> Any:
    return getattr(_rival(samples, name), method)(*arguments)


def compare(samples: Path, name: str, target: float, process: ProcessPoolExecutor) -> None:
    def rival(*call: Any) -> Any:
        return process.submit(_call_rival, samples, name, *call).result()

    def side(milliseconds: float, triangles: float, errors: Floats) -> str:
        return f"{milliseconds:.1f} ms, {triangles / 1000:.0f}k, {errors[0]:.2f} / {errors[1]:.2f} px"

    heights, cell = lands(samples)[name]
    land = Heightmap(heights, (cell, cell))
    views, context = views_of(land), offscreen_context()
    matches: dict[int, tuple[float, Floats, float]] = {}
    for lit in (False, True) if target == TARGETS[0] else (False,):
        settings = Settings(
            v_shading=lit,
            shadows=False,
            quality="low",
            texture_0=False,
            fog=False,
            draw_sky=False,
            draw_stats=False,
            view_distance=FAR,
        )
        with closing(Engine(context, World.of_map(land), settings)) as engine:
            ours = Ours(engine, settings, views)
            lod_error = around(target, ours.error, target, 4 * target)[0]
            error = ours.error(lod_error)
            triangles = statistics.mean(map(ours.triangles, views))
            matches = matches or {chunk: rival("match", chunk, target) for chunk in CHUNK_SIZES}
            rounds = [
                [
                    milliseconds(ours.draw, views),
                    *(rival("time", c, matches[c][0], lit) for c in CHUNK_SIZES),
                ]
                for _ in range(ROUNDS)
            ]
        our_ms, *their_ms = np.median(rounds, axis=0)
        chunk = CHUNK_SIZES[int(np.argmin(their_ms))]
        _, their_error, their_triangles = matches[chunk]
        print(
            f"| {name} | {target} | {'lit' if lit else 'unlit'} | {side(our_ms, triangles, error)} "
            f"| {side(min(their_ms), their_triangles, their_error)} | {chunk} "
            f"| {min(their_ms) / our_ms:.2f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, help="a folder with N44W072.hgt and panda_heightfield.png")
    samples = parser.parse_args().samples
    print("Each has its frame time, triangles, and pixel error at the 99.9th / 99th percentile.\n")
    print("| Land | Error | Shading | Ours | ShaderTerrainMesh | Its chunk | Ratio |\n" + "|---" * 7 + "|")
    process = partial(ProcessPoolExecutor, 1, multiprocessing.get_context("spawn"))
    for name in lands(samples):
        with process() as other:
            for target in TARGETS:
                compare(samples, name, target, other)


if __name__ == "__main__":
    main()
