"""Where grass, stones and the rest are placed."""

import itertools

import numpy as np
import pytest

from terrain_demo.lod.undergrowth_blocks import UndergrowthBlocks, joined, order_for
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import Edit
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.undergrowth import KINDS, TIERS, undergrowth_in
from terrain_demo.world.world import World
from tests.support import lands

MEADOW, WOOD, CORNFIELD, RIVER, SCREE = (-330, -170), (-950, 900), (-710, -930), (1436, 974), (1692, 5290)
ROAD, COURTYARD = (-260, -260), (-150, 365)


def around(land, place, radius=40):
    spans = [
        [
            range(int((at - radius) // each.block_width), int((at + radius) // each.block_width) + 1)
            for at in place
        ]
        for each in TIERS
    ]
    blocks = [(tier, *block) for tier, span in enumerate(spans) for block in itertools.product(*span)]
    return undergrowth_in(land, np.array(blocks))


def kinds(items):
    return {KINDS[model] for model in items["model"]}


def seen_from(world, place, clearance=1.7, blocks=None):
    eye = (*place, float(height_at(world.land, *place)) + clearance)
    blocks = blocks or UndergrowthBlocks(world.land.base, 1.0, world.solids.are_over)
    return blocks.make(order_for(eye, clearance, 0.0, world.land.edits))


@pytest.mark.parametrize(
    ("place", "present", "absent"),
    [
        (MEADOW, {"grass", "long_grass", "clover"}, {"corn", "reeds", "boulder"}),
        (WOOD, {"fern", "log", "branch"}, {"corn", "grass", "daisies"}),
        (CORNFIELD, {"corn"}, {"boulder", "fern", "reeds"}),
        (RIVER, {"reeds", "grass"}, {"corn"}),
        (SCREE, {"boulder", "stone"}, {"corn", "reeds", "fern"}),
    ],
)
def test_each_kind_of_ground_has_its_own(built_in, place, present, absent):
    found = kinds(around(built_in.land, place, 10))
    assert present <= found and not absent & found


@pytest.mark.parametrize(("place", "mask", "limit"), [(ROAD, "road", 0.5), (RIVER, "water", 0.0)])
def test_nothing_stands_on_a_road_or_in_water(built_in, place, mask, limit):
    items, x, y = around(built_in.land, place), *np.random.default_rng(1).uniform(-40, 40, (2, 2000))
    assert (getattr(built_in.land.patch(x + place[0], y + place[1]), mask) > limit).mean() > 0.02
    assert len(items) > 5000 and getattr(built_in.land.patch(items["x"], items["y"]), mask).max() < limit


@pytest.mark.parametrize("place", [MEADOW, WOOD, SCREE])
def test_a_crater_is_bare_and_the_rest_stays(built_in, place):
    def by_distance(land):
        items = around(land, place)
        distances = np.hypot(items["x"] - place[0], items["y"] - place[1])
        return items[distances < 11], items[distances > 21]

    inside, outside = by_distance(built_in.land)
    blasted, beyond = by_distance(EditedLand(built_in.land.base, (Edit("crater", *place, 10, 3),)))
    assert len(inside) > 20 and not len(blasted) and np.array_equal(outside, beyond)


def test_flattened_ground_keeps_its_grass_at_the_new_height(built_in):
    items = around(EditedLand(built_in.land.base, (Edit("flatten", *MEADOW, 60, 140),)), MEADOW, 0)
    items = items[np.hypot(items["x"] - MEADOW[0], items["y"] - MEADOW[1]) < 50]
    assert "grass" in kinds(items) and np.allclose(items["z"], 140, atol=0.01)


def test_items_stand_on_the_drawn_triangles_and_within_a_map():
    land = EditedLand(lands.hills())
    items = around(land, (5, 5))
    assert len(items) > 100 and min(items["x"].min(), items["y"].min()) >= 0
    assert np.allclose(items["z"], height_at(land, items["x"], items["y"]), atol=1e-3)


def test_nothing_grows_through_a_props_floor(built_in):
    def in_courtyard(items):
        return (np.hypot(items["x"] - COURTYARD[0], items["y"] - COURTYARD[1]) < 10).sum()

    assert in_courtyard(around(built_in.land, COURTYARD)) > 500
    assert in_courtyard(joined(seen_from(built_in, COURTYARD))) == 0


def test_the_blocks_do_not_depend_on_the_way_there_and_are_kept(built_in):
    blocks = UndergrowthBlocks(built_in.land.base, 1.0, built_in.solids.are_over)
    before = seen_from(built_in, (MEADOW[0] - 9, MEADOW[1]), blocks=blocks)
    after = seen_from(built_in, MEADOW, blocks=blocks)
    fields = ["x", "y", "z", "size", "model"]
    assert np.array_equal(joined(after)[fields], joined(seen_from(built_in, MEADOW))[fields])
    assert 0.5 < len(set(before) & set(after)) / len(after) < 1


@pytest.mark.parametrize("clearance", [1.7, 30, 150])
def test_the_blocks_hold_all_that_is_within_its_draw_distance(built_in, clearance):
    eye = np.array([*SCREE, height_at(built_in.land, *SCREE) + clearance])

    def in_range(items):
        offsets = np.column_stack([items["x"], items["y"], items["z"] + items["size"] / 2]) - eye
        return np.sort(items["x"][np.linalg.norm(offsets, axis=1) < items["draw_distance"]])

    wanted = in_range(around(built_in.land, SCREE, 120))
    assert len(wanted) > 10 and np.isin(wanted, in_range(joined(seen_from(built_in, SCREE, clearance)))).all()


def test_from_high_up_none_is_made():
    assert seen_from(World.of_map(lands.flat()), (300, 300), 2000) == []
