import numpy as np
import pytest

from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.world.collision.solids import Solids
from tests.support import lands
from tests.support.solids import box, crossed, distances, ground_triangles, prop, sheet, triangles_of

pytestmark = pytest.mark.quick

FAR = np.array([5e6, -5e6, 0])
WALL = sheet((0, -50, -50), (0, 0, 100), (0, 100, 0), cuts=20)  # faces west


def small_land():
    return Heightmap(np.random.default_rng(0).uniform(0, 20, (14, 19)).astype(np.float32), (3.0, 5.0))


def among(*meshes, origin=(0, 0, 0)):
    return Solids(lands.flat(height=-1e4), [prop(mesh, origin) for mesh in meshes])


def test_a_shot_hits_the_first_of_ground_and_props():
    rng, land = np.random.default_rng(1), small_land()
    props = [prop(rng.normal(size=(12, 3, 3)) * 6, rng.uniform(10, 50, 3)) for _ in range(4)]
    solids, ground = Solids(land, props), ground_triangles(land)
    triangles, kinds = np.concatenate([ground, triangles_of(*props)]), []
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    for _ in range(250):
        start = rng.uniform(-10, 70, 3)
        way = (rng.uniform(0, (54, 65, 30)) - start) * np.append(rng.random(2) < 0.8, 1)
        way, reach = way / np.linalg.norm(way), rng.choice([30, 45_000])
        fractions = crossed(triangles, start, start + way * reach)
        fractions[: len(ground)][normals[: len(ground)] @ way > 0] = np.inf
        hit, first = solids.shoot(start, way * 3, reach), fractions.argmin()
        assert (hit is None) == np.isinf(fractions[first])
        kinds.append(hit and hit.is_ground)
        if hit:
            assert hit.point == pytest.approx(start + way * reach * fractions[first])
            assert hit.is_ground == (first < len(ground))
            facing = normals[first] * -np.sign(normals[first] @ way)
            assert hit.normal == pytest.approx(facing / np.linalg.norm(facing))
    assert min(map(kinds.count, (None, True, False))) > 10


def test_a_long_shot_finds_the_same_ground_as_a_fine_march(built_in):
    solids, start = Solids(built_in.land, built_in.props), np.array([-9000.0, -14000, 900])
    for aim in (1100, 6900, 1500), (5200, -2200, 300), (-30000, 15000, 0):
        hit = solids.shoot(start, aim - start, 45_000)
        x, y, z = np.linspace(start, hit.point, 8000).T
        above = z - height_at(built_in.land, x, y)
        assert above[:-1].min() > 0 and abs(above[-1]) < 1e-6
    assert solids.shoot(start, (1, 1, 0.2), 45_000) is None
    assert solids.shoot(start, (0, 0, 0), 45_000) is None


def test_the_ground_is_asked_afresh():
    solids = Solids(lands.flat(), [])
    for height in 100, 40:
        solids.land._heights[:] = height
        assert solids.shoot((300, 300, 500), (0, 0, -1), 1000).point == pytest.approx((300, 300, height))
        assert (solids.ground_near((300, 300, 0), 5)[..., 2] == height).all()


def test_near_and_closest_equal_brute_force_among_props_far_apart():
    rng = np.random.default_rng(2)
    origins = [FAR, FAR + 4, FAR + 3e5, -FAR]
    props = [prop(rng.normal(size=(30, 3, 3)) * 3, origin) for origin in origins]
    solids, triangles = Solids(lands.flat(), props), triangles_of(*props)
    for point in np.repeat(origins, 15, axis=0) + rng.normal(size=(60, 3)) * 5:
        every = distances(triangles, point)
        assert sorted(solids.near(point, 3).tolist()) == sorted(triangles[every <= 3].tolist())
        nearest = solids.closest(point, 3)
        assert (nearest is None) == (every.min() > 3)
        assert nearest is None or np.linalg.norm(nearest - point) == pytest.approx(every.min(), abs=1e-7)


def test_no_grid_is_built_until_something_comes_near(built_in):
    solids = Solids(built_in.land, built_in.props)
    assert tuple(solids.glide((0, 0, 900), (-2000, -2000, 900), 0.6).end) == (-2000, -2000, 900)
    assert solids.near((0, 0, 900), 50).shape == (0, 3, 3)
    assert not solids._grids
    assert not solids.shoot((-150, 380, 900), (0, 0, -1), 1000).is_ground
    assert len(solids._grids) == 1


