"""Made land, and what stands on it, on real GL."""

from functools import partial

import numpy as np
import pytest
from PIL import Image

from terrain_demo.bench.pixel_error import drawn_points, pixel_errors
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.flight import Flight
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.heightmap import Heightmap
from tests.support.camera import BARE

LEVEL = "seed: 1\nland: {height: 100, hills: 0, mountains: 0, tree_line: -1000}\n"
NEAR = {"view_distance": 3000, "fog": False}
WALL = "v -2 0 -40\nv 2 0 -40\nv 2 0 40\nv -2 0 40\nv 0 40 -40\nv 0 40 40\nf 1 4 6 5\nf 3 2 5 6\n"


def test_the_first_view_has_one_draw_a_material_and_is_the_same_unculled(camera, context, built_in):
    pose = Flight(path_for(built_in), built_in.land).pose(0)
    shot = camera(built_in, draw_sky=False, flares=False, view_distance=8000)
    picture = shot.picture(pose)
    with (query := context.query(primitives=True)):
        report = shot.draw(pose)
    drawn = [batch.material.name for batch in report.draw_list.batches]
    assert {"ground", "water", "plants", "stone", "slate"} <= set(drawn)
    assert (
        len(set(drawn)) == len(drawn) == report.draw_calls - 1
    )  # one triangle copies the picture for the water
    assert query.primitives - 1 == report.draw_list.triangles

    unculled = camera(built_in, draw_sky=False, flares=False, view_distance=8000, cull=False)
    assert np.array_equal(unculled.picture(pose), picture)
    farm = sum(len(part.triangles) for part in built_in.props[1].parts)
    props = [
        sum(b.triangles for b in each.report.draw_list.batches if b.material.shader == "prop")
        for each in (shot, unculled)
    ]
    assert props[1] - props[0] == farm


@pytest.mark.parametrize(("name", "seconds"), [("Mountains", 20), ("Mountains", 125), ("Canyon", 30)])
def test_made_land_keeps_the_error_bound(camera, built_in, name, seconds):
    shot = camera(built_in, **BARE, draw_props=False)
    depth = shot.depth(Flight(path_for(built_in, name), built_in.land).pose(seconds))
    errors = pixel_errors(drawn_points(depth, shot.view), shot.view, partial(height_at, built_in.land))
    assert np.percentile(errors, 99.9) <= 2
    assert errors.max() <= 8
    assert np.isfinite(depth[-40:]).all()


def test_a_spike_in_a_region_is_seen_from_afar(camera, world_of, tmp_path):
    spike = np.full((9, 9), 100.0)
    spike[3:6, 3:6] = 900
    np.save(tmp_path / "spike.npy", spike)
    world = world_of(LEVEL + "regions: [{heightmap: spike.npy, at: [10, 2010], cell_size: 4}]")
    shot = camera(world, **BARE, view_distance=3000, fov=100)
    shot.draw((26, 0, 110, 0, 0))
    meshes = [
        each.pool.by_first_vertex[at] for each in shot.report.draw_list.batches for at in each.base_vertices
    ]
    assert max(mesh.vertices["height"].max() for mesh in meshes) == 900


def test_no_shaking_5000_km_out(camera, world_of):
    far = 5_000_000
    shot = camera(
        world_of(LEVEL + f"props: [{{model: castle, at: [{far}, {far}]}}]"), **BARE, view_distance=500
    )
    ahead = [shot.depth((far - 15, far - 120 + step / 100, 106, 0, 0))[90, 160] for step in range(12)]
    assert np.diff(ahead) == pytest.approx(-0.01, abs=0.0015)


def test_a_shallow_shore_is_steady_from_10_km(camera, world_of):
    world = world_of(LEVEL + "markers: [{kind: lake, at: [0, 10000], radius: 1500, depth: 2}]")
    shot = camera(world, fov=20, fog=False, draw_sky=False, shadows=False, z_depth=16, view_distance=14_000)
    first, *others = (shot.picture((0, step * 0.3, 1500, 0, -9)) for step in range(4))
    assert (first[70:100, :, 2] > first[70:100, :, 0] + 15).mean() > 0.2
    assert max((np.abs(each - first).max(axis=2) > 20).mean() for each in others) < 0.001


def test_water_reflects_the_sky_and_the_sun_and_draw_water_drains_it(camera, world_of):
    def lake(heading, **changes):
        world = world_of(LEVEL + "markers: [{kind: lake, at: [0, 0], radius: 2000}]", **changes)
        return camera(world, **NEAR, **changes).picture((0, 0, 120, heading, -12))

    away, sunward, drained = lake(80), lake(260), lake(80, draw_water=False)
    assert away[65:75].mean() > away[160:].mean() + 25  # more at a glancing angle
    assert sunward[100:, 120:200].max() > 240 > 175 > away[100:].max()
    assert away[100:, :, 2].mean() > away[100:, :, 0].mean()
    assert drained[100:, :, 2].mean() < drained[100:, :, 0].mean()


