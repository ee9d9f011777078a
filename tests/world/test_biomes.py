"""Each land gets a biome, which changes its look and nothing that users have stored."""

import numpy as np
import pytest

import terrain_demo as td
from terrain_demo.base.errors import UserError
from terrain_demo.settings import DECLARED, Settings
from terrain_demo.terrain.biome import BIOMES
from terrain_demo.terrain.heightfield import TileKey
from terrain_demo.terrain.points import grid_points
from terrain_demo.terrain.tiles import TileOptions, make_tile
from terrain_demo.world.info import describe
from terrain_demo.world.world import open_world
from tests.support.lands import fractal
from tests.support.maps import degrees, lattice, opened, write, write_gdal

HILLS = fractal((129, 129), 1)


def map_at(folder, latitude, longitude, low=100, high=900):
    return write_gdal(folder / "land.tif", low + HILLS * (high - low), **degrees(longitude, latitude))


def points_of(land):
    columns, rows = lattice(land)
    return land.patch(columns.ravel() * land.cell[0], rows.ravel() * land.cell[1]).points


@pytest.mark.parametrize(
    ("place", "biome", "words"),
    [
        ((37.3, -113, 1000, 2900), "desert", "West of North America"),
        ((36.1, -112.1, 700, 2500), "desert", "West of North America"),
        ((23.3, 5.5), "desert", "Sahara"),
        ((-25.3, 131), "desert", "Australia"),
        ((-23.5, -68.5, 2300, 5500), "desert", "Atacama"),
        ((37.7, -119.6, 1200, 2700), "temperate", "middle latitudes"),
        ((44.3, -71.3, 200, 1900), "temperate", "middle latitudes"),
        ((42, 12.5, 5, 115), "temperate", "middle latitudes"),
        ((46, 7.7, 1500, 4400), "alpine", "tree line"),
        ((28, 86.9, 4000, 8800), "alpine", "tree line"),
        ((22.1, -159.5), "tropical", "tropics"),
        ((78, 16), "arctic", "far north"),
        ((-77, 162), "arctic", "far south"),
    ],
)
def test_the_biome_goes_by_the_place(tmp_path, place, biome, words):
    world = open_world(map_at(tmp_path, *place), Settings())
    assert world.land.biome == world.facts["biome"] == biome
    assert any(line.startswith("biome") and words in line for line in describe(world).splitlines())


def test_a_cover_overrules_the_table_of_dry_regions(tmp_path):
    def biome(code, *place):
        cover = write(tmp_path / "a.png", np.full((9, 9), code, np.uint8))
        return opened(map_at(tmp_path, *place), cover=str(cover)).land.biome

    assert biome(10, 37.3, -113) == "temperate" and biome(60, 40, -3) == "desert"


def test_the_setting_lists_every_biome():
    assert all(DECLARED["BIOME"].metadata["kind"].parse(each) == each for each in BIOMES)


def test_a_windy_range_is_wooded_up_to_a_bare_top(tmp_path):
    land = opened(map_at(tmp_path, 44.3, -71.3, 300, 1900)).land
    points, line = points_of(land), land.climate.tree_line
    assert points["forest"][points["height"] < line - 250].mean() > 0.85
    top = points[points["height"] > line + 300]
    assert top["bare"].mean() > 0.85 and not top["forest"].any()


def test_a_desert_is_wooded_only_high_up_and_the_driest_not_at_all(tmp_path):
    points = points_of(opened(map_at(tmp_path, 37.3, -113, 1000, 2900)).land)
    low, high = points[points["height"] < 1400], points[points["height"] > 2300]
    assert low["forest"].mean() < 0.03 and low["scrub"].mean() > 0.15 and high["forest"].mean() > 0.4
    assert points_of(opened(map_at(tmp_path, 23.3, 5.5, 1000, 2900)).land)["forest"].max() < 0.01


def test_only_lowland_on_the_earth_is_farmed(tmp_path):
    assert (points_of(opened(map_at(tmp_path, 42, 12.5, 5, 115)).land)["rugged"] < 0.5).mean() > 0.5
    assert opened(write(tmp_path / "a.npy", HILLS * 50)).land.parcels(np.zeros(1), np.zeros(1)) is None