@pytest.mark.parametrize("centre", [(25, 31, 0), (1, 64, 9), (-3, 20, 0)])
def test_the_ground_under_a_circle_is_the_maps_own_triangles(centre):
    land = small_land()
    every, found = ground_triangles(land), Solids(land, []).ground_near(centre, 8)
    gaps = distances(every * (1, 1, 0), np.multiply(centre, (1, 1, 0)))

    def corners(triangles):
        return {frozenset(map(tuple, triangle)) for triangle in triangles}

    assert corners(every[gaps < 8]) <= corners(found) <= corners(every[gaps < 8 + 5])
    assert (np.cross(found[:, 1] - found[:, 0], found[:, 2] - found[:, 0])[:, 2] > 0).all()


def test_a_wide_circle_gets_coarser_ground_that_stays_on_the_map():
    land = lands.oblong()
    solids = Solids(land, [])
    found = solids.ground_near((2000, 1000, 0), 1e5, max_cells=16)
    assert 30 < len(found) <= 2 * 16**2
    area = np.cross(found[:, 1] - found[:, 0], found[:, 2] - found[:, 0])[:, 2].sum() / 2
    assert area == pytest.approx(699 * 7 * 172 * 19)
    assert found[..., 2] == pytest.approx(height_at(land, found[..., 0], found[..., 1]))
    assert solids.ground_near((-500, 1000, 0), 100).shape == (0, 3, 3)


@pytest.mark.parametrize("origin", [np.zeros(3), FAR])
def test_a_sphere_slides_along_a_wall_without_catching_on_its_seams(origin):
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0]
    solids, at = among(WALL @ turn, origin=origin), np.array([-0.7, -20, 1]) @ turn + origin
    for step in range(1, 80):
        at = solids.glide(at, at + np.array([0.2, 0.5, 0]) @ turn, 0.6).end
        assert turn @ (at - origin) == pytest.approx((-0.6, step / 2 - 20, 1), abs=2e-3)


@pytest.mark.parametrize("length", [3, 1e3, 1e8])
@pytest.mark.parametrize("side", [-1, 1])
def test_no_speed_gets_through_a_sheet_from_either_side(length, side):
    end = among(WALL).glide((2 * side, 1, 2), (-length * side, 1, 2), 0.6).end
    assert end == pytest.approx((0.6 * side, 1, 2), abs=2e-3)


@pytest.mark.parametrize("half_angle", [5, 45, 80])
def test_it_comes_to_rest_in_a_corner_and_can_go_along_it_and_leave(half_angle):
    sin, cos = np.sin(np.radians(half_angle)), np.cos(np.radians(half_angle))
    solids = among(*(sheet((0, 0, -50), (-40 * cos, side * 40 * sin, 0), (0, 0, 100), 3) for side in (-1, 1)))
    trail = [np.array([-0.6 / sin - 3, 0.1, 0])]
    for _ in range(25):
        trail.append(solids.glide(trail[-1], trail[-1] + (0.5, 0.03, 0), 0.6).end)
    assert trail[-1] == pytest.approx((-0.6 / sin, 0, 0), abs=0.02)
    assert np.ptp(trail[-10:], axis=0).max() < 1e-9
    assert solids.glide(trail[-1], trail[-1] + (1, 0, 2), 0.6).end[2] == pytest.approx(2)
    assert solids.glide(trail[-1], trail[-1] - (1, 0, 0), 0.6).end == pytest.approx(trail[-1] - (1, 0, 0))


def test_a_sphere_that_starts_overlapping_gets_out_but_no_deeper():
    solids = among(WALL)
    assert solids.glide((-0.2, 0, 0), (5, 9, 0), 0.6).end == pytest.approx((-0.2, 9, 0), abs=1e-6)
    for start in -0.2, 0:
        assert tuple(solids.glide((start, 0, 0), (-5, 0, 0), 0.6).end) == (-5, 0, 0)
    solids, at = among(box((-0.3, -9, -9), (0.3, 9, 9))), np.array([0.1, 1, 2])
    for _ in range(20):
        at = solids.glide(at, at - (0.07, 0, 0), 0.6).end
    assert at == pytest.approx((-1.3, 1, 2))


def test_a_sphere_is_stopped_just_where_a_fine_march_first_touches():
    rng, stopped = np.random.default_rng(3), 0
    for n in range(60):
        triangle = rng.normal(size=(3, 3))[[0, 1, 2] if n % 4 else [0, 1, n % 8 // 4]]
        solids, start, end = among(triangle), rng.normal(size=3) + 5, rng.normal(size=3) - 5
        march = np.linspace(start, end, 2000)
        gaps = distances(triangle - march[:, None], 0)
        contact = solids._first_contact(start, end, 0.6)
        assert (contact is None) == (gaps.min() > 0.6)
        if contact:
            assert contact.fraction == pytest.approx(np.argmax(gaps < 0.6) / 1999, abs=2e-3)
            stopped += 1
    assert 15 < stopped < 50
