"""Time the making of tiles, in milliseconds of CPU: `python -m benchmarks.tiles`.

The tiles are one of each level at places under the shipped paths. A real flight asks for more of the fine
ones, which are cheaper. No GL is needed.
"""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from terrain_demo.base.folders import SHIPPED
from terrain_demo.camera.path_file import read_path
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import Edit, EditIndex, Edits
from terrain_demo.terrain.heightfield import Land, TileKey, height_at
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.terrain.procedural.endless import EndlessLand
from terrain_demo.terrain.procedural.marked_map import MarkedMap
from terrain_demo.terrain.procedural.plan import Marker, Plan
from terrain_demo.terrain.tiles import TileOptions, make_tile
from terrain_demo.world.world import BUILT_IN
from terrain_demo.world.world_file import read_world_file

OPTIONS = TileOptions()
LEVELS = range(-2, 6)
KINDS = ("mountain", "hills", "plateau", "crater", "lake", "forest", "fields", "river", "road", "canyon")


def milliseconds(work: Callable[..., Any], *arguments: Any) -> float:
    start = time.thread_time()
    work(*arguments)
    return 1000 * (time.thread_time() - start)


def keys_under(land: Land, places: Any) -> list[TileKey]:
    """Return the tile of each level at each place (x, y)."""
    return [
        TileKey(level, *(int(each // (land.cell[0] * TileKey(level, 0, 0).span)) for each in place))
        for place in places
        for level in LEVELS
    ]


def report(name: str, land: Land, places: Any, edits: Edits = ()) -> None:
    """Print the mean and worst time of a tile, each being given the edits that reach it."""
    index, times = EditIndex(edits), []
    keys = keys_under(land, places)
    for key in [keys[0], *keys]:  # the first call may load kernels
        low = np.multiply(key.origin, land.cell)
        near = index.within(low, low + np.multiply(key.span, land.cell))
        times.append(milliseconds(make_tile, land, OPTIONS, key, near))
    print(f"{name:32}{np.mean(times[1:]):8.1f} ms a tile, worst {max(times[1:]):.1f}")


def scattered(kinds: tuple[str, ...], rng: np.random.Generator) -> Plan:
    """Return a plan of 500 markers within 4 km of the origin."""
    markers = []
    for kind in np.resize(kinds, 500).tolist():
        is_line = kind in ("river", "road", "canyon")
        places = rng.uniform(-4000, 4000, 2) + rng.uniform(-900, 900, (4 if is_line else 1, 2)).cumsum(axis=0)
        radius = {"road": 3.0, "river": 15.0}.get(kind, 200.0)
        markers.append(Marker(kind, tuple(map(tuple, places.tolist())), radius, 60.0, 10.0))
    return Plan(seed=1, markers=tuple(markers))


def main() -> None:
    rng = np.random.default_rng(0)
    plan = read_world_file(BUILT_IN, []).plan
    land = EndlessLand(plan)
    paths = [read_path(file) for file in sorted((SHIPPED / "paths").glob("*.pth"))]
    places = [path.sample(part * path.duration)[:2] for path in paths for part in (0.1, 0.35, 0.6, 0.85)]
    report("built-in world", land, places)

    steps = np.arange(1025) * 4
    heightmap = Heightmap(land.heights(steps, steps[:, None]), (8.0, 8.0))
    on_map = rng.uniform(0, 8000, (4, 2))
    report("heightmap", heightmap, on_map)
    marked = MarkedMap(heightmap, plan, plan.climate, with_water=True, has_trees=True)
    report("heightmap with markers", marked, on_map)

    central = [(100.0, 100.0), (-900.0, -1500.0)]
    for count, radius in ((1000, 800.0), (10_000, 8.0)):
        edits = tuple(
            Edit("crater", x, y, radius, 3.0) for x, y in rng.uniform(-3000, 3000, (count, 2)).tolist()
        )
        report(f"{count:,} craters of {radius:.0f} m", land, central, edits)
        one_more = milliseconds(height_at, EditedLand(land, edits), 5.0, 5.0)
        print(f"{'  the first height after an edit':32}{one_more:8.1f} ms")
    for name, kinds in (("500 roads", ("road",)), ("500 mixed markers", KINDS)):
        crowded = scattered(kinds, rng)
        report(name, EndlessLand(crowded), central)
        print(f"{'  laying them out':32}{milliseconds(EndlessLand, crowded):8.1f} ms")

    for name, base in (("built-in world", land), ("heightmap", heightmap), ("marked map", marked)):
        flown = EditedLand(base)
        times = [1000 * milliseconds(height_at, flown, 1.1 * step, 2.9 * step) for step in range(2500)]
        median, p99 = np.percentile(times, (50, 99))
        print(f"{'one height, ' + name:32}{median:8.1f} µs, mean {np.mean(times):.0f}, p99 {p99:.0f}")


if __name__ == "__main__":
    main()
