"""Tracks, layers, covers, replies and journals that are damaged, or made to exhaust memory or time."""

import json
import sqlite3
import struct
import zipfile
from contextlib import closing

import numpy as np
import pytest
import rasterio

from terrain_demo.base.errors import UserError
from terrain_demo.base.folders import user_state
from terrain_demo.base.journal import replay
from terrain_demo.camera.unsaved_work import recover
from terrain_demo.download import surveys, worldcover
from terrain_demo.download.coordinates import parse_coordinates
from terrain_demo.download.place import Box
from terrain_demo.world.edits_file import read_edits
from terrain_demo.world.layers import formats, shapes
from terrain_demo.world.layers.entries import LayerEntry
from terrain_demo.world.tracks.formats import read_track
from terrain_demo.world.vector import geojson
from terrain_demo.world.vector.values import VectorError
from tests.support import layers, maps, services, tracks
from tests.support.fuzzing import Replies, Targets, memory_cap

BOX = Box(7.0, 46.0, 7.3, 46.2)


def read_layer(file):
    return formats.read_shapes(file, LayerEntry(file), [])


def written(folder, data):
    (folder / "download").write_bytes(tracks.as_bytes(data))
    return folder / "download"


def test_a_damaged_file_of_any_kind_is_read_or_refused(tmp_path):
    targets = Targets(tmp_path)
    assert not [(name, *fault) for name in targets.cases for fault in targets.faults(name, range(6))]


XML_BOMBS = {
    "kinds of tag": lambda: f"<{'a' * 1900}>" + "".join(f"<t{each}/>" for each in range(300_000)),
    "kinds of tag or attribute": lambda: "".join(f'<a b{each}=""/>' for each in range(150_000)),
    "a tag or a comment that is too long": lambda: "<a" + ' b=""' * 1_400_000,
    "nested too deeply": lambda: "<a>" * 100_000,
}


@pytest.mark.parametrize("cause", XML_BOMBS)
def test_xml_that_would_fill_the_memory(tmp_path, cause):
    file = written(tmp_path, f"<gpx>{XML_BOMBS[cause]()}</gpx>")
    with memory_cap(400), pytest.raises(UserError, match=cause):
        read_track(file)


def test_a_kml_line_past_the_limit_is_refused_before_it_is_split(tmp_path):
    file = written(
        tmp_path, f"<kml><LineString><coordinates>{'1,1 ' * 10_000_000}</coordinates></LineString></kml>"
    )
    with memory_cap(500), pytest.raises(VectorError, match="limit of 3,000,000 points"):
        read_layer(file)