@pytest.mark.parametrize(
    ("hour", "shaded", "sunny"),
    [(16.6, np.s_[175:200], np.s_[120:145]), (7.4, np.s_[120:145], np.s_[175:200])],
)
def test_land_and_props_cast_shadows_away_from_the_sun(camera, world_of, tmp_path, hour, shaded, sunny):
    ridge = np.full((257, 257), 100, np.float32)
    ridge[:, 127:130] = 140
    (tmp_path / "wall.obj").write_text(WALL)
    walled = world_of(LEVEL + "props: [{model: wall.obj, at: [128, 128]}]")
    for land in (Heightmap(ridge, (1.0, 1.0)), walled):
        on, off = (
            camera(land, **NEAR, texture_0=False, time_of_day=hour, shadows=shadows).picture(
                (128, 128, 300, 0, -90)
            )[80:100]
            for shadows in (True, False)
        )
        assert on[:, shaded].mean() < off[:, shaded].mean() - 25
        assert on[:, sunny].mean() == pytest.approx(off[:, sunny].mean(), abs=1)


def test_time_of_day(camera):
    land = Heightmap(np.full((9, 9), 100, np.float32), (500.0, 500.0))
    noon, dusk, night = (
        camera(land, time_of_day=hour).picture((2000, 2000, 300, 280, 0)) for hour in (12, 18.6, 1)
    )
    assert noon.mean() > night.mean() + 60
    assert dusk[70:88, :, 0].mean() > dusk[70:88, :, 2].mean()
    assert noon[70:88, :, 0].mean() < noon[70:88, :, 2].mean()


def test_a_users_model_is_drawn_with_its_texture_and_draw_props_hides_it(camera, world_of, tmp_path):
    Image.new("RGB", (4, 4), (255, 0, 255)).save(tmp_path / "paint.png")
    (tmp_path / "sign.mtl").write_text("newmtl paint\nKd 1 1 1\nmap_Kd paint.png\n")
    (tmp_path / "sign.obj").write_text(
        "mtllib sign.mtl\nusemtl paint\nv -9 0 0\nv 9 0 0\nv 0 20 0\nvt 0 0\nf 1/1 2/1 3/1\n"
    )
    world = world_of(LEVEL + "props: [{model: sign.obj, at: [0, 0]}]")
    shot = camera(world, **NEAR)
    for pose in [(0, -40, 106, 0, 0), (0, 40, 106, 180, 0)]:
        red, green, blue = shot.picture(pose)[90, 160]
        assert min(red, blue) > green + 80
        assert shot.depth(pose)[90, 160] == pytest.approx(40, rel=1e-4)
    assert camera(world, **NEAR, draw_props=False).depth((0, -40, 106, 0, 0))[90, 160] > 1000


def test_trees_thin_out_with_no_edge(camera, world_of):
    wood = LEVEL.replace("-1000", "1000") + "markers: [{kind: forest, at: [0, 0], radius: 9000}]"
    shot = camera(world_of(wood), **BARE, view_distance=4000, screen_width=640, screen_heigth=360)
    points = drawn_points(shot.depth((0, 0, 400, 0, -25)), shot.view)
    band = (np.linalg.norm(points - shot.view.eye, axis=1) // 150).astype(int)
    share = (np.bincount(band, points[:, 2] > 100.5) / np.maximum(np.bincount(band), 1))[3:20]
    assert share[0] > 0.3 > 0.01 > share[-1]
    assert (share[1:6] > 0.4 * share[:5]).all()


def test_changing_the_world_frees_the_old_one(camera, world_of, tmp_path):
    (tmp_path / "wall.obj").write_text(WALL)
    text = LEVEL + "props: [{model: wall.obj, at: [0, 0]}, {model: farm, at: [0, 90]}]"
    shot, owned = camera(world_of(text), **NEAR, shadows=True), []
    for height in (100, 110, 120):
        shot.engine.change_world(world_of(text.replace("height: 100", f"height: {height}")))
        assert shot.depth((60, 0, 300, 0, -90))[90, 160] == pytest.approx(300 - height)
        owned.append(shot.engine.renderer.device.object_count)
    assert owned[1] == owned[2]


def test_no_tile_edge_shows_on_open_water(camera, world_of):
    sea = world_of(LEVEL.replace("hills: 0", "hills: 0, sea_level: 150"))
    shot = camera(sea, fov=5, draw_sky=False, fog=False)
    assert [
        batch.material.name for batch in shot.draw((0, 0, 300, 30, -6)).draw_list.batches if batch.triangles
    ] == ["ground", "water"]
