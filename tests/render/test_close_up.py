"""The ground's own surfaces from eye height, measured in real pictures."""

import re
import shutil

import numpy as np
import pytest
from PIL import Image

from terrain_demo.base.errors import UserError
from terrain_demo.base.folders import SHIPPED
from terrain_demo.base.geometry import Pose
from terrain_demo.bench.pixel_error import drawn_points
from terrain_demo.terrain.heightmap import Heightmap

LEVEL = "seed: 1\nland: {height: 100, hills: 0, mountains: 0, tree_line: 2000}\n"
WOOD = LEVEL + "markers: [{kind: forest, at: [0, 0], radius: 3000}]\n"
OPEN = LEVEL + "markers:\n  - {kind: meadow, at: [0, 0], radius: 3000}\n"
CLEAR = {"view_distance": 600, "fog": False, "draw_sky": False, "time_of_day": 11, "quality": "medium"}
GROUND_ONLY = {**CLEAR, "draw_props": False, "shadows": False, "screen_width": 160, "screen_heigth": 160}


def steps(picture, axis):
    """The mean change in brightness from one pixel to the next."""
    return np.abs(np.diff(picture.mean(axis=2), axis=axis)).mean()


@pytest.mark.parametrize("quality", ["low", "medium"])
def test_a_forests_floor_is_warm_and_turns_into_the_canopy_with_no_step(camera, world_of, quality):
    shot = camera(world_of(WOOD), **{**CLEAR, "quality": quality, "shadows": False, "fov": 20})
    warmth = []
    for height in (1.7, *range(60, 540, 60)):
        pose = (3, 3, 100 + height, 0, -90)
        picture, depth = shot.picture(pose), shot.depth(pose)
        red, green, _ = picture[depth > height - 0.01].mean(axis=0)
        warmth.append(red / green)
    assert warmth[0] > 1.05 and warmth[-1] < 0.85
    assert np.abs(np.diff(warmth)).max() < 0.4 * (warmth[0] - warmth[-1])


def test_the_floor_takes_the_trees_shadows_and_stays_bright_in_them(camera, world_of):
    def floor(shadows):
        shot, pose = camera(world_of(WOOD), **CLEAR, shadows=shadows), (3, 3, 101.7, 0, -30)
        picture, depth = shot.picture(pose), shot.depth(pose)
        return np.median(picture[np.isfinite(depth)][drawn_points(depth, shot.view)[:, 2] < 100.02])

    assert 35 < floor(True) < 0.7 * floor(False)


def test_with_no_trees_drawn_the_canopy_stays(camera, world_of):
    red, green, _ = camera(world_of(WOOD), **GROUND_ONLY).picture((3, 3, 120, 0, -90)).mean(axis=(0, 1))
    assert red < 0.85 * green


@pytest.mark.parametrize("heading", [0, 45, 90, 180])
def test_a_cliff_is_sharp_and_unstretched_from_five_metres_in_sun_and_shade(camera, heading):
    north, east = np.mgrid[64:-65:-1, -64:65] * 2.0
    way = np.sin(np.radians(heading)), np.cos(np.radians(heading))
    cliff = Heightmap(
        np.clip(200 + 8 * (east * way[0] + north * way[1]), 100, 300).astype(np.float32), (2.0, 2.0)
    )
    picture = camera(cliff, **GROUND_ONLY).picture((128 - 5 * way[0], 128 - 5 * way[1], 200, heading, 0))
    down, across = steps(picture, 0), steps(picture, 1)
    assert across > 0.05 * picture.mean()
    assert 0.9 < down / across < 2  # beds make it a little more than 1


def test_rock_has_relief_that_the_light_picks_out(camera):
    north = np.mgrid[64:-65:-1, -64:65][0] * 2.0
    cliff = Heightmap(np.clip(200 + 8 * north, 100, 300).astype(np.float32), (2.0, 2.0))
    morning, afternoon = (
        camera(cliff, **{**GROUND_ONLY, "time_of_day": hour}).picture((128, 123, 200, 0, 0)).mean(axis=2)
        for hour in (9, 15)
    )
    # Colour alone would keep the same ratio everywhere.
    assert steps(np.log(morning / afternoon)[..., None], 1) > 0.04


def test_snow_has_drifts(camera, world_of):
    snow = world_of(LEVEL.replace("tree_line: 2000", "tree_line: -3000, snow_line: -2000"))
    picture = camera(snow, **{**GROUND_ONLY, "time_of_day": 17}).picture((0, 0, 105, 0, -90))
    assert picture.mean() > 150 and steps(picture, 0) > 2


