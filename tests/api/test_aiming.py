"""Stills that are aimed at a point, or hold the whole map."""

import numpy as np
import pytest
from PIL import Image

import terrain_demo as td
from terrain_demo.base.geometry import View
from terrain_demo.camera.framing import Framing, framed_pose, point_on
from terrain_demo.cli import main
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.world.world import World
from tests.support import lands, maps
from tests.support.camera import BARE

SUN = 0.6, 0.0, 0.8


@pytest.fixture
def southern(tmp_path):
    return maps.write_gdal(tmp_path / "a.tif", 900 + lands.fractal((65, 97), 500), **maps.degrees(18, -33))


def test_no_point_of_rough_land_is_hidden_even_in_a_pit():
    heights = lands.fractal((129, 129), 900).astype(np.float32)
    heights[60:66, 60:66] -= 400
    world = World.of_map(Heightmap(heights, (20.0, 20.0)))
    for x, y in [(1250.0, 1250.0), (0.0, 0.0), *np.random.default_rng(0).uniform(0, 2560, (20, 2)).tolist()]:
        point = point_on(world, x, y)
        pose = framed_pose(world, Framing(point), (16, 9), 60, SUN)
        line = np.linspace(pose.position, point, 2000)[:-20]
        line = line[((line[:, :2] >= 0) & (line[:, :2] <= 2560)).all(axis=1)]
        assert (line[:, 2] > height_at(world.land, line[:, 0], line[:, 1])).all()
        assert View(pose, (16, 9), 60, 1).axes[:2] @ np.subtract(point, pose.position) == pytest.approx(
            [0, 0], abs=1e-6
        )


def test_the_point_is_in_the_middle_at_the_distance_given_and_the_map_fills_any_shape(southern):
    with td.Terrain(southern, quality="low", height_scale=2, **BARE) as land:
        depth = land.depth(look_at=(-33.02, 18.03), distance=1500, heading=200, size=(161, 91))
        assert depth[45, 80] == pytest.approx(1500, rel=0.01)
        for size, heading in (((160, 90), None), ((90, 160), 60)):
            rows, columns = np.nonzero(np.isfinite(land.depth(fit=True, heading=heading, size=size)))
            low, high = np.array([(columns.min(), rows.min()), (columns.max() + 1, rows.max() + 1)]) / size
            assert low.min() > 0.01 and (high - low).max() > 0.88
            assert low + high == pytest.approx([1, 1], abs=0.04)


def test_the_command_line_gives_what_python_does(southern, tmp_path):
    output, common = tmp_path / "a.png", ["--size", "96x54", "--set", "QUALITY=low", str(southern)]
    assert main(["shot", "--look-at", "-33.02,18.03", *common, "-o", str(output)]) == 0
    with td.Terrain(southern, quality="low", size=(96, 54)) as land:
        assert Image.open(output).tobytes() == land.render(look_at="33.02S,18.03E").tobytes()


@pytest.mark.parametrize(
    ("aim", "message"),
    [
        ({"look_at": (18.03, -33.02)}, "is not on this map"),
        ({"look_at": (90_000, 5)}, "is not on this map"),
        ({"look_at": (500, 500, -900)}, "under the ground"),
        ({"look_at": (1,)}, "is not LAT,LON"),
        ({"look_at": (500, 500), "fit": True}, "Give only one"),
        ({"fit": True, "distance": 9}, "`distance` goes with `look_at`"),
    ],
)
def test_a_view_that_cannot_be_had_is_refused(southern, aim, message):
    with td.Terrain(southern) as land, pytest.raises(td.UserError, match=message):
        land.render(**aim)
