"""The promises of the LOD, measured in what real GL draws."""

from functools import cache, partial

import numpy as np
import pytest

from terrain_demo.base.geometry import Pose, View
from terrain_demo.bench.pixel_error import drawn_points, pixel_errors
from terrain_demo.terrain.dem.elevation import read_elevation
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.heightmap import Heightmap
from tests.support import lands
from tests.support.camera import BARE, holes

AWKWARD = [lands.rough, lands.cliffed, lands.oblong, lands.spiked]


def poses(land, count, seed=0):
    rng = np.random.default_rng(seed)
    extent = (np.array(land.samples) - 1) * land.cell
    for _ in range(count):
        x, y = extent * rng.uniform(0.05, 0.95, 2)
        z = height_at(land, x, y) + 10 ** rng.uniform(1, 3.7)
        yield Pose((x, y, float(z)), rng.uniform(0, 360), rng.uniform(-90, 0), rng.uniform(-40, 40))


def errors_in(camera, land, pose):
    depth = camera.depth(pose)
    return depth, pixel_errors(drawn_points(depth, camera.view), camera.view, partial(height_at, land))


def test_the_measure_itself():
    view = View(Pose((0, 0, 0)), (200, 100), 90, 1e4)  # a focal length of 50 pixels
    errors = pixel_errors(np.array([[30.0, 100, -10]]), view, lambda x, y: np.array([-16.0]))
    assert errors == pytest.approx([3])


@pytest.mark.parametrize(("lod_error", "fov"), [(2, 60), (0.5, 30), (6, 110)])
@pytest.mark.parametrize("make", AWKWARD)
def test_error_is_within_its_bound_and_there_are_no_holes(camera, make, lod_error, fov):
    land = make()
    shot = camera(land, **BARE, lod_error=lod_error, fov=fov)
    for pose in poses(land, 8, seed=fov):
        depth, errors = errors_in(shot, land, pose)
        assert holes(depth, shot.view, land) == 0, pose
        if len(errors):
            assert np.percentile(errors, 99.9) <= lod_error, pose
            assert errors.max() <= 4 * lod_error, pose


def test_error_over_real_mountains(camera, samples):
    read = read_elevation(samples / "N44W072.hgt")
    land = Heightmap(read.heights, read.cell)
    shot = camera(land, **BARE, screen_width=640, screen_heigth=360)
    for pose in [
        (52000, 24000, 1500, 30, -8),
        (55400, 30100, 1950, 200, -20),
        (40000, 40000, 9000, 120, -30),
    ]:
        errors = errors_in(shot, land, pose)[1]
        assert 0.3 < np.percentile(errors, 99.9) <= 2
        assert errors.max() <= 8


def test_lod_off_draws_the_full_resolution_ground(camera):
    land = lands.oblong()
    errors = errors_in(camera(land, **BARE, lod="off"), land, (200, 300, 1100, 65, -25))[1]
    assert len(errors) > 20_000
    assert np.percentile(errors, 99.9) < 0.05


def test_triangles_follow_the_lod_settings(camera):
    def count(**changes):
        return camera(lands.rough(), **BARE, **changes).draw((50, 50, 1200, 45, -20)).draw_list.triangles

    assert 2 * count(lod_error=8) < count(lod_error=2) < 0.7 * count(lod="off")
    near, far = (count(lod="distance", scale_distance=metres) for metres in (400, 800))
    assert 2.5 * near < far < count(lod="off")


@pytest.mark.parametrize(
    "changes",
    [{"lod": "distance", "scale_distance": 60}, {"lod_error": 100}, {"lod": "off"}, {"quality": "high"}],
)
def test_no_background_shows_through_a_cliff_at_any_distance(camera, changes):
    land = lands.cliffed()
    shot = camera(land, **BARE, **changes)
    over_the_corner = [(2048, 2048, z, 0, -90) for z in (1200, 3000, 20000)]
    facing_the_cliff = [(2048 - gap, 2040, 600, 90, -20) for gap in (30, 400, 2000)]
    for pose in [*over_the_corner, *facing_the_cliff, *poses(land, 4)]:
        if changes.get("scale_distance") or changes.get("lod_error"):
            pose = pose if isinstance(pose, Pose) else Pose(pose[:3], *pose[3:])
            pose = Pose((*pose.position[:2], max(pose.position[2], 1100)), pose.heading, pose.pitch)
        assert holes(shot.depth(pose), shot.view, land) == 0, pose


