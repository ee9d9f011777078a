"""A cover raster puts each kind of ground where it says, however it is stored, and changes no height."""

import tracemalloc

import numpy as np
import pytest
import rasterio
import rasterio.warp
from PIL import Image
from rasterio.transform import Affine

from terrain_demo.base.errors import UserError
from terrain_demo.terrain.dem import cover_classes
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import Edit
from terrain_demo.terrain.heightfield import TileKey
from terrain_demo.terrain.page_source import FOREST, PAGE_BORDER
from terrain_demo.terrain.points import grid_points
from terrain_demo.terrain.tiles import TileOptions, make_tile
from terrain_demo.world.info import describe
from tests.support.maps import UTM, degrees, opened, refused, write, write_gdal

pytestmark = pytest.mark.filterwarnings("error")

# The map is 64 x 64 samples, 30 x 20 m apart. These are the middles of its quarters: NW, NE, SW and SE.
X, Y = np.array([470.0, 1420, 470, 1420]), np.array([950.0, 950, 310, 310])
EVERYWHERE = grid_points(np.arange(5, 1890, 7.0), np.arange(5, 1260, 7.0))


def quarters(*values, dtype=np.uint8, side=32):
    return np.array(values, dtype).reshape(2, 2, *np.shape(values[0])).repeat(side, 0).repeat(side, 1)


@pytest.fixture
def land(tmp_path):
    return write_gdal(tmp_path / "land.tif", np.tile(np.linspace(200, 210, 64), (64, 1)), **UTM)


def kinds(land):
    """Return what covers the middle of each quarter."""
    points = EditedLand(land).patch(X, Y).points
    masks = {
        name: points[name] for name in ("water", "ice", "sand", "dirt", "town", "marsh", "bare", "forest")
    }
    masks |= {"fields": 1 - points["rugged"] if land.parcels(X, Y) else 0 * X, "scrub": 2 * points["scrub"]}
    return [next((name for name, mask in masks.items() if mask[i] > 0.6), "grass") for i in range(4)]


@pytest.mark.parametrize("dtype", ["u1", "i2", "u4", "f4"])
@pytest.mark.parametrize(
    ("codes", "scheme", "expected"),
    [
        ((10, 80, 40, 50), "WorldCover", "forest water fields town"),
        ((20, 30, 60, 70), "WorldCover", "scrub grass bare ice"),
        ((42, 11, 82, 24), "NLCD", "forest water fields town"),
        ((52, 71, 31, 95), "NLCD", "scrub grass bare marsh"),
    ],
)
def test_known_codes_are_recognised(tmp_path, land, codes, scheme, expected, dtype):
    read = opened(land, cover=str(write_gdal(tmp_path / "a.tif", quarters(*codes, dtype=dtype), **UTM)))
    assert kinds(read.land) == expected.split()
    assert f"{scheme}'s codes" in read.facts["assumed"][-1] and tmp_path / "a.tif" in read.sources
    assert list(read.facts["cover"].values()) == pytest.approx([0.25] * 4, abs=0.02)


def test_a_cover_in_another_coordinate_system_is_reprojected_and_a_palette_is_no_matter(tmp_path, land):
    codes, place = np.zeros((300, 400), np.uint8), degrees(14.99, 45.16, 1e-4)
    rasterio.warp.reproject(
        quarters(10, 80, 30, 70), codes, src_transform=UTM["transform"], src_crs=UTM["crs"],
        dst_transform=place["transform"], dst_crs=place["crs"],
    )  # fmt: skip
    file = write_gdal(tmp_path / "a.tif", codes, palette={10: (255, 0, 0), 80: (0, 255, 0)}, **place)
    assert kinds(opened(land, cover=str(file)).land) == ["forest", "water", "grass", "ice"]


def test_where_the_cover_has_no_data_the_biome_decides(tmp_path, land):
    file = write_gdal(tmp_path / "a.tif", quarters(70, 70, 9, 9)[:48], nodata=9, **UTM)
    read, (x, y) = opened(land, cover=str(file), biome="tropical"), EVERYWHERE
    x, y = x[y < 560], y[y < 560]
    assert (read.land.patch(x, y).forest == opened(land, biome="tropical").land.patch(x, y).forest).all()
    assert "says nothing of 50%" in read.facts["assumed"][-1]


