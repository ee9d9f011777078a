import re

import numpy as np
import pytest

from terrain_demo.base.errors import UserError
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.world.tracks.formats import MAX_TRACK_BYTES
from terrain_demo.world.tracks.on_map import load_track
from tests.support import lands

pytestmark = pytest.mark.quick

LAND = lands.flat((101, 101), (100.0, 100.0))
WALK = [(1000, 1000), (1200, 1500), (2000, 1600)]
GAP = (np.nan, np.nan)


class Plain:
    """A degree is 100 km, from 44 N 72 W."""

    def to_map(self, latitude, longitude):
        return (longitude + 72) * 1e5, (latitude - 44) * 1e5

    def to_degrees(self, x, y):
        return y / 1e5 + 44, x / 1e5 - 72


def points(places, tag="trkpt", inside=""):
    return "".join(
        f'<{tag} lat="{44 + y / 1e5}" lon="{x / 1e5 - 72}">{inside}</{tag}>\r\n' for x, y in places
    )


def document(body, encoding="UTF-8"):
    return (
        f'<?xml version="1.0" encoding="{encoding}"?>\r\n'
        f'<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">{body}</gpx>'
    )


def recorded(*segments, inside="", **how):
    body = "".join(f"<trkseg>{points(each, inside=inside)}</trkseg>" for each in segments)
    return document(f"<trk><name>Crête</name>{body}</trk>", **how)


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "a.gpx").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_track(tmp_path / "a.gpx", Plain(), LAND).points

    return read


GARMIN = "<extensions><gpxx:RoutePointExtension>{}</gpxx:RoutePointExtension></extensions>"
SAME_WALK = {
    "plain": recorded(WALK),
    "BOM": recorded(WALK).encode("utf-8-sig"),
    "UTF-16": recorded(WALK, encoding="UTF-16").encode("utf-16"),
    "Latin-1, though it says not": recorded(WALK).encode("latin-1"),
    "padded": "\n  " + recorded(WALK) + "\0\0",
    "duplicates": recorded(np.repeat(WALK, 3, axis=0)),
    "a pause": recorded(WALK[:2], [], WALK[1:]),
    "no fix": recorded([(72e5, -44e5), *WALK]),
    "odd fields": recorded(WALK, inside="<ele></ele><time>yesterday</time>"),
    "odd numbers": recorded(WALK, inside="<ele>12,5</ele><sat>7.0</sat><fix>3D</fix>"),
    "an undeclared extension": recorded(WALK, inside="<extensions><g:hr>90</g:hr></extensions>"),
    "extensions within extensions": recorded(
        WALK, inside="<extensions><line><extensions><w>4</w></extensions></line></extensions>"
    ),
    "points within extensions": recorded(WALK, inside=f"<extensions>{points([(5, 5)])}</extensions>"),
    "a point in a comment": recorded(WALK, inside=f"<!-- <extensions> {points([(5, 5)])} -->"),
    "markup in CDATA": recorded(WALK, inside="<desc><![CDATA[<extensions> <!ENTITY & ]]></desc>"),
    "an unescaped name": recorded(WALK, inside="<name>Tom & Jerry <3&nbsp;&#1;&#55357;&#56832;</name>"),
    "prefixes": re.sub(r"<(/?)(?=\w)", r"<\1g:", recorded(WALK)).replace("xmlns=", "xmlns:g="),
    "GPX 1.0": recorded(WALK).replace("1.1", "1.0").replace("GPX/1/1", "GPX/1/0"),
    "a DTD elsewhere": recorded(WALK).replace(
        "<gpx", '<!DOCTYPE gpx SYSTEM "absent.dtd"><!-- by <me> --><gpx'
    ),
    "UTF-8, though it says not": recorded(WALK, encoding="utf-16"),
    "UTF-16 with no BOM": recorded(WALK).encode("utf-16-be"),
    "missing positions": recorded(WALK).replace("<trkseg>", '<trkseg><trkpt/><trkpt lat="" lon="NaN"/>'),
    "decimal commas": re.sub(r'(l..="-?\d+)\.', r"\1,", recorded(WALK)),
    "no segment": recorded(WALK).replace("<trkseg>", "").replace("</trkseg>", ""),
    "a Garmin route": document(
        f"<rte>{points(WALK[:1], 'rtept', GARMIN.format(points(WALK[1:2], 'gpxx:rpt')))}"
        f"{points(WALK[2:], 'rtept', GARMIN.format(''))}</rte>"
    ),
    "no namespace": recorded(WALK).replace("xmlns=", "creator="),
    "a long remark": recorded(WALK, inside=" xmlns" * 20_000),
    "a route": document(f"<rte>{points(WALK, 'rtept')}</rte>"),
    "a route too": recorded(WALK).replace("<trk>", f"<rte>{points(WALK[::-1], 'rtept')}</rte><trk>"),
}


@pytest.mark.parametrize("name", SAME_WALK)
def test_a_file_as_devices_save_it_gives_the_same_track(read, name):
    np.testing.assert_allclose(read(SAME_WALK[name]), WALK, atol=1e-3)


