"""Markers, regions and the endless land under them."""

import numpy as np
import pytest

from terrain_demo.terrain.heightfield import TileKey, height_at
from terrain_demo.terrain.procedural.landforms import LANDFORMS
from terrain_demo.terrain.tiles import TileOptions, make_tile
from terrain_demo.terrain.vegetation import BUSH, plants_in
from tests.support import lands

AT, LINE = "at: [0, 0], radius: 400", "through: [[-300, 0], [0, 0], [300, 0]], width: 200"
MARKERS = {
    "mountain": f"{AT}, height: 300",
    "ridge": f"{LINE}, height: 80",
    "hills": f"{AT}, height: 60",
    "plateau": f"{AT}, height: 100",
    "crater": f"{AT}, depth: 90",
    "canyon": f"{LINE}, depth: 120",
    "river": LINE,
    "lake": AT,
    "plain": f"{AT}, height: 20",
    "fields": AT,
    "forest": AT,
    "meadow": AT,
    "road": LINE,
}
X, Y = (each.ravel() for each in np.meshgrid(*[np.arange(-1200.0, 1201, 12)] * 2))
CENTRE = len(X) // 2
REGION = "regions: [{heightmap: keep.npy, at: [400, 400], cell_size: 4, blend: 120}]\n"


@pytest.fixture
def land_of(world_of):
    def make(*markers, rest="", **changes):
        listed = ", ".join(
            f"{{kind: {each}, {MARKERS[each]}}}" if each in MARKERS else each for each in markers
        )
        return world_of(f"seed: 3\nmarkers: [{listed}]\n{rest}", **changes).land

    return make


def fields_of(land):
    parcels = land.parcels(X, Y)
    return np.array(
        [*land.patch(X, Y).points.view("f4").reshape(len(X), -1).T, parcels.crop if parcels else 0 * X]
    )


def test_every_kind_is_tried_here():
    assert {*LANDFORMS, "mountain", "ridge", "hills"} - {"yard"} == set(MARKERS)


@pytest.mark.parametrize("kind", MARKERS)
def test_a_marker_changes_something_and_nothing_beyond_its_reach(land_of, kind):
    under = "{kind: mountain, at: [700, 300], radius: 900, height: 300}"
    changed = (fields_of(land_of(under, kind)) != fields_of(land_of(under))).any(axis=0)
    is_line = "through" in MARKERS[kind]
    distance = np.hypot(X - np.clip(X, -300, 300) * is_line, Y)
    assert changed[distance < 100].any()
    assert not changed[distance >= (400 if is_line else 800)].any()


@pytest.mark.parametrize(
    ("kind", "rise"),
    [("mountain", 300), ("ridge", 80), ("hills", 60), ("plateau", 100), ("crater", -90), ("canyon", -120)],
)
def test_heights_and_depths_are_metres_from_the_ground(land_of, kind, rise):
    change = land_of(kind).ground(X, Y) - land_of().ground(X, Y)
    assert change[np.abs(change).argmax()] == pytest.approx(rise, rel=0.25 if kind == "ridge" else 0.15)


def test_a_crater_has_a_rim_and_a_plain_is_level(land_of):
    assert (land_of("crater").ground(X, Y) - land_of().ground(X, Y)).max() > 15
    assert land_of("mountain", "plain").ground(X, Y)[np.hypot(X, Y) < 400] == pytest.approx(20, abs=1e-3)


def test_markers_blend_without_a_step_and_in_any_order(land_of):
    pair = [f"{{kind: mountain, at: [{x}, 0], radius: 900, height: 500}}" for x in (-200, 200)]
    land, x = land_of(*pair, "crater"), np.arange(-2000, 2000, 0.5)
    assert np.abs(np.diff(land.ground(x, 0 * x + 7))).max() < 2
    assert (land_of(*pair).ground(X, Y) - land_of().ground(X, Y)).max() < 650  # not the sum of both
    assert land_of("crater", *pair[::-1]).ground(X, Y) == pytest.approx(land.ground(X, Y), abs=0.01)


def test_a_lake_is_level_and_has_a_bed_when_drained(land_of):
    lake = land_of("hills", "lake").patch(X, Y)
    wet = lake.water > 0
    assert wet.sum() * 12**2 == pytest.approx(np.pi * 400**2, rel=0.25)
    assert np.ptp(lake.height[wet]) < 1e-3
    assert 10 < (lake.height - land_of("hills", "lake", draw_water=False).ground(X, Y)).max() <= 15


def test_a_river_never_runs_uphill(land_of):
    x = np.arange(-900.0, 901, 5)
    river = land_of("hills", "{kind: river, through: [[-900, 0], [900, 0]], width: 30}").patch(x, 0 * x)
    assert (river.water > 0).all()
    fall = np.diff(river.height) * np.sign(river.height[0] - river.height[-1])
    assert fall.max() < 1e-3


def test_an_island_in_a_sea(land_of):
    island = land_of("mountain", rest="land: {height: -30, hills: 5, mountains: 0, sea_level: 0}").patch(X, Y)
    assert island.height[np.hypot(X, Y) > 600] == pytest.approx(0, abs=1e-4)
    assert island.water[CENTRE] < 0 < island.water[0]


def test_forests_have_trees_and_fields_have_hedges(land_of):
    def plants(*kinds):
        return plants_in(land_of(*kinds), np.full(2, -200.0), np.full(2, 200.0), 0, "fields" in kinds)

    assert len(plants("forest")) > 1500
    assert (plants("forest", "meadow")["species"] != BUSH).sum() < 20
    assert (np.abs(plants("forest", "road")["y"]) > 100).all()
    hedges, farmland = plants("fields"), land_of("fields")
    assert len(hedges) > 300
    assert (farmland.parcels(hedges["x"], hedges["y"]).hedge < 2).mean() > 0.98
    assert len(np.unique(farmland.parcels(X, Y).crop)) > 10


