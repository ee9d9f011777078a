"""Trees as meshes, and the undergrowth, in the picture."""

import shutil

import numpy as np
import pytest

from terrain_demo.assets.materials import SHIPPED_MATERIALS
from terrain_demo.base.geometry import Pose
from terrain_demo.terrain.edits import Edit
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.vegetation import BUSH, plants_in

MEADOW, WOOD = (-330.0, -170.0), (-950.0, 900.0)
NEAR = {"view_distance": 1500.0}
PLAIN = {"weather": "clear", "wind": 0.0, "flares": False, **NEAR}


def standing(world, place, heading=0, pitch=0, clearance=1.7):
    return Pose((*place, float(height_at(world.land, *place)) + clearance), heading, pitch)


def drawn(shot):
    return {batch.material.name: batch for batch in shot.report.draw_list.batches}


def redrawn(shot, pose, mesh_range):
    shot.engine.loaded.scene.near_field.mesh_range = mesh_range
    return shot.picture(pose), shot.engine.depth(shot.report)


@pytest.mark.parametrize("quality", ["low", "medium"])
def test_the_count_of_triangles_is_true_to_a_query(camera, built_in, context, quality):
    shot, pose = camera(built_in, quality=quality, draw_sky=False, **PLAIN), standing(built_in, WOOD)
    shot.draw(pose)  # which draws the shadow maps
    with context.query(primitives=True) as query:
        report = shot.draw(pose)
    assert {"trees", "undergrowth", "plants"} <= drawn(shot).keys()
    assert 0 <= query.primitives - report.draw_list.triangles <= 4  # and any passes over the whole picture


def test_culling_changes_no_pixel(camera, built_in):
    shot, pose = (
        camera(built_in, quality="low", wind=25.0, **NEAR),
        standing(built_in, (-700.0, 690.0), 300, -10),
    )
    culled, triangles = (
        shot.picture(pose),
        {name: drawn(shot)[name].triangles for name in ("trees", "undergrowth")},
    )
    shot.settings.cull = False
    assert np.array_equal(culled, shot.picture(pose))
    assert all(drawn(shot)[name].triangles > count for name, count in triangles.items())


@pytest.mark.parametrize(
    ("quality", "biome"),
    [("low", "temperate"), ("medium", "temperate"), ("low", "desert"), ("low", "tropical")],
)
def test_meshes_have_the_colour_and_the_bulk_of_the_impostors_that_they_replace(
    camera, world_of, quality, biome
):
    markers = (
        "[{kind: forest, at: [0, 400], radius: 700}, {kind: plain, at: [0, 0], radius: 2000, height: 120}]"
    )
    world = world_of(f"version: 1\nseed: 3\nmarkers: {markers}", biome=biome)
    world.history.add([Edit("flatten", 0, 100, 100, 120)])  # a clearing
    plants = plants_in(world.land, np.array([-30.0, 100]), np.array([30.0, 400]), 0.0, False)
    edge = np.quantile(plants["y"][plants["species"] != BUSH], 0.03)
    shot = camera(world, quality=quality, fov=14.0, **PLAIN)
    pose = standing(world, (0.0, edge - 150), 0, 1.5)
    (far, far_depth), (near, near_depth) = (
        redrawn(shot, pose, 0.0),
        redrawn(shot, pose, 330.0 if biome == "desert" else 220.0),
    )
    assert drawn(shot)["trees"].triangles > 10_000
    above = np.s_[:105]  # the horizon
    is_far, is_near = far_depth[above] < 400, near_depth[above] < 400
    assert is_near.sum() == pytest.approx(is_far.sum(), rel=0.15) and is_far.sum() > 1000
    assert near[above][is_near].mean(axis=0) == pytest.approx(far[above][is_far].mean(axis=0), abs=6)


def test_grass_has_the_grounds_colour_and_stands_up_from_it(camera, built_in):
    shot, pose = camera(built_in, quality="medium", **PLAIN), standing(built_in, MEADOW, 10, -25)
    grassy, grassy_depth = shot.picture(pose), shot.engine.depth(shot.report)
    shot.settings.draw_props = False
    bare, bare_depth = shot.picture(pose), shot.engine.depth(shot.report)
    assert (grassy_depth < bare_depth - 0.05)[60:].mean() > 0.5
    for band in np.s_[25:35], np.s_[35:60], np.s_[60:]:  # from far to near, so there is no ring
        assert grassy[band].mean(axis=(0, 1)) == pytest.approx(bare[band].mean(axis=(0, 1)), abs=14)


@pytest.mark.parametrize(("place", "pitch"), [(MEADOW, -45), (WOOD, 60)])
def test_grass_and_leaves_move_only_in_a_wind(camera, built_in, place, pitch):
    shot, pose = camera(built_in, quality="low", **PLAIN), standing(built_in, place, 0, pitch)

    def moved():
        first, second = (
            shot.engine.depth(shot.engine.draw_settled(pose, (160, 90), each)) for each in (1.0, 1.4)
        )
        return (first != second).mean()

    assert moved() == 0
    shot.settings.wind = 8.0
    assert moved() > 0.3


def test_a_crowns_shadow_is_dappled(camera, built_in):
    shot = camera(built_in, quality="medium", time_of_day=12.0, texture_0=False, **PLAIN)
    floor = shot.picture(standing(built_in, (-900.0, 870.0), 0, -89, 3.0))[..., 1]
    is_sunny = floor > (floor.min() + floor.max()) / 2
    assert np.ptp(floor) > 50 and np.diff(is_sunny, axis=1).sum(axis=1).mean() > 3


def test_live_frames_come_to_the_settled_picture_after_a_leap(camera, built_in):
    shot, pose = camera(built_in, quality="low", **NEAR), standing(built_in, MEADOW, 10, -20)
    settled = shot.picture(pose)
    shot.draw(standing(built_in, WOOD))
    assert not shot.draw(pose, live=True).full_detail
    for _ in range(2000):
        if shot.draw(pose, live=True).settled:
            break
        shot.engine.loaded.scene.wait(0.05)
    assert "undergrowth" in drawn(shot) and np.abs(shot.engine.picture() - settled).mean() < 0.5


def test_a_worlds_own_impostors_never_give_way_to_our_meshes(camera, world_of, tmp_path):
    (folder := tmp_path / "textures" / "LOD1").mkdir(parents=True)
    for name in ("trees.png", "trees_normal.jpg"):
        shutil.copy(SHIPPED_MATERIALS.parent / "textures" / "LOD4" / "plants" / name, folder)
    (tmp_path / "own.yaml").write_text(
        "version: 1\nmaterials: {plants: {colour: trees.png, normal: trees_normal.jpg}}"
    )
    world = world_of(
        "version: 1\nseed: 3\nmaterials: own.yaml\nmarkers: [{kind: forest, at: [0, 0], radius: 400}]"
    )
    shot = camera(world, quality="low", **NEAR)
    depth = shot.depth(standing(world, (0.0, 0.0), 0, 30))
    assert "trees" not in drawn(shot) and (depth[:60] < 25).mean() > 0.2