def test_a_lone_bad_fix_is_dropped_and_a_real_turning_point_kept(read):
    steps = [(1000 + 5 * step, 1000) for step in range(9)]
    assert len(read(recorded([*steps[:4], (4000, 4000), *steps[4:]]))) == 9
    assert len(read(recorded([*WALK, *WALK[1::-1]]))) == 5


def test_what_is_off_the_map_or_between_far_segments_is_a_gap(read, capsys):
    track = read(recorded([(500, 500), (-500, 500), (-500, 900), (500, 900)], [(5000, 5000), (5000, 6000)]))
    expected = [(500, 500), (0, 500), GAP, (0, 900), (500, 900), GAP, (5000, 5000), (5000, 6000)]
    np.testing.assert_allclose(track, expected, atol=1e-3)
    assert "1,400 m of the track is off the map" in capsys.readouterr().err


def timed(places, elevations):
    return "".join(
        points([place], inside=f"<ele>{elevation}</ele><time>1970-01-01T00:{minute:02}:00Z</time>")
        for minute, (place, elevation) in enumerate(zip(places, elevations, strict=True))
    )


def load(tmp_path, body, land=LAND, height_scale=1):
    (tmp_path / "a.gpx").write_text(document(body))
    return load_track(tmp_path / "a.gpx", Plain(), land, height_scale)


def test_heights_times_and_waypoints_are_clipped_with_the_line(tmp_path):
    walk = timed([(500, 500), (-500, 500), (-500, 900), (500, 900)], [100, 200, 300, ""])
    huts = points([(30, 40), (-30, 40)], "wpt", "<ele>7</ele><name>Hut</name>")
    track = load(tmp_path, f"{huts}<trk><trkseg>{walk}</trkseg></trk>")
    np.testing.assert_allclose(track.elevations, [100, 150, np.nan, np.nan, np.nan], atol=1e-3)
    np.testing.assert_allclose(track.times, [0, 30, np.nan, 150, 180], atol=1e-3)
    (hut,) = track.waypoints
    assert (hut.name, hut.x, hut.y, hut.elevation) == ("Hut", pytest.approx(30), pytest.approx(40), 7)
    assert (track.name, len(track.whole.fixes), len(track.whole.waypoints)) == ("a", 4, 2)


@pytest.mark.parametrize("height_scale", [0.5, 1, 3])
@pytest.mark.parametrize(
    ("above_ground", "is_flown"),
    [
        (np.random.default_rng(1).normal(0, 20, 50), False),
        (np.full(50, 250), False),  # an altimeter that was never set
        (400 * np.sin(np.linspace(0, np.pi, 50)), True),
        (np.full(50, 2000), True),  # it passes over the map
    ],
)
def test_a_track_is_flown_if_it_leaves_the_ground(tmp_path, above_ground, is_flown, height_scale):
    heights = (lands.fractal((101, 101), 900) + 1000).astype(np.float32)
    x = y = np.linspace(1000, 9000, 50)
    elevations = Heightmap(heights, (100.0, 100.0)).ground(x, y) + above_ground
    body = f"<trk><trkseg>{timed(zip(x, y, strict=True), elevations)}</trkseg></trk>"
    land = Heightmap(heights * height_scale, (100.0, 100.0))
    assert load(tmp_path, body, land, height_scale).is_flown == is_flown


def test_heights_above_the_ground_become_elevations(tmp_path):
    line = "<altitudeMode>relativeToGround</altitudeMode><coordinates>-71.99,44.01,600 -71.98,44.01,700"
    (tmp_path / "a.kml").write_text(f"<kml><LineString>{line}</coordinates></LineString></kml>")
    track = load_track(tmp_path / "a.kml", Plain(), LAND)
    assert track.elevations - height_at(LAND, *track.points.T) == pytest.approx([600, 700])
    assert track.is_flown


BOMB = '<!DOCTYPE gpx [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><gpx><name>&b;</name></gpx>'
REFUSED = {
    "no track or route": document(""),
    "only waypoints": document(points(WALK, "wpt")),
    "never moves": recorded(WALK[:1]),
    "starts at 45.000 N 72.000 W.*44.050 N 71.950 W": recorded([(0, 1e5), (10, 1e5)]),
    "not a whole GPX.*line": recorded(WALK)[:-40],
    "not a whole GPX": b"\x89PNG\0\xff",
    "Export it again": recorded(WALK).replace('lat="', 'lat="N'),
    "nested too deeply": document("<a>" * 5000),
    "is empty": b"",
    "entities": BOMB.encode("utf-16"),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_bad_file_is_refused_by_name(read, message):
    with pytest.raises(UserError, match=rf"a\.gpx: .*{message}"):
        read(REFUSED[message])


def test_a_missing_or_huge_file_and_a_land_with_no_place_are_refused(tmp_path):
    file = tmp_path / "a.gpx"
    with pytest.raises(UserError, match="cannot be read"):
        load_track(file, Plain(), LAND)
    with file.open("wb") as stream:
        stream.truncate(MAX_TRACK_BYTES + 1)
    with pytest.raises(UserError, match="limit of 64 MB"):
        load_track(file, Plain(), LAND)
    file.write_text(recorded(WALK), encoding="utf-8")
    with pytest.raises(UserError, match="georeferenced"):
        load_track(file, None, LAND)