def test_a_plain_map_has_trees_unless_it_is_draped_barren_or_tiny(tmp_path, world_of):
    file, photo = (
        write(tmp_path / "a.npy", HILLS * 200),
        write(tmp_path / "a.png", np.zeros((4, 4, 3), np.uint8)),
    )

    def count(land):
        return len(make_tile(land, TileOptions(), TileKey(-2, 0, 0))[0].plants)

    assert count(opened(file).land) > 50
    for settings in {"drape": str(photo)}, {"biome": "barren"}, {"cell_size": 1.0}:
        assert count(opened(file, **settings).land) == 0
    assert count(world_of("map: {file: a.npy, trees: no}").land.base) == 0


def test_cover_is_a_function_of_position_alone(tmp_path):
    land = opened(map_at(tmp_path, 42, 12.5, 5, 300)).land
    x, y = grid_points(*(np.arange(300, 330, 0.5) / 5 * each for each in land.cell))
    together = land.patch(x, y).points
    for few in np.s_[::701], np.s_[:1], np.s_[610:611]:
        for name in together.dtype.names:
            assert land.patch(x[few], y[few]).points[name] == pytest.approx(together[name][few], abs=1e-4)


@pytest.mark.parametrize(
    "text", ["seed: 1", "map: {file: land.tif}\nmarkers: [{kind: lake, at: [900, 900], radius: 300}]"]
)
def test_a_biome_changes_no_height_and_no_saved_edits(tmp_path, world_of, text):
    map_at(tmp_path, 37.3, -113, 1000, 2900)
    usual, key = world_of(text), TileKey(0, 0, 0)
    worlds = [world_of(f"{text}\nland: {{biome: {biome}}}") for biome in BIOMES]
    tiles = [make_tile(world.land.base, TileOptions(), key) for world in worlds]
    assert [world.land.biome for world in worlds] == list(BIOMES)
    assert all((tile.heights == tiles[0][0].heights).all() for tile, _ in tiles)
    assert len({page.cover.tobytes() for _, page in tiles}) == len(BIOMES)
    assert {world.fingerprints.ground for world in worlds} == {usual.fingerprint}
    # Players, films and the tile cache tell the looks apart.
    assert len({usual.fingerprint, *(world.fingerprint for world in worlds)}) == len(BIOMES)
    assert world_of(f"{text}\nland: {{biome: arctic}}", biome="tropical").land.biome == "tropical"


def test_a_cover_is_in_the_fingerprint_but_saved_edits_fit_without_it(tmp_path):
    file = map_at(tmp_path, 44, 3)
    covers = [
        write(tmp_path / f"{name}.png", np.full((9, 9), code, np.uint8))
        for name, code in zip("abc", (10, 10, 30), strict=True)
    ]
    plain, first, same, other = (opened(file, cover=str(each)).fingerprints for each in ("auto", *covers))
    assert plain.exact != first.exact == same.exact != other.exact
    assert first.ground == plain.exact and first.fit(plain.exact)


def test_python_takes_a_cover_as_an_array():
    codes = np.full((8, 8), 70)
    with td.Terrain(HILLS * 50, size=(32, 18), cover=codes, quality="low") as land:
        codes[:] = 10  # it was copied
        snow, wood = (
            np.asarray(land.render((640, 640, 500, 0, -90), **each)) for each in ({}, {"cover": codes})
        )
        assert snow.mean() > 1.5 * wood.mean()
        land.set(cover=np.tile([0.5, 0.5, 0], (4, 4, 1)))
        assert land.info["cover"] == {"grass": 0.5, "dirt": 0.5}
        with pytest.raises(UserError, match=r"cover cannot be an array of .* shape \(3,\)"):
            land.set(cover=np.zeros(3))
    with pytest.raises(UserError, match="a cover needs a map"):
        td.Terrain(cover=codes)


@pytest.mark.parametrize(
    ("name", "biome"),
    [
        ("geo/zion/srtm.tif", "desert"),
        ("N44W072.hgt", "temperate"),
        ("N22W160v2.3a.hgt.zip", "tropical"),
        ("Rome-30m-DEM.tif", "temperate"),
    ],
)
def test_real_maps_get_their_biomes(samples, name, biome):
    assert opened(samples / name).land.biome == biome
