import json
import random
import zipfile

import numpy as np
import pytest
from numpy.lib.recfunctions import structured_to_unstructured

from terrain_demo.base.errors import UserError
from terrain_demo.world.tracks import formats
from terrain_demo.world.tracks import track as track_module
from terrain_demo.world.tracks.formats import is_track, read_track
from tests.support import tracks
from tests.support.tracks import HUT, NAME, WALK, geojson, gx_track, gzipped, kml, line_string, zipped
from tests.support.user_files import spoilt

FILES = tracks.every_format()
HALVES = np.array_split(WALK, 2)
TIMES = list(map(tracks.iso, WALK[:, 3]))


@pytest.fixture
def read(tmp_path):
    """The file has no suffix, so only its content can tell its format."""

    def read(data):
        (tmp_path / "download").write_bytes(tracks.as_bytes(data))
        return read_track(tmp_path / "download")

    return read


def assert_is_walk(track, walk=WALK, lacks=()):
    found = structured_to_unstructured(track.fixes)[:, :4]
    expected = np.where([name in lacks for name in ("", "", "elevation", "time")], np.nan, walk)
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-5)


def multi_line(parts):
    return {"type": "MultiLineString", "coordinates": [part[:, [1, 0, 2]].tolist() for part in parts]}


WHOLE = FILES | {
    "gx:MultiTrack": kml(f"<gx:MultiTrack>{''.join(map(gx_track, HALVES))}</gx:MultiTrack>"),
    "gx:Track with its LineString": kml(f"<MultiGeometry>{line_string()}{gx_track()}</MultiGeometry>"),
    "KMZ named as a zip": zipped({"doc.kml": kml(gx_track()), "icon.png": ""}),
    "big-endian FIT": tracks.fit(order=">"),
    "FIT with compressed times": tracks.fit(is_compressed=True),
    "chained FIT": tracks.fit(HALVES[0]) + tracks.fit(HALVES[1], is_course=False),
    "older IGC": tracks.igc(date="HFDTE311223").encode("cp1252"),
    "IGC with only a barometer": tracks.igc(heights="{1:05.0f}00000"),
    "togeojson": geojson(multi_line(HALVES), coordinateProperties={"times": [TIMES[:20], TIMES[20:]]}),
    "milliseconds": geojson(times=(1000 * WALK[:, 3]).tolist()),
    "times as coordinates": geojson({"type": "LineString", "coordinates": WALK[:, [1, 0, 2, 3]].tolist()}),
    "another time zone": tracks.gpx(np.add(WALK, [0, 0, 0, 7200])).replace("Z<", "+02:00<"),
    "no time zone": tracks.gpx().replace("Z<", "<"),
    "zipped gzip": zipped({"1.tcx.gz": gzipped(tracks.tcx())}),
}


@pytest.mark.parametrize("name", WHOLE)
def test_every_format_gives_the_walk_with_its_name_waypoint_heights_and_times(read, tmp_path, name):
    track = read(WHOLE[name])
    assert is_track(tmp_path / "download")
    assert_is_walk(track)
    (hut,) = track.waypoints
    assert (track.name, hut.name) == (NAME, HUT[0])
    assert (hut.latitude, hut.longitude) == pytest.approx(HUT[1:], abs=1e-5)
    assert track.is_flight == ("igc" in name.lower())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["walk.gpx", "walk.kml", "walk.tcx", "walk.igc", "walk.json"])
def test_text_however_it_was_saved(read, name, encoding):
    track = read(gzipped(f"\r\n {FILES[name].decode()}\r\n".encode(encoding)))
    assert_is_walk(track)
    assert track.name == NAME


@pytest.mark.parametrize(("encoding", "name"), [("windows-1251", "Эльбрус"), ("Shift_JIS", "富士山")])
def test_a_declared_encoding_is_believed(read, encoding, name):
    text = tracks.gpx().replace("UTF-8", encoding).replace(NAME, name)
    assert read(text.encode(encoding, "replace")).name == name


PARTIAL = {
    "LineString": (kml(line_string()), ["time"]),
    "spaces after commas": (kml(line_string(form="{lon}, {lat}, {ele}\n")), ["time"]),
    "on the ground": (kml(line_string(form="{lon},{lat},0 ")), ["time", "elevation"]),
    "two dimensions": (kml(line_string(form="{lon},{lat} ")), ["time", "elevation"]),
    "MultiGeometry": (kml(f"<MultiGeometry>{''.join(map(line_string, HALVES))}</MultiGeometry>"), ["time"]),
    "with its shadow": (kml(line_string(), f"<Placemark>{line_string()}</Placemark>"), ["time"]),
    "commas between tuples": (kml(line_string(form="{lon},{lat},{ele}, ")), ["time"]),
    "GPSBabel": (kml(line_string(), tracks.kml_points()), []),
    "only points": (kml("", tracks.kml_points().replace("Points", "Log")), []),
    "only points, newest first": (kml("", tracks.kml_points(WALK[::-1])), []),
    "GeoJSON": (geojson(time="2024-01-01T00:00:00Z"), ["time"]),
    "too few times": (geojson(coordTimes=TIMES[1:]), ["time"]),
    "Garmin's unknown height": (tracks.gpx(np.add(WALK, [0, 0, 1e25, 0])), ["elevation"]),
}