def test_no_holes_while_tiles_are_still_arriving(camera):
    land = lands.cliffed()
    shot = camera(land, **BARE)
    unsettled = 0
    for pose in [(1900, 2000, 1150, 80, -50), (300, 3800, 1150, 140, -40)]:
        while True:
            assert holes(shot.depth(pose, live=True), shot.view, land) == 0
            if shot.report.settled:
                break
            unsettled += 1
    assert unsettled > 3


def test_creeping_over_thresholds_moves_neither_the_ground_nor_the_light(camera, monkeypatch):
    """Each pair of frames is a millimetre apart, on either side of a change of mesh or of page."""
    land = lands.hills()
    shot = camera(land, fog=False, texture_0=False, screen_width=480, screen_heigth=270)

    def pose(y):
        return (1500, y, 480, 0, -20)

    @cache
    def triangles(y):
        with monkeypatch.context() as patch:  # the search needs no pixel
            patch.setattr(shot.engine.renderer, "draw", lambda *_: 0)
            return shot.draw(pose(y)).draw_list.triangles

    for start in range(100, 1000, 110):
        before, after = start, start + 110
        while after - before > 0.001:
            middle = (before + after) / 2
            # Follow the larger change, so as to find a real threshold and not a tile leaving the frustum.
            counts = triangles(before), triangles(middle), triangles(after)
            before, after = (before, middle) if np.ptp(counts[:2]) > np.ptp(counts[1:]) else (middle, after)
        assert triangles(before) != triangles(after)
        # Neither frame is further from the true ground than this, so no point can move more than the sum.
        assert sum(errors_in(shot, land, pose(y))[1].max() for y in (before, after)) <= 2 * 2
        change = np.abs(shot.picture(pose(before)) - shot.picture(pose(after))).max(axis=2)
        # Several tiles may change at once, and each moves some pixels by a fraction.
        assert (change > 12).mean() < 0.01 and change.mean() < 0.5


@pytest.mark.parametrize("shape", [(173, 300), (512, 512), (513, 513), (2, 2), (3, 130)])
def test_a_map_is_drawn_to_its_exact_extent(camera, shape):
    cell = 3000 / (shape[1] - 1), 2000 / (shape[0] - 1)
    shot = camera(lands.flat(shape, cell), **BARE)
    depth = shot.depth((1500, 1000, 2100, 0, -90))
    points = drawn_points(depth, shot.view)
    pixel = 2000 / shot.view.focal
    assert points.min(axis=0) == pytest.approx([0, 0, 100], abs=pixel)
    assert points.max(axis=0) == pytest.approx([3000, 2000, 100], abs=pixel)
    assert len(points) == pytest.approx(3000 * 2000 / pixel**2, rel=0.01)


def test_a_raised_f_reads_from_above_with_north_up(camera):
    letter = np.array([[1, 1, 1], [1, 0, 0], [1, 1, 0], [1, 0, 0], [1, 0, 0]], np.float32)
    land = Heightmap(np.kron(letter, np.ones((20, 20), np.float32)) * 30, (10.0, 10.0))
    shot = camera(land, **BARE)
    depth = shot.depth((295, 495, 1000, 0, -90))
    rows, columns = (np.rint(centre + np.array(offsets) * 200 * shot.view.focal / 1000).astype(int)
                     for centre, offsets in ((90, range(-2, 3)), (160, range(-1, 2))))  # fmt: skip
    assert (depth[np.ix_(rows, columns)] < 985).tolist() == letter.astype(bool).tolist()


@pytest.mark.parametrize("z_depth", [16, 24])
def test_depth_is_good_to_one_part_in_100_000(camera, z_depth):
    shot = camera(lands.flat(cell=(500.0, 500.0)), **BARE, z_depth=z_depth)
    depth = shot.depth((16000, 100, 400, 0, -20))
    up = (90 - np.arange(180) - 0.5) / shot.view.focal
    sinking = -(shot.view.axes[2, 2] + up * shot.view.axes[1, 2])
    ground = sinking > 0.03
    assert depth.dtype == np.float32
    assert np.isinf(depth[sinking < 0]).all()
    assert depth[ground] == pytest.approx(np.repeat(300 / sinking[ground, None], 320, axis=1), rel=1e-5)


def test_a_ramp_of_one_metre_at_3000_m_has_no_steps(camera):
    ramp = np.tile(np.linspace(3000, 3001, 257, dtype=np.float32), (257, 1))
    shot = camera(Heightmap(ramp, (0.1, 0.1)), **BARE)
    points = drawn_points(shot.depth((12.8, 12.8, 3010, 0, -90)), shot.view)
    assert np.abs(points[:, 2] - 3000 - points[:, 0] / 25.6).max() < 0.002
