"""A .glb is the land: whole, within its error, the right way round and in its colours."""

import json
import re
import struct

import numpy as np
import pytest
import trimesh
from matplotlib.tri import LinearTriInterpolator, Triangulation
from PIL import Image

import terrain_demo as td
from terrain_demo.capture import mesh_export
from terrain_demo.cli import main
from terrain_demo.lod import whole_mesh
from tests.support.lands import fractal
from tests.support.maps import UTM, heights_of, opened, write_gdal

HILLS = fractal((97, 131), 400) + 50


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch, tmp_path):
    """A small map then has many blocks, some of them slivers."""
    monkeypatch.setattr(whole_mesh, "BLOCK_CELLS", 32)
    monkeypatch.chdir(tmp_path)


def loaded(file="a.glb"):
    return trimesh.load(file, force="mesh", process=False)


def document(file="a.glb"):
    with open(file, "rb") as stream:  # noqa: PTH123
        return json.loads(stream.read(struct.unpack("<12xI4x", stream.read(20))[0]))


def worst_error(mesh, land, xs, ys):
    """The greatest distance in metres from the mesh to the land, over a grid."""
    east, up, south = mesh.vertices.T
    x, y = np.meshgrid(xs, ys)
    surface = LinearTriInterpolator(Triangulation(east, -south, mesh.faces), up)(x, y)
    assert not surface.mask.any()
    return np.abs(surface - land.height(x, y)).max()


def assert_watertight(mesh):
    edges, uses = np.unique(mesh.edges_sorted, axis=0, return_counts=True)
    ends, (low, high) = mesh.vertices[edges][..., ::2], mesh.bounds[:, ::2]
    is_on_rim = ((ends == low).all(axis=1) | (ends == high).all(axis=1)).any(axis=1)
    assert np.array_equal(uses, 2 - is_on_rim)
    assert (mesh.face_normals[:, 1] > 0).all()


def colour_at(mesh, x, y, texture="baseColorTexture"):
    """The texture's colour at a place, found by the mesh's own coordinates."""
    picture = getattr(mesh.visual.material, texture)
    places = np.column_stack([mesh.vertices[:, 0], -mesh.vertices[:, 2], np.ones(len(mesh.vertices))])
    u, v = (x, y, 1) @ np.linalg.lstsq(places, mesh.visual.uv)[0]
    return np.array(picture.getpixel((int(u * picture.width), int((1 - v) * picture.height))))


@pytest.mark.parametrize("error", [0, 0.5, 8, 1000])
@pytest.mark.parametrize("shape", [(97, 131), (34, 66), (2, 40)])
def test_the_mesh_is_watertight_and_within_its_error_of_every_sample(shape, error):
    heights = HILLS[: shape[0], : shape[1]].copy()
    heights[::13, ::16] += 90  # spikes, some on the blocks' sides
    with td.Terrain(heights, cell_size=10) as land:
        land.run("crater 320 10 150 40")
        land.export("a.glb", error=error, texture=0)
        assert_watertight(mesh := loaded())
        worst = worst_error(mesh, land, *(10.0 * np.arange(count) for count in shape[::-1]))
    assert worst <= error + 1e-3
    assert error != 8 or (worst > 4 and len(mesh.faces) < 1.2 * heights.size)


def test_normals_are_the_slopes_and_level_ground_takes_few_triangles():
    north, east = np.mgrid[32:-1:-1, :33]
    with td.Terrain(3.0 * east + 4.0 * north, cell_size=10) as land:
        land.export("a.glb", texture=0)
    (mesh,) = trimesh.load("a.glb", process=False).geometry.values()
    assert len(mesh.faces) == 2
    np.testing.assert_allclose(mesh.vertex_normals, [np.array([-0.3, 1, 0.4]) / 1.25**0.5] * 4, atol=1e-6)


def test_a_far_region_of_endless_land_keeps_its_place_and_its_precision(tmp_path):
    (tmp_path / "w.yaml").write_text("seed: 3")
    with td.Terrain("w.yaml") as land:
        land.export("a.glb", region=(4_000_002, -300, 4_000_300, -100), error=0.05, texture=0)
        assert_watertight(mesh := loaded())
        assert mesh.bounds[:, ::2].tolist() == [[4_000_002, 100], [4_000_300, 300]]
        assert worst_error(mesh, land, np.arange(4_000_002, 4_000_301, 2), np.arange(-300, -99, 2)) <= 0.05


def test_with_no_error_given_the_mesh_fits_a_budget_and_says_how_true_it_is(monkeypatch):
    monkeypatch.setattr(mesh_export, "USUAL_TRIANGLES", 3000)
    with td.Terrain(HILLS, cell_size=10) as land:
        error = float(re.search(r"within (\S+) m", land.export("a.glb", texture=0))[1])
        assert 1000 < len(loaded().faces) <= 3000
        assert worst_error(loaded(), land, 10.0 * np.arange(131), 10.0 * np.arange(97)) <= error
        monkeypatch.setattr(mesh_export, "_MAP_SAMPLES", 2000)
        assert "finer samples" in land.export("a.glb", texture=0)
        assert loaded().extents[::2].tolist() == [1300, 960]
        assert "131 x 97 samples" in land.export("a.glb", error=20, texture=0)