@pytest.mark.parametrize("name", PARTIAL)
def test_what_a_file_lacks_is_nan(read, name):
    track = read(PARTIAL[name][0])
    assert_is_walk(track, lacks=PARTIAL[name][1])
    assert [point.name for point in track.waypoints] == [HUT[0]]


@pytest.mark.parametrize("write", [tracks.tcx, tracks.fit])
def test_an_activity_is_named_after_its_file(read, write):
    track = read(write(is_course=False))
    assert_is_walk(track)
    assert track.name == "download"


@pytest.mark.parametrize("write", [tracks.igc, tracks.fit])
def test_south_west_and_below_the_sea(read, write):
    walk = WALK * [-1, -1, 1, 1] - [0, 0, 1200, 0]
    assert_is_walk(read(write(walk)), walk)


def test_a_fit_file_says_whether_it_was_flown(read):
    assert read(tracks.fit(is_course=False, sport=20)).is_flight


def test_geojson_from_a_gis_in_a_projection_and_from_a_logger(read):
    latitude, longitude = np.radians(WALK[:, :2].T)
    line = np.column_stack([6378137 * longitude, 6378137 * np.arcsinh(np.tan(latitude)), WALK[:, 2]])
    document = {"type": "LineString", "coordinates": line.tolist()}
    with pytest.raises(UserError, match="not longitude and latitude"):
        read(json.dumps(document))
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::3857"}}
    assert_is_walk(read(json.dumps(document | {"crs": crs})), lacks=["time"])

    features = [
        {
            "properties": {"time": time, "altitude": str(ele)},
            "geometry": {"type": "Point", "coordinates": [x, y]},
        }
        for (y, x, ele, _), time in zip(WALK.tolist(), TIMES, strict=True)
    ]
    assert_is_walk(read(json.dumps({"features": features})))


def test_a_name_is_one_plain_line(read):
    assert read(geojson(name="a\x1b[2J\n b" + "c" * 999)).name == "a [2J b" + "c" * 192


REFUSED = {
    "not a whole KML.*line 9": "\n\n" + kml(gx_track()).partition("<gx:coord>")[0],
    "not a whole TCX": tracks.tcx()[:-9],
    "not a whole FIT.*cut short": tracks.fit()[:-30],
    "not a whole FIT.*damaged": tracks.fit()[:14] + b"\x07" + tracks.fit()[15:],
    "not a whole GeoJSON.*line 1": geojson()[:-9],
    "not valid GeoJSON": geojson({"type": "LineString", "coordinates": [8, 46]}),
    "only waypoints": kml(""),
    "no track or route points": tracks.fit(WALK * [0, 0, 1, 1], is_course=False),
    "cannot be read as a gzip file": gzipped(tracks.gpx())[:-30],
    "holds 2 files": zipped({"a.gpx": tracks.gpx(), "b.gpx": tracks.gpx()}),
    "other than Deflate": zipped({"a.gpx": tracks.gpx()}, zipfile.ZIP_BZIP2),
    "entities": '<!DOCTYPE kml [<!ENTITY a SYSTEM "secret.txt">]><kml>&a;</kml>',
    "not a whole GPX, KML": "<html><body>Log in to get your <gpx></body></html>",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_file_is_refused_by_name(read, cause):
    with pytest.raises(UserError, match=f"download: .*{cause}"):
        read(REFUSED[cause])


@pytest.mark.parametrize("pack", [gzipped, lambda data: zipped({"a.kml": data})])
def test_the_size_limit_counts_unpacked_bytes(read, monkeypatch, pack):
    monkeypatch.setattr(formats, "MAX_TRACK_BYTES", 2**20)
    with pytest.raises(UserError, match="limit of 1 MB"):
        read(pack(kml(gx_track()) + " " * 2**20))


@pytest.mark.parametrize("name", FILES)
def test_every_format_has_the_point_limit(read, monkeypatch, name):
    monkeypatch.setattr(track_module, "MAX_POINTS", 39)
    with pytest.raises(UserError, match="limit of 39 points"):
        read(FILES[name])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FILES)
def test_a_spoilt_file_is_read_or_refused_by_name(read, name):
    dice = random.Random(name)
    for _ in range(40):
        try:
            assert np.isfinite(read(spoilt(FILES[name], dice)).fixes["latitude"]).all()
        except UserError as error:
            assert "download: " in str(error)


def test_heights_that_are_zipped_with_their_outline_are_no_track(tmp_path):
    (tmp_path / "dem.zip").write_bytes(zipped({"outline.kml": kml(line_string()), "dem.tif": "II*"}))
    assert not is_track(tmp_path / "dem.zip")
