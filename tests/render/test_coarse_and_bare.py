import numpy as np
import pytest

import terrain_demo as td
from terrain_demo.terrain.heightfield import TileKey
from terrain_demo.terrain.tiles import TileOptions, make_tile


@pytest.mark.parametrize("cell", [30, 100_000])
def test_the_sea_glitters_however_coarse_the_map(cell):
    heights = np.full((65, 65), -3000.0)
    heights[:2, :2] = 100
    look = {"quality": "low", "size": (64, 36), "weather": "clear", "sun": "0,40", "fog": False}
    with td.Terrain(heights, cell_size=cell, sea_level=0, **look) as sea:
        towards, away = (
            np.asarray(sea.render(camera=(32 * cell, 32 * cell, 3 * cell, heading, -40)))[
                16:20, 30:34, 0
            ].mean()
            for heading in (0, 180)
        )
    assert towards > 150 > 80 > away


@pytest.mark.parametrize("key", [TileKey(-2, 1, 3), TileKey(0, -1, 2), TileKey(4, 0, 0)])
def test_a_tile_without_a_page_has_the_same_shape(built_in, key):
    (whole, _), (bare, source) = (
        make_tile(built_in.land, TileOptions(True, page), key) for page in (True, False)
    )
    assert np.array_equal(bare.heights, whole.heights)
    assert np.array_equal(bare.occluders, whole.occluders)
    assert bare.bounds == whole.bounds
    assert not source.cover.size


def test_only_our_own_models_lose_their_back_faces(camera, world_of, tmp_path):
    (tmp_path / "sheet.obj").write_text("usemtl stone\nv -9 0 0\nv 9 0 0\nv 9 30 0\nv -9 30 0\nf 1 2 3 4\n")
    props = "props: [{model: castle, at: [900, 0]}, {model: sheet.obj, at: [0, 0], height: 400}]"
    shot = camera(
        world_of(f"seed: 1\n{props}"), screen_width=32, screen_heigth=18, quality="low", view_distance=300
    )
    for side, heading in ((-50, 0), (50, 180)):
        assert shot.depth((0, side, 415, heading, 0))[9, 16] == pytest.approx(50, abs=0.1)
    stones = [each for each in shot.engine.loaded.scene.props.materials if each.name == "stone"]
    assert sorted(each.culls_backs for each in stones) == [False, True]


def test_coarse_textures_leave_the_clouds_their_shapes(camera, world_of):
    shot = camera(world_of("seed: 1"), quality="low", view_distance=300, draw_props=False)
    sharp, shot.settings.texture_lod = shot.picture((0, 0, 600, 0, 50)), 5
    assert np.ptp(sharp[..., 0]) > 100
    assert np.array_equal(shot.picture((0, 0, 600, 0, 50)), sharp)