def test_the_texture_has_the_drape_the_sea_and_the_scorch_where_they_are_and_it_opens_as_a_prop(world_of):
    quarters = np.array([[(200, 40, 40), (40, 160, 60)], [(230, 220, 90), (128, 128, 128)]], np.uint8)
    Image.fromarray(quarters.repeat(32, 0).repeat(32, 1)).save("photo.png")
    heights = np.full((65, 129), 30, np.float32)
    heights[48:, 100:] = -50
    np.save("land.npy", heights)
    options = "--set", "DRAPE=photo.png", "--set", "SEA_LEVEL=0", "--exec", "crater 320 320 60 10"
    assert main(["export", "land.npy", "-o", "a.glb", "--texture", "256", *options]) == 0
    mesh = loaded()
    assert mesh.visual.material.baseColorTexture.size == (256, 128) and mesh.bounds[0, 1] == 0
    for (x, y), colour in zip(
        [(99, 550), (900, 550), (99, 99), (800, 99)], quarters.reshape(4, 3), strict=True
    ):
        np.testing.assert_allclose(colour_at(mesh, x, y), colour, atol=4)
    red, _, blue = colour_at(mesh, 1200, 60)
    assert blue > red + 20 and colour_at(mesh, 320, 320).max() < 80
    assert colour_at(mesh, 1200, 60, "metallicRoughnessTexture")[1] < 60
    assert colour_at(mesh, 99, 99, "metallicRoughnessTexture")[1] == 255
    (prop,) = world_of("seed: 1\nprops: [{model: a.glb, at: [0, 0], height: 500}]").props
    assert sum(len(part.triangles) for part in prop.parts) == len(mesh.faces)


def test_the_texture_of_bare_land_is_its_ground_or_its_colour_scale():
    ramp = np.tile(np.linspace(0, 100, 65), (65, 1))
    with td.Terrain(ramp, cell_size=10, biome="desert") as land:
        land.export("a.glb", texture=64)
        red, green, blue = colour_at(loaded(), 320, 320)
        assert red > green > blue
        land.export("a.glb", texture=64, drape="height", drape_colours="black,white")
    np.testing.assert_allclose([colour_at(loaded(), x, 320)[1] for x in (165, 485)], (66, 193), atol=4)


def test_a_georeferenced_mesh_says_where_it_is(tmp_path):
    with td.Terrain(write_gdal(tmp_path / "map.tif", HILLS, **UTM)) as land:
        land.export("a.glb", region=(300, 200, 900, 800), texture=0)
        facts = document()["nodes"][0]["extras"]
        place = land.locate(facts["south_west_latitude"], facts["south_west_longitude"])
    assert place == pytest.approx((300, 200), abs=0.01) and "copyright" not in document()["asset"]


@pytest.mark.parametrize(
    ("file", "options", "cause"),
    [
        ("a.glb", {"error": -1}, "0 or more"),
        ("a.glb", {"error": 0}, "limit of 5,000 triangles"),
        ("a.glb", {"texture": 99999}, "16 to 8192"),
        ("a.glb", {"region": (0, 0, 500, 0)}, "no area"),
        ("a.glb", {"region": (0, 0, 5000, 50)}, "past the map"),
        ("a.tif", {"error": 1}, "for a .glb"),
        ("a.obj", {}, "a mesh as .glb"),
        ("a.png", {"samples": 1}, "from 2 to 16385"),
        ("a.png", {"samples": 33, "step": 5}, "only one"),
    ],
)
def test_what_cannot_be_done_is_refused_and_nothing_is_written(tmp_path, monkeypatch, file, options, cause):
    monkeypatch.setattr(mesh_export, "MAX_TRIANGLES", 5000)
    with td.Terrain(HILLS, cell_size=10) as land, pytest.raises(td.UserError, match=cause):
        land.export(file, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", [".raw", ".r16", ".png", ".tif", ".npy"])
def test_samples_gives_a_square_grid_from_corner_to_corner(tmp_path, suffix):
    with td.Terrain(HILLS, cell_size=10) as land:
        land.export(f"a{suffix}", samples=33)
        wanted = land.height(np.linspace(0, 1300, 33), np.linspace(960, 0, 33)[:, None])
    np.testing.assert_allclose(heights_of(opened(tmp_path / f"a{suffix}").land), wanted, atol=0.01)


def test_the_figures_for_unity_and_unreal_give_the_true_sizes_and_heights(capsys):
    np.save("land.npy", HILLS)
    assert main(["export", "land.npy", "-o", "a.raw", "--samples", "65"]) == 0
    levels = np.fromfile("a.raw", "<u2").reshape(65, 65).astype(float)[[0, -1]][:, [0, -1]]
    corners, printed = HILLS[[0, -1]][:, [0, -1]], capsys.readouterr().out
    unity = re.search(r"Size X (\S+), Y (\S+), Z (\S+); Position Y (\S+)\.\n", printed)
    wide, high, long, foot = map(float, unity.groups())
    assert (wide, long) == (1300, 960)
    np.testing.assert_allclose(foot + high * levels / 65535, corners, atol=0.01)
    x, y, z, middle = map(
        float, re.search(r"Scale X (\S+), Y (\S+), Z (\S+); \w+ Z (\S+)\. ", printed).groups()
    )
    assert (64 * x / 100, 64 * y / 100) == (1300, 960)
    np.testing.assert_allclose((middle + (levels - 32768) / 128 * z) / 100, corners, atol=0.01)