def test_snow_has_a_crisp_edge(camera, world_of):
    thaw = world_of(LEVEL.replace("tree_line: 2000", "tree_line: -600, snow_line: 80"))
    shot = camera(thaw, **GROUND_ONLY)
    blue = np.array([shot.picture((east, 0, 103, 0, -90))[..., 2] for east in range(0, 32, 4)])
    assert (blue < 130).mean() > 0.1 and (blue > 190).mean() > 0.1
    assert ((blue > 130) & (blue < 190)).mean() < 0.06


def test_a_road_has_two_ruts_and_a_grassy_crown(camera, world_of):
    world = world_of(OPEN + "  - {kind: road, through: [[0, -500], [0, 500]], width: 6}")
    shot = camera(world, **GROUND_ONLY)
    pictures = np.concatenate([shot.picture((0, north, 108, 0, -90)) for north in range(0, 60, 12)])
    east = (np.arange(160) - 79.5) / shot.view.focal * 8

    def strip(middle):
        return pictures[:, np.abs(east - middle) < 0.2]

    def greenness(middle):
        return strip(middle)[..., 1].mean() / strip(middle)[..., 0].mean()

    for side in (-1, 1):
        assert greenness(1.3 * side) + 0.06 < min(greenness(0), greenness(4 * side))
        assert steps(strip(1.3 * side), 0) < 0.7 * steps(
            strip(2.2 * side), 0
        )  # wheels sweep the gravel aside


def test_a_rivers_banks_vary_and_have_no_white_rim(camera, world_of):
    world = world_of(OPEN + "  - {kind: river, through: [[0, -900], [0, 900]], width: 30, level: 99}")
    shot = camera(world, **{**GROUND_ONLY, "screen_heigth": 480, "time_of_day": 8})
    red, green, blue = np.moveaxis(shot.picture((0, 0, 400, 0, -90)), 2, 0)
    widths = (red > green)[:, 55:105].sum(axis=1)  # of bare bank, in each row
    assert np.percentile(widths, 90) > 2 * np.percentile(widths, 10) + 2
    assert (blue > 170).mean() < 0.001


@pytest.mark.parametrize("quality", ["low", "medium"])
def test_a_steep_river_is_white_and_its_foam_moves_downstream(camera, world_of, quality):
    def river(fall, seconds):
        line = f"through: [[0, -200], [0, 200]], width: 40, level: [{100 + fall}, {100 - fall}]"
        shot = camera(
            world_of(OPEN + f"  - {{kind: river, {line}}}"),
            **{**GROUND_ONLY, "quality": quality, "time_of_day": 9},
        )
        for each in seconds:
            shot.engine.draw_settled(Pose((0, 0, 125), 0, -90), shot.settings.size, each)
            yield shot.engine.picture()[:, 40:120, 0].astype(float)

    (calm,), (before, after) = river(0.5, [1.1]), river(40, [1.1, 1.4])
    assert (calm > 130).mean() < 0.02 < 0.3 < (before > 130).mean()
    shifts = range(-16, 17)
    misfits = [np.abs(np.roll(after, rows, axis=0) - before)[20:-20].mean() for rows in shifts]
    assert shifts[np.argmin(misfits)] >= 5  # north is up the picture


def test_the_close_layers_are_optional_and_can_be_replaced(camera, world_of, tmp_path):
    shutil.copytree(SHIPPED / "data/textures/LOD1/ground", tmp_path / "textures/LOD1/ground")
    Image.new("RGB", (8, 8), (128, 128, 255)).save(tmp_path / "textures/LOD1/flat.png")
    shipped = (SHIPPED / "data/materials.yaml").read_text().partition("  water:")[0]
    eight = re.sub(r" +(litter|crag|gravel|drift): .*\n", "", shipped)
    for name in ("litter", "crag", "gravel", "drift"):
        for file in tmp_path.glob(f"textures/LOD1/ground/{name}*"):
            file.unlink()

    def floor(materials):
        (tmp_path / "mine.yaml").write_text(materials)
        shot = camera(world_of(WOOD + "materials: mine.yaml"), **CLEAR, shadows=False)
        return shot.picture((3, 3, 100.5, 0, -90))

    built_in = camera(world_of(WOOD), **CLEAR, shadows=False).picture((3, 3, 100.5, 0, -90))
    assert np.abs(floor(eight) - built_in).mean() < 2
    assert steps(floor(eight + "      litter: {colour: flat.png, normal: flat.png}\n"), 0) < 0.6 * steps(
        built_in, 0
    )
    with pytest.raises(UserError, match=r"mine\.yaml.*`normal`"):
        floor(eight + "      litter: {colour: flat.png}\n")