@pytest.mark.parametrize(("radius", "heading"), [(1200, 20), (300, 135)])
def test_a_building_turns_its_fields_to_pasture_whole(world_of, radius, heading):
    text = f"seed: 3\nmarkers: [{{kind: fields, at: [40, -70], radius: {radius}, heading: {heading}}}]\n"
    x, y = np.mgrid[-600:600:4.0, -600:600:4.0].reshape(2, -1)
    before = world_of(text).land.parcels(x, y).crop
    land = world_of(text + "props: [{model: farm, at: [0, 0]}]").land
    after = land.parcels(x, y).crop
    in_yard = np.hypot(x, y) < 50
    assert before[in_yard].max() > 0.2 > after[in_yard].max()
    assert 0 < (before != after).mean() < 0.2
    assert np.unique([before, after], axis=1).shape[1] == len(np.unique(before))  # no field is split
    for tile in (x < -100, y > 150):
        assert np.array_equal(land.parcels(x[tile], y[tile]).crop, after[tile])


def test_a_protected_region_never_changes(land_of, tmp_path):
    own = lands.fractal((41, 61), 90) + 300
    np.save(tmp_path / "keep.npy", own)
    x, y = (each.ravel() for each in np.meshgrid(400.0 + 4 * np.arange(61), 560.0 - 4 * np.arange(41)))
    first = land_of(rest=REGION).ground(X, Y)
    moved = [f"{{kind: {kind}, {MARKERS[kind].replace('[0, 0]', '[450, 450]')}}}" for kind in MARKERS]
    for markers in ([], list(MARKERS), moved):
        land = land_of(*markers, rest=REGION)
        assert np.array_equal(land.ground(x, y), own.ravel())
        assert np.array_equal(height_at(land, x, y), own.ravel())
    assert np.array_equal(land_of(rest=REGION).ground(X, Y), first)

    outside = np.hypot(X - np.clip(X, 400, 640), Y - np.clip(Y, 400, 560))
    change = first - land_of().ground(X, Y)
    assert not change[outside >= 120].any()
    assert 40 < np.median(change[(outside > 50) & (outside < 70)]) < 200


def test_a_regions_blend_does_not_reach_into_its_neighbour(land_of, tmp_path):
    np.save(tmp_path / "a.npy", np.full((5, 5), 10.0))
    np.save(tmp_path / "b.npy", np.full((5, 5), 500.0))
    both = "regions:\n- {heightmap: a.npy, at: [0, 0], cell_size: 1}\n"
    both += "- {heightmap: b.npy, at: [6, 0], cell_size: 1}"
    assert height_at(land_of(rest=both), [3, 4, 6, 7], 2).tolist() == [10, 10, 500, 500]


def test_a_point_has_one_height_whatever_it_is_asked_with(built_in):
    rng = np.random.default_rng(0)
    x, y = rng.uniform((-4000, -5000), (8000, 9000), (20_000, 2)).T
    x[:5000], y[:5000] = rng.uniform((-700, -900), (100, 500), (5000, 2)).T  # along the road
    together = built_in.land.ground(x, y)
    groups = np.lexsort((x, y // 600))
    for some in [*np.array_split(groups, 40), *groups[::900, None]]:
        assert np.array_equal(built_in.land.ground(x[some], y[some]), together[some])


@pytest.mark.parametrize("key", [TileKey(0, 19, -7), TileKey(3, 0, 3), TileKey(1, 9765, -9765)])
def test_tiles_agree_with_their_neighbours_and_their_parent(built_in, key):
    own, east, parent = (
        make_tile(built_in.land, TileOptions(), each)[0]
        for each in (key, key._replace(column=key.column + 1), key.parent)
    )
    assert np.array_equal(own.heights[:, -1], east.heights[:, 0])
    column, row = 64 * (key.column & 1), 64 * (key.row & 1)
    assert np.array_equal(own.heights[::2, ::2], parent.heights[row : row + 65, column : column + 65])
    low, high = np.multiply(key.origin, 2), np.multiply(key.origin, 2) + 2 * key.span
    places = np.column_stack([parent.plants["x"], parent.plants["y"]])
    inherited = parent.plants[((places >= low) & (places < high)).all(axis=1)]
    assert set(inherited.tolist()) <= set(own.plants.tolist())


def test_the_land_is_as_fine_5000_km_out(land_of):
    land, steps = land_of(rest="land: {mountains: 0}"), np.arange(0, 3000, 0.1)
    home, far = (np.diff(land.ground(start + steps, start + 0 * steps)) for start in (0, 5e6))
    assert (far == 0).mean() < 0.02
    assert 0.3 < far.std() / home.std() < 3


def test_the_seed_makes_the_land_and_height_scale_scales_it(world_of):
    one = world_of("seed: 1").land.ground(X, Y)
    assert np.abs(one - world_of("seed: 2").land.ground(X, Y)).mean() > 3
    assert world_of("seed: 1", height_scale=2).land.ground(X, Y) == pytest.approx(2 * one)


def test_fields_stop_at_a_mountainside(land_of):
    land = land_of("fields", "{kind: mountain, at: [700, 0], radius: 600, height: 500}")
    _, relief = make_tile(land, TileOptions(), TileKey(1, 0, 0))
    is_farmed, slope = relief.cover[1, ..., 2] > 0, np.hypot(relief.shape[..., 0], relief.shape[..., 1])
    assert is_farmed.any()
    assert np.percentile(slope[is_farmed], 95) < 0.4 < np.percentile(slope, 70)