def _null_shapes(folder):
    file = layers.write_shapefile(folder / "a.shp", layers.SHAPES[1:2])
    file.with_suffix(".shx").unlink()
    head, records = file.read_bytes()[:100], struct.pack(">III", 1, 2, 0) * 999
    file.write_bytes(head[:24] + struct.pack(">I", (100 + len(records)) // 2) + head[28:] + records)
    return file


FLOODS = {
    "rings": lambda at: written(at, json.dumps({"type": "MultiPolygon", "coordinates": [[[]] * 40] * 40})),
    "collections": lambda at: layers.write_geopackage(
        at / "a.gpkg", {"t": [struct.pack("<bII", 1, 7, 40) + struct.pack("<bII", 1, 7, 0) * 40] * 40}
    ),
    "null shapes": _null_shapes,
    "documents": lambda at: written(at, '{"a": 1}' + " 0" * 999),
}


@pytest.mark.parametrize("name", FLOODS)
def test_empty_things_count_towards_the_limit(tmp_path, monkeypatch, name):
    monkeypatch.setattr(shapes, "MAX_PARTS", 100)
    monkeypatch.setattr(geojson, "_MAX_DOCUMENTS", 100)
    with pytest.raises(VectorError, match="limit of 100 "):
        read_layer(FLOODS[name](tmp_path))


def test_a_scribble_that_would_take_minutes_to_paint(tmp_path):
    line = {"type": "LineString", "coordinates": [[7.01, 46.01], [7.05, 46.01]] * 26_000}
    with pytest.raises(UserError, match="50,000 times as long as it is wide"):
        layers.with_layers(layers.write_map(tmp_path), written(tmp_path, json.dumps(line)))


def test_a_zips_files_count_together(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "MAX_LAYER_BYTES", 2**20)
    file = written(tmp_path, tracks.zipped({f"{each}.kml": "<kml/>" + " " * 10**6 for each in range(3)}))
    with pytest.raises(VectorError, match="limit of 2 MB in all"):
        read_layer(file)


def test_a_geopackages_views_are_not_run_and_its_rows_cannot_outgrow_it(tmp_path, capsys):
    file = layers.write_geopackage(tmp_path / "a.gpkg", {"t": layers.SHAPES, "v": []})
    with closing(sqlite3.connect(file)) as database:
        database.executescript("DROP TABLE v; CREATE VIEW v AS SELECT a.geom FROM t a, t b")
        assert [each.title for each in read_layer(file)] == ["t"]
        assert "'v' is a view" in capsys.readouterr().err
        database.executescript(
            f"ALTER TABLE t DROP Name; {'INSERT INTO t SELECT * FROM t;' * 6}"
            f"ALTER TABLE t ADD name DEFAULT '{'a' * 100_000}'"
        )
    with pytest.raises(VectorError, match="repeats its own contents"):
        read_layer(file)


def test_a_raster_in_a_zip_that_could_expand_without_bound(tmp_path):
    picture = maps.write(tmp_path / "a.png", maps.LETTER_F).read_bytes()
    file = written(tmp_path, tracks.zipped({"a.png": picture}, zipfile.ZIP_BZIP2))
    assert "other than Deflate" in maps.refused(layers.write_map(tmp_path), cover=str(file))


def test_a_cover_with_one_pixel_far_larger_than_the_map(tmp_path):
    place = {"crs": "EPSG:4326", "transform": rasterio.Affine(9e14, 0, -9e14, 0, -1, 47)}
    cover = maps.write_gdal(tmp_path / "a.tif", np.full((2, 2), 10, np.uint8), **place)
    land = maps.opened(layers.write_map(tmp_path), cover=str(cover)).land
    assert land.patch(np.array([900.0]), np.array([900.0])).forest[0] > 0.5


@pytest.mark.parametrize(
    "lines",
    [
        [["land", 0, ["a", "\0"]], ["edits", 0, [["crater", 0, 0, 30, 5]]]],
        [["recording", 0, ["a"]], ["samples", 0, [[0, 0, 0, 9, 0, 0, 0], [1, 1e300, 0, 9, 0, 0, 0]]]],
        [["recording", 0, ["a"]], ["samples", 0, [[1, 0, 0, 9, 0, 0, 0], [1, 5, 0, 9, 0, 0, 0]]]],
    ],
)
def test_a_journal_of_nonsense_is_set_aside(tmp_path, monkeypatch, lines):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    (folder := user_state() / "journal").mkdir(parents=True)
    (folder / "a.journal").write_text("\n".join(map(json.dumps, lines)))
    assert "is damaged" in recover()[0] and (folder / "a.damaged").exists()


def test_a_zip_of_tiles_has_its_directory_read_once(tmp_path, monkeypatch):
    tile = maps.write(tmp_path / "a.png", maps.in_colours(np.full((8, 8), 500), "terrarium")).read_bytes()
    file = written(tmp_path, tracks.zipped({f"9-{260 + x}-{180 + y}.png": tile for x, y in np.ndindex(3, 3)}))
    opened, open_zip = [], zipfile.ZipFile
    monkeypatch.setattr(zipfile, "ZipFile", lambda *given: opened.append(given) or open_zip(*given))
    assert maps.opened(file).land.samples == (24, 24) and len(opened) == 1


def test_plain_gpx_points_are_read_as_any_others_are(tmp_path):
    plain = tracks.gpx().replace("</time>", "</time><extensions><x:hr>90</x:hr></extensions>", 5)
    first, second, third = (each + "\n" for each in plain.split("\n")[4:7])
    hidden = plain.replace(first, f"<!-- {second}{third} -->{first}").replace(
        "Home", f"<![CDATA[{second}{third}]]>"
    )
    expected = read_track(written(tmp_path, plain.replace('"', "'"))).fixes
    assert len(expected) == len(tracks.WALK)
    for text in (plain, hidden):
        assert read_track(written(tmp_path, text)).fixes.tolist() == expected.tolist()
    with pytest.raises(UserError, match=f"at line {plain.count(chr(10)) + 1}"):
        read_track(written(tmp_path, plain[:-3]))


def test_absurd_times_and_heights_are_unknown(tmp_path):
    text = tracks.gpx().replace("2023-", "0001-").replace("<name>H", "<ele>inf</ele><name>H")
    track = read_track(written(tmp_path, text))
    assert np.isnan(track.fixes["time"]).tolist() == [True] * 12 + [False] * 28
    assert np.isnan(track.waypoints[0].elevation)


@pytest.mark.parametrize(("width", "across", "side"), [(3000, 1e-3, 16), (300_000, 1e-5, 256)])
def test_a_cog_that_would_take_thousands_of_blocks(tmp_path, width, across, side):
    place = {"crs": "EPSG:4326", "transform": rasterio.Affine(across, 0, 6, 0, -1e-3, 46.2)}
    tiling = {"tiled": True, "blockxsize": side, "blockysize": side, "sparse_ok": True}
    rasterio.open(tmp_path / "a.tif", "w", "GTiff", width, 200, 1, dtype="uint8", **place, **tiling).close()
    with pytest.raises(UserError, match="not a tiled GeoTIFF"):
        worldcover.fetch_cover(BOX, Replies(lambda _: (tmp_path / "a.tif").read_bytes()))


@pytest.mark.parametrize(
    ("address", "count", "cause"),
    [("http://[", 1, "not secure"), ("file:a", 1, "not secure"), ("tile", 501, "over 500")],
)
def test_a_list_of_surveys_with_a_bad_address_or_no_end(address, count, cause):
    replies = {
        "list": b'[{"source": "a", "producer": "A", "license": "B"}]',
        "coverage": json.dumps({"tiles": [address]}).encode(),
        "tile": b"".join(services.vector_tile(str(each)) for each in range(count)),
    }
    with pytest.raises(UserError, match=cause):
        surveys.fetch_surveys(BOX, Replies(lambda url: replies[url.split("/")[-1]]))


def test_minutes_past_sixty_are_a_mistake():
    with pytest.raises(UserError, match="over 60 minutes"):
        parse_coordinates("45°85'N 7°39'E")


def test_a_journal_with_a_line_lost_keeps_the_rest_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    lines = [json.dumps(["edits", each, [["crater", each, 0, 30, 5]]]) for each in range(4)]
    lines[1] = lines[1][:9]
    (folder := user_state() / "journal").mkdir(parents=True)
    undo = '["edits", 3, []]'
    (folder / "a.journal").write_text(
        "\n".join(['["land", 0, ["a", "1"]]', *lines, undo, '["edits", -1, "x"]'])
    )
    assert [each[1] for each in replay(folder / "a.journal")["edits"]] == [0, 2]
    assert "a part of its work is lost" in recover()[0]
    assert [each.x for each in read_edits(next(user_state().glob("*.edits"))).edits] == [0, 2]
