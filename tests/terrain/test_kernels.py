"""What compiled tile making must keep to: threads, odd inputs, one compile, and a quick start."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from terrain_demo.base.kernels import KERNELS
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import Edit
from terrain_demo.terrain.heightfield import TileKey, height_at
from terrain_demo.terrain.points import run_boxes
from terrain_demo.terrain.procedural.centreline import Centreline
from terrain_demo.terrain.procedural.marked_map import MarkedMap
from terrain_demo.terrain.procedural.plan import Marker, Plan
from terrain_demo.terrain.tiles import TileOptions, generate
from tests.support import lands

EDITS = (
    Edit("crater", 300, 300, 200, 30),
    Edit("flatten", 500, 350, 90, 140),
    Edit("scorch", 500, 350, 9, 1),
    Edit("raise", 450, 500, 150, 40),
)


@pytest.fixture(params=["endless", "map", "marked map"])
def land(request, built_in):
    if request.param == "endless":
        return EditedLand(built_in.land.base, EDITS)
    base = lands.hills()
    if request.param == "marked map":
        plan = Plan(1, markers=(Marker("mountain", ((600, 600),), 700, 300),))
        base = MarkedMap(base, plan, base.climate, with_water=True, has_trees=True)
    return EditedLand(base, EDITS)


def test_threads_make_the_same_tiles_as_one_does(land):
    keys = [TileKey(level, 0, 0) for level in (-2, -1, 0, 1)]

    def made(key):
        return [each.tobytes() for each in generate(land, TileOptions(), key)]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(made, keys * 3)) == [*map(made, keys)] * 3


def test_one_point_has_the_height_that_it_has_among_many(land):
    x, y = np.random.default_rng(0).uniform(-100, 900, (2, 200))
    for edits in (EDITS, EDITS[:1], ()):
        land.set_edits(edits)
        singly = [height_at(land, *place) for place in zip(x.tolist(), y.tolist(), strict=True)]
        assert singly == height_at(land, x, y).tolist()


def test_edits_apply_in_order_whatever_else_is_asked_for():
    rng = np.random.default_rng(1)
    edits = tuple(
        Edit(kind, *rng.uniform((0, 0, 10, 5), (640, 640, 150, 90)).tolist())
        for kind in ("raise", "flatten", "crater") * 5
    )
    columns, rows = rng.integers(0, 65, (2, 2000))
    stacked = lands.flat()
    for edit in edits:
        stacked = EditedLand(stacked, (edit,))
    whole = EditedLand(lands.flat(), edits).heights(np.arange(65), np.arange(65)[:, None])
    assert np.array_equal(whole[rows, columns], stacked.patch(columns * 10.0, rows * 10.0).height)


def test_a_newer_crater_covers_an_older_and_flattening_erases_both():
    def painted(*edits):
        return EditedLand(lands.flat(), edits).paint(np.zeros(2), np.ones(2), 136).astype(int)

    old, new = Edit("crater", 50, 68, 15, 3), Edit("crater", 68, 68, 40, 3)
    middle = np.s_[56:80, 56:80]
    assert painted(new)[middle][..., 3].min() == 255
    assert np.array_equal(painted(old, new)[middle], painted(new)[middle])
    assert np.abs(painted(new, old) - painted(new))[middle].max() > 30
    assert not painted(old, new, Edit("flatten", 68, 68, 40, 0))[middle][..., 3].any()


@pytest.mark.parametrize("radius", [3, 40, 900])
@pytest.mark.parametrize("spacing", [0.5, 9, 60])
def test_culling_never_misses_the_nearest_segment(radius, spacing):
    places = np.random.default_rng(2).uniform(-40, 40, (6, 2)) * spacing
    line = Centreline(Marker("road", tuple(map(tuple, places)), radius), extent=4.0)
    x, y = (np.mgrid[-45:45, -45:45] * float(spacing)).reshape(2, -1)
    starts = line.points @ (1, 1j)
    offsets, steps = (x + 1j * y)[:, None] - starts[:-1], np.diff(starts)
    true = np.abs(offsets - np.clip((offsets / steps).real, 0, 1) * steps).min(axis=1) / radius
    hits = line.near(x, y, run_boxes(x, y)).hits
    assert np.array_equal(hits["index"], np.flatnonzero(true < 4))
    assert hits["distance"] == pytest.approx(true[true < 4], abs=1e-4)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_points_that_are_nowhere_spoil_no_others(built_in):
    land = EditedLand(built_in.land.base, EDITS)
    x, y = np.linspace(-1200, 1200, 400), np.linspace(-1500, 5000, 400)
    clean, crops = land.ground(x, y), land.parcels(x, y).crop
    x[::20], y[5::20], x[10::20], y[15::20] = np.nan, np.inf, -1e300, 1e19
    is_sound = np.arange(400) % 5 > 0
    assert np.array_equal(land.ground(x, y)[is_sound], clean[is_sound])
    assert np.array_equal(land.parcels(x, y).crop[is_sound], crops[is_sound])


def test_no_points_give_no_heights_and_unequal_lists_are_refused(land):
    assert land.ground(np.empty(0), np.empty(0)).shape == land.patch(np.empty(0), np.empty(0)).height.shape
    with pytest.raises(ValueError, match="shape"):
        land.patch(np.zeros(9), np.zeros(1))


def test_no_kind_of_array_compiles_a_kernel_again(land):
    frozen = np.arange(40.0)
    frozen.flags.writeable = False
    for x in (frozen, np.arange(80.0)[::2], np.arange(40), np.zeros(40, np.float32)):
        land.patch(x, x)
    generate(land, TileOptions(), TileKey(1, 0, 0))
    ours = [each for each in KERNELS if each.__module__.startswith("terrain_demo.terrain")]
    assert {len(each.dispatcher.signatures) for each in ours if type(each).__name__ == "_Kernel"} <= {0, 1}