def test_borders_follow_the_true_ones_but_no_pixel(tmp_path, land):
    rows, columns = np.mgrid[:64, :64]
    file = write_gdal(tmp_path / "a.tif", np.where(columns < 20 + rows // 3, 10, 30).astype(np.uint8), **UTM)
    x, y = np.arange(400, 1400, 1.0), np.arange(40, 1220, 1.0)
    forest = opened(land, cover=str(file)).land.patch(*grid_points(x, y)).forest.reshape(len(y), -1)
    border = (x[0] + forest.sum(axis=1)) / 30 + 0.5  # in pixels
    assert np.abs(border - (20 + (63 - y / 20 - 1) / 3)).max() < 1.2
    assert np.abs(np.diff(border)).max() < 0.2  # it has no steps
    assert np.mean(np.abs(border - border.round()) < 0.1) < 0.35  # and does not keep to pixels' edges


def test_near_pages_show_cover_that_is_finer_than_the_map(tmp_path, land):
    codes = np.full((640, 640), 30, np.uint8)
    codes[627:632, 8:12] = 10  # a copse between four samples
    file = write_gdal(
        tmp_path / "a.tif", codes, crs=UTM["crs"], transform=Affine(3, 0, 500000, 0, -2, 5000000)
    )
    _, page = make_tile(opened(land, cover=str(file)).land, TileOptions(), TileKey(-6, 0, 0))
    forest = page.cover[0, PAGE_BORDER:, PAGE_BORDER:, FOREST]
    assert forest[35, 32] > 240 and forest[0, 0] == forest[64, 64] == 0


def test_a_lake_is_drawn_as_water_but_no_height_or_edit_heeds_it(tmp_path, land, world_of):
    write_gdal(tmp_path / "a.tif", quarters(80, 80, 80, 30), **UTM)
    text = "map: {file: land.tif%s}\nmarkers: [{kind: hills, at: [1420, 950], radius: 200, height: 30}]"
    plain, wet = world_of(text % ""), world_of(text % ", cover: a.tif")
    edits = (Edit("crater", 470.0, 310.0, 80.0, 20.0),)
    for key in TileKey(0, 0, 0), TileKey(-2, 0, 0), TileKey(-2, 0, 1):
        one, other = (make_tile(each.land.base, TileOptions(), key, edits)[0] for each in (plain, wet))
        assert (one.heights == other.heights).all() and other.wet.any() and not one.wet.any()
    wet.land.set_edits(edits)
    assert (wet.land.patch(X, Y).water > 0).tolist() == [True, False, False, False]
    assert kinds(world_of(text % ", cover: a.tif", draw_water=False).land.base)[0] == "sand"


def test_no_lake_lies_on_a_cliff(tmp_path):
    cliff = write(tmp_path / "cliff.npy", np.tile(np.arange(64.0) * 10, (64, 1)))
    land = opened(cliff, cover=str(write(tmp_path / "a.png", quarters(80, 80, 80, 80)))).land
    assert (EditedLand(land).patch(X / 3, Y / 3).water < 0).all()


def test_trees_and_hedges_stand_only_in_woods_and_fields(tmp_path, land):
    file = write_gdal(tmp_path / "a.tif", quarters(10, 80, 40, 60), **UTM)
    land = opened(land, cover=str(file)).land
    keys = [TileKey(-4, column, row) for column in range(8) for row in range(8)]
    plants = np.concatenate([make_tile(land, TileOptions(), key)[0].plants for key in keys])
    counts = [
        ((np.abs(plants["x"] - x) < 400) & (np.abs(plants["y"] - y) < 260)).sum()
        for x, y in zip(X, Y, strict=True)
    ]
    assert counts[0] > 1500 and counts[1] == 0 and counts[2] > 200 and counts[3] == 0
    assert (plants["x"] <= 1890).all() and (plants["y"] <= 1260).all()


@pytest.mark.parametrize("name", ["a.png", "a.bmp", "a.jpg", "palette.png"])
def test_flat_colours_are_taken_for_what_they_look_like(tmp_path, land, name):
    image = Image.fromarray(quarters((10, 90, 20), (20, 40, 240), (250, 250, 250), (230, 210, 140), side=100))
    (image.quantize() if name == "palette.png" else image).save(tmp_path / name)
    assert kinds(opened(land, cover=str(tmp_path / name)).land) == ["forest", "water", "ice", "sand"]


@pytest.mark.parametrize("channels", [3, 4])
def test_a_splat_map_blends_its_channels(tmp_path, land, channels):
    weights = np.zeros((64, 256, channels), np.uint8)
    weights[:32, :, 0], weights[:32, :, 1] = np.arange(256), 255 - np.arange(256)
    weights[32:, :128, 2] = weights[32:, 128:, -1] = 255
    read = opened(land, cover=str(write(tmp_path / "a.png", weights)))
    assert kinds(read.land) == ["grass", "dirt", "bare", "ice" if channels == 4 else "bare"]
    x = np.linspace(0, 1890, 50)
    assert read.land.patch(x, 0 * x + 950).points["dirt"] == pytest.approx(x / 1890, abs=0.05)


@pytest.mark.parametrize(
    ("pixels", "legend"),
    [
        (quarters(1, 2, 300, 70, dtype=np.uint16), "{1: forest, 2: sand, 300: marsh}"),
        (quarters(30, 10, 90, 70), "{30: forest, 10: sand}"),
        (
            quarters((1, 2, 3), (0, 0, 255), (99, 0, 99), (0, 255, 0)),
            '{"#010203": forest, "#0000FF": sand, "#630063": marsh, "#00ff00": snow}',
        ),
        (quarters(*np.eye(4) * 255), "{red: forest, green: sand, blue: marsh, alpha: snow}"),
    ],
)
def test_a_world_file_gives_the_legend(tmp_path, land, world_of, pixels, legend):
    write(tmp_path / "a.png", pixels)
    world = world_of(f"map: {{file: land.tif, cover: a.png, legend: {legend}}}")
    assert kinds(world.land.base) == ["forest", "sand", "marsh", "ice"]
    assert "25% forest" in describe(world) and tmp_path / "a.png" in world.files
    assert (
        world_of(f"map: {{file: land.tif, cover: a.png, legend: {legend}}}", cover="none").facts["cover"]
        is None
    )


def test_a_grey_mask_weighs_one_kind(tmp_path, land, world_of):
    write(tmp_path / "a.png", quarters(255, 128, 0, 0))
    world = world_of("map: {file: land.tif, cover: a.png, legend: {white: snow}}")
    assert world.land.patch(X, Y).points["ice"] == pytest.approx([1, 0.5, 0, 0], abs=0.04)


@pytest.mark.parametrize(
    ("legend", "words"),
    [
        ("{10: jungle}", "line 1.*forest"),
        ("{trees: forest}", "line 1.*is not a code"),
        ("{10: forest, red: rock}", "only one of the three"),
        ("{10: forest}", "a.png: holds colours, but the legend lists codes"),
        ('{"#00ff00": forest}', "a.png: has colours that are not in the legend: #ff0000"),
    ],
)
def test_a_wrong_legend_is_explained(tmp_path, land, world_of, legend, words):
    write(tmp_path / "a.png", quarters(*[(0, 255, 0)] * 3, (255, 0, 0)))
    with pytest.raises(UserError, match=words):
        world_of(f"map: {{file: land.tif, cover: a.png, legend: {legend}}}")


def test_a_cover_that_cannot_be_understood_is_explained(tmp_path, land):
    def message(pixels, **place):
        return refused(land, cover=str(write_gdal(tmp_path / "a.tif", pixels, **(place or UTM))))

    assert "a.tif: has codes that are not WorldCover's or NLCD's: 1, 2, 3, 4." in message(
        quarters(1, 2, 3, 4)
    )
    assert "not NLCD's: 7. Say what they are in a world file's `legend`" in message(quarters(11, 41, 52, 7))
    assert "holds 12.5, but codes are whole numbers" in message(quarters(10, 10, 12.5, 20, dtype="f4"))
    assert "outside the map, by its coordinates. Give COVER" in message(quarters(*[10] * 4), **degrees(3, 3))
    assert "give it to DRAPE" in message(np.random.default_rng(0).integers(60, 255, (3, 64, 64), np.uint8))
    (tmp_path / "b.tif").write_bytes((tmp_path / "a.tif").read_bytes()[:900])
    assert "b.tif: cannot be read" in refused(land, cover=str(tmp_path / "b.tif"))


def test_only_a_window_of_a_huge_raster_is_read(tmp_path, land):
    transform = Affine(30, 0, 500000 - 30 * 80_000, 0, -20, 5000000 + 20 * 50_000)
    options = {"crs": UTM["crs"], "transform": transform, "tiled": True, "sparse_ok": True}
    with rasterio.open(
        tmp_path / "a.tif", "w", "GTiff", 160_000, 100_000, 1, dtype="uint8", **options
    ) as file:
        file.write(quarters(42, 11, 71, 12), 1, window=((50_000, 50_064), (80_000, 80_064)))
    opened(land, cover=str(tmp_path / "a.tif"))  # which loads the kernels
    tracemalloc.start()
    read = opened(land, cover=str(tmp_path / "a.tif"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert kinds(read.land) == ["forest", "water", "grass", "ice"] and peak < 20e6


def test_a_window_over_the_limit_is_thinned(tmp_path, land, monkeypatch):
    monkeypatch.setattr(cover_classes, "MAX_CLASS_SAMPLES", 100**2)
    monkeypatch.setattr("terrain_demo.terrain.dem.raster_buffer.STRIP_SAMPLES", 1)
    read = opened(land, cover=str(write(tmp_path / "a.png", quarters(10, 80, 30, 70, side=330))))
    assert kinds(read.land) == ["forest", "water", "grass", "ice"]
    assert "one pixel in 7" in read.facts["assumed"][-1]
    assert list(read.facts["cover"].values()) == pytest.approx([0.25] * 4, abs=0.02)


def test_markers_come_before_the_cover(tmp_path, land, world_of):
    write_gdal(tmp_path / "a.tif", quarters(60, 10, 30, 40), **UTM)
    markers = [
        f"{{kind: {kind}, at: [{x}, {y}], radius: 250}}"
        for kind, x, y in zip(("forest", "meadow", "fields"), X, Y, strict=False)
    ]
    world = world_of(f"map: {{file: land.tif, cover: a.tif}}\nmarkers: [{', '.join(markers)}]")
    assert kinds(world.land.base) == ["forest", "grass", "fields", "fields"]


def test_zion_has_its_real_cover(samples):
    facts = opened(samples / "geo/zion/srtm.tif", cover=str(samples / "geo/zion/nlcd2011.tif")).facts
    assert facts["biome"] == "desert" and list(facts["cover"])[:3] == ["forest", "scrub", "rock"]
