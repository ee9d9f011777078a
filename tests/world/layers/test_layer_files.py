"""Every format puts the same shapes in the same places, and a bad file is refused with its cause."""

import gzip
import json
import re
import sqlite3
import struct
import zipfile
from contextlib import closing

import numpy as np
import pytest
import shapely
from rasterio.crs import CRS

from terrain_demo.base.errors import UserError
from terrain_demo.world.layers import formats, shapes
from tests.support import layers as made
from tests.support.layers import (
    HUT,
    PARK,
    POND,
    SHAPES,
    TRAIL,
    feature,
    in_system,
    kml_coordinates,
    with_layers,
)

pytestmark = pytest.mark.quick

RINGS = "".join(
    f"<{side}><LinearRing>{kml_coordinates(ring)}</LinearRing></{side}>"
    for side, ring in (("outerBoundaryIs", PARK), ("innerBoundaryIs", POND))
)
PLACEMARKS = (
    f"<Placemark><name>Hütte</name><Point>{kml_coordinates([HUT])}</Point></Placemark>"
    f"<Folder><Placemark><styleUrl>#map</styleUrl><MultiGeometry><LineString>{kml_coordinates(TRAIL)}"
    f"</LineString><Polygon>{RINGS}</Polygon></MultiGeometry></Placemark></Folder>"
)


@pytest.fixture(scope="module")
def land(tmp_path_factory):
    return made.write_map(tmp_path_factory.mktemp("map"))


def in_metres(world, points, west=made.WEST):
    """This is worked out from the grid alone, with none of the program's projections."""
    first = west + made.STEP / 2, made.NORTH - (made.SIDE - 0.5) * made.STEP
    return (np.array(points) - first) / made.STEP * world.land.cell


def fill_at(world, point, west=made.WEST):
    page = world.land.paint(in_metres(world, point, west), np.ones(2), 2)
    return None if page is None else page[0, 0].tolist()


def lines_of(world):
    paths = [layer.lines.paths for layer in world.layers]
    return shapely.MultiLineString([p.points[p.lines == line] for p in paths for line in np.unique(p.lines)])


def check_all_is_there(world):
    (named,) = world.named_points
    assert list(named.names) == ["Hütte"]
    assert named.points[0] == pytest.approx(in_metres(world, HUT), abs=0.05)
    wanted = shapely.MultiLineString([in_metres(world, each) for each in (TRAIL, PARK, POND)])
    assert shapely.hausdorff_distance(lines_of(world), wanted) < 0.5
    assert fill_at(world, (7.025, 46.025))[3] == 38
    assert fill_at(world, (7.035, 46.035)) is fill_at(world, (7.015, 46.035)) is None


def geojson(folder, change=lambda shape: shape, **members):
    features = [feature(change(each), name="Hütte") for each in SHAPES]
    return made.write_geojson(folder / "a.geojson", features, **members)


def rewritten(file, change):
    file.write_bytes(change(file.read_bytes()))
    return file


def shapefiles(folder, code):
    return [
        made.write_shapefile(folder / f"{number}.shp", [each], code) for number, each in enumerate(SHAPES)
    ]


def zipped(file, members):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for each in members:
            archive.write(each, f"data/{each.name}")
            archive.writestr(f"__MACOSX/data/._{each.name}", b"\0\5\x16\7")
    return file


WRITERS = {
    "geojson": geojson,
    "geojson in UTF-16": lambda at: rewritten(geojson(at), lambda data: data.decode().encode("utf-16")),
    "geojson in Windows-1252": lambda at: rewritten(geojson(at), lambda data: data.decode().encode("cp1252")),
    "gzipped geojson": lambda at: rewritten(geojson(at), gzip.compress),
    "a feature on each line": lambda at: rewritten(
        geojson(at), lambda data: "\n".join(map(json.dumps, json.loads(data)["features"])).encode()
    ),
    "geojson with heights": lambda at: geojson(at, lambda shape: shapely.force_3d(shape, 4000)),
    "projected geojson": lambda at: geojson(
        at, lambda shape: in_system(shape, 32632), crs={"properties": {"name": "urn:ogc:def:crs:EPSG::32632"}}
    ),
    "kml": lambda at: made.write_kml(at / "a.kml", PLACEMARKS),
    "kmz": lambda at: zipped(at / "a.kmz", [made.write_kml(at / "doc.kml", PLACEMARKS), geojson(at)]),
    "kmz with an index": lambda at: zipped(
        at / "a.kmz",
        [made.write_kml(at / "doc.kml", "<NetworkLink/>"), made.write_kml(at / "b.kml", PLACEMARKS)],
    ),
    "shapefiles": lambda at: ";".join(map(str, shapefiles(at, 32632))),
    "zipped shapefiles": lambda at: shapefiles(at, 3857) and zipped(at / "a.zip", sorted(at.iterdir())),
    "geopackage": lambda at: made.write_geopackage(
        at / "a.gpkg",
        {"all": [None, shapely.Point(), shapely.force_3d(shapely.GeometryCollection(SHAPES), 9)]},
    ),
    "geopackage of several tables": lambda at: made.write_geopackage(
        at / "a.gpkg",
        {f"t {n}": [in_system(each, 2154)] for n, each in enumerate([*SHAPES, shapely.Point(2, 48)])},
        None,
        CRS.from_epsg(2154).to_wkt(),
    ),
}


@pytest.mark.parametrize("form", WRITERS)
def test_every_format_gives_the_same_layer(land, tmp_path, capsys, form):
    check_all_is_there(with_layers(land, WRITERS[form](tmp_path)))
    assert not capsys.readouterr().err


def test_what_is_assumed_is_said(land, tmp_path, capsys):
    check_all_is_there(with_layers(land, *shapefiles(tmp_path, None)))
    assert "taken as longitude and latitude" in capsys.readouterr().err
    check_all_is_there(with_layers(land, geojson(tmp_path, lambda s: shapely.transform(s, np.fliplr))))
    assert "axes swapped" in capsys.readouterr().err


def test_a_missing_prj_is_the_maps_own_system_or_is_asked_for(land, tmp_path, world_of, capsys):
    file = made.write_shapefile(tmp_path / "hut.shp", SHAPES[:1], 32632)
    file.with_suffix(".prj").unlink()
    with pytest.raises(UserError, match=r"hut.shp: is wholly off the map.*Give it a \.prj"):
        with_layers(land, file)
    world = world_of(f"map: {{file: {land}}}\nlayers: [{{file: hut.shp, crs: 'EPSG:32632'}}]")
    assert world.named_points[0].points[0] == pytest.approx(in_metres(world, HUT), abs=0.05)

    east, north = in_system(SHAPES[0], 32632).coords[0]
    placed = made.degrees(east - 105, north + 55, 10) | {"crs": "EPSG:32632"}
    made.write_gdal(utm := tmp_path / "utm.tif", np.zeros((21, 21), np.float32), **placed)
    assert with_layers(utm, file).named_points[0].points[0] == pytest.approx((100, 150), abs=0.2)
    assert "the map's system" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "encoding", "code_page"),
    [("Hütte", "cp1252", None), ("Изба", "cp1251", "ANSI 1251"), ("小屋", "utf-8", None)],
)
def test_a_shapefiles_names_are_decoded(land, tmp_path, name, encoding, code_page):
    file = made.write_shapefile(tmp_path / "a.shp", SHAPES[:1], 4326, name, encoding)
    if code_page:
        file.with_suffix(".cpg").write_text(code_page)
    world = with_layers(land, file.with_suffix(".dbf"))
    assert list(world.named_points[0].names) == [name]
    assert {file, file.with_suffix(".prj"), file.with_suffix(".dbf")} <= set(world.files)


def test_gpx_has_lines_waypoints_and_colours(land, tmp_path):
    points = "".join(f'<trkpt lon="{x}" lat="{y}"/>' for x, y in [*TRAIL[:1], (0, 0), *TRAIL[1:]])
    (file := tmp_path / "a.gpx").write_text(
        f'<gpx><wpt lon="{HUT[0]}" lat="{HUT[1]}"><name>A & B</name></wpt><trk><extensions><x:TrackExtension>'
        f"<x:DisplayColor>DarkRed</x:DisplayColor></x:TrackExtension></extensions><trkseg>{points}</trkseg>"
        "</trk></gpx>"
    )
    world = with_layers(land, file)
    (layer,) = world.layers
    assert shapely.hausdorff_distance(lines_of(world), shapely.LineString(in_metres(world, TRAIL))) < 0.1
    assert (layer.named.names, layer.looks[layer.lines.looks[0]].colour) == (["A & B"], (139, 0, 0, 255))


def test_styles_come_from_the_world_file_then_the_file_then_the_layers_number(land, tmp_path, world_of):
    styles = (
        '<StyleMap id="map"><Pair><key>normal</key><styleUrl>#a</styleUrl></Pair><Pair><key>highlight</key>'
        '<styleUrl>#b</styleUrl></Pair></StyleMap><Style id="a"><LineStyle><color>ff0000cc</color>'
        "<width>7</width></LineStyle><PolyStyle><color>80ff0000</color></PolyStyle></Style>"
    )
    made.write_kml(tmp_path / "a.kml", PLACEMARKS + styles)
    simple = {"stroke": "#0f0", "stroke-width": 2, "fill": "00f", "fill-opacity": 0.4}
    made.write_geojson(tmp_path / "own.json", [feature(SHAPES[2], **simple)])
    geojson(tmp_path)
    world = world_of(
        f"map: {{file: {land}}}\nlayers: [a.kml, own.json, {{file: a.kml, colour: white, label: none}},"
        "{file: own.json, fill: none, width: 9}, a.geojson, a.geojson]"
    )
    looks = [layer.looks[layer.lines.looks[-1]] for layer in world.layers]
    assert [(each.colour, each.width, each.fill) for each in looks[:4]] == [
        ((204, 0, 0, 255), 7, (0, 0, 255, 128)),
        ((0, 255, 0, 255), 2, (0, 0, 255, 102)),
        ((255, 255, 255, 255), 7, (255, 255, 255, 128)),
        ((0, 255, 0, 255), 9, (0, 0, 0, 0)),
    ]
    assert looks[4].colour != looks[5].colour
    assert world.layers[0].named and not world.layers[2].named


@pytest.mark.parametrize(
    "rings",
    [
        [[(179.98, 46.02), (-179.98, 46.02), (-179.98, 46.04), (179.98, 46.04)]],
        [[(179.98, 46.02), (180.02, 46.02), (180.02, 46.04), (179.98, 46.04)]],
        [
            [(side * 179.98, 46.02), (side * 180, 46.02), (side * 180, 46.04), (side * 179.98, 46.04)]
            for side in (1, -1)
        ],
    ],
)
def test_an_area_crosses_the_date_line_without_a_seam(tmp_path, rings):
    area = shapely.MultiPolygon([shapely.Polygon(each) for each in rings])
    world = with_layers(
        made.write_map(tmp_path, 179.97), made.write_geojson(tmp_path / "a.json", [feature(area)])
    )
    filled = [bool(fill_at(world, (x, 46.03), 179.97)) for x in (179.975, 179.99, 180.01, 180.025)]
    assert filled == [False, True, True, False]
    assert lines_of(world).length == pytest.approx(80 * world.land.cell[0] + 40 * world.land.cell[1])


def test_shapes_are_cut_to_the_map_and_one_round_it_all_fills_it(land, tmp_path):
    world_wide = [shapely.box(-180, -90, 180, 90), shapely.LineString([(-20, 46.03), (40, 46.03)])]
    world = with_layers(land, made.write_geojson(tmp_path / "a.json", list(map(feature, world_wide))))
    assert lines_of(world).length == pytest.approx(world.bounds[1, 0])
    assert fill_at(world, HUT) == fill_at(world, TRAIL[2]) == [255, 232, 74, 38]
    assert fill_at(with_layers(land, made.write_geojson(tmp_path / "a.json", [feature(world_wide[0])])), HUT)


def test_empty_and_invalid_geometries_do_no_harm(land, tmp_path, capsys):
    bow_tie = {"type": "Polygon", "coordinates": [[PARK[0], PARK[2], PARK[3], [*PARK[1], 12.0]]]}  # and open
    odd = [None, {"type": "Point", "coordinates": []}, {"type": "LineString", "coordinates": [HUT]}, bow_tie]
    world = with_layers(land, made.write_geojson(tmp_path / "a.json", list(map(feature, odd))))
    assert fill_at(world, (7.022, 46.035)) and fill_at(world, (7.048, 46.035))
    assert not fill_at(world, (7.035, 46.022))
    assert not with_layers(land, made.write_geojson(tmp_path / "a.json", [])).layers
    assert "has no points, lines or areas" in capsys.readouterr().err


def _text(name, text):
    return lambda at: (at / name).write_text(text) and at / name


def _with_prj(text):
    return lambda at: (at / "0.prj").write_text(text) and made.write_shapefile(at / "0.shp", SHAPES[:1])


def _endless_view(folder):
    with closing(sqlite3.connect(made.write_geopackage(folder / "a.gpkg", {"t": []}))) as database:
        database.executescript(
            "DROP TABLE t; CREATE VIEW t AS WITH RECURSIVE r(geom) AS (SELECT 0 UNION ALL SELECT 0 FROM r) "
            "SELECT geom FROM r WHERE geom"
        )
    return folder / "a.gpkg"


def _with_wkb(wkb):
    return lambda at: made.write_geopackage(at / "a.gpkg", {"t": [wkb]})


BAD = {
    "no such file": lambda at: at / "nothing.kml",
    "is not a GeoJSON, KML": _text("a.csv", "x,y\n7,46\n"),
    "not a whole GeoJSON file": lambda at: rewritten(geojson(at), lambda data: data[:200]),
    "malformed": _text("a.json", '{"type": "LineString", "coordinates": [["a", "b"]]}'),
    "TopoJSON": _text("a.json", '{"type": "Topology", "arcs": []}'),
    "not a code such as": lambda at: geojson(at, crs={"properties": {"href": "other.prj"}}),
    "starts at 48.000 N 2.000 E": lambda at: geojson(at, lambda _: shapely.Point(2, 48)),
    "only links": lambda at: made.write_kml(at / "a.kml", "<NetworkLink><href>b.kml</href></NetworkLink>"),
    "DOCTYPE": _text("a.kml", '<!DOCTYPE kml [<!ENTITY a SYSTEM "b.txt">]><kml>&a;</kml>'),
    "cut short": lambda at: rewritten(shapefiles(at, 4326)[2], lambda data: data[:150]),
    "cannot be read. Export": _with_prj("other.prj"),
    "names another file": _with_prj('PROJCS["a",EXTENSION["PROJ4","+proj=merc +nadgrids=./grid.tif"]]'),
    "holds no GeoJSON": lambda at: zipped(at / "a.zip", [made.write_map(at)]),
    "only a view": _endless_view,
    "as a GeoPackage": lambda at: rewritten(_with_wkb(SHAPES[0])(at), lambda data: data[:5000]),
    "damaged geometry": _with_wkb(struct.pack("<bII", 1, 2, 2**31)),
    "a damaged geometry": _with_wkb(struct.pack("<bII", 1, 7, 1) * 200_000),
    "curves": _with_wkb(struct.pack("<bII6d", 1, 8, 3, *np.ravel(TRAIL))),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_refused_with_its_cause(land, tmp_path, cause):
    with pytest.raises(UserError, match=re.escape(cause)):
        with_layers(land, BAD[cause](tmp_path))


def test_limits_are_stated(land, tmp_path, monkeypatch):
    file = geojson(tmp_path)
    with pytest.raises(UserError, match="limit of 32 layers"):
        with_layers(land, *[file] * 33)
    monkeypatch.setattr(shapes, "MAX_POINTS", 10)
    with pytest.raises(UserError, match="limit of 10 points"):
        with_layers(land, file)
    monkeypatch.setattr(formats, "MAX_LAYER_BYTES", 2**20)
    with pytest.raises(UserError, match="limit of 1 MB"):
        with_layers(land, rewritten(file, lambda data: gzip.compress(data + b" " * 2**21)))


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("file: a.geojson", "place on the Earth is known"),
        ("file: a.geojson\n    colour: #ff0000", "needs its quotes"),
        ("{file: a.geojson, width: 500}", "from 0 to 64"),
        ("{file: a.geojson, colour: redd}", "colour cannot be 'redd'"),
        ("{file: a.gpkg, table: road}", "Did you mean roads"),
    ],
)
def test_a_world_files_mistakes_name_their_line(tmp_path, world_of, entry, cause):
    geojson(tmp_path)
    made.write_geopackage(tmp_path / "a.gpkg", {"roads": SHAPES})
    with pytest.raises(UserError, match=rf"world.yaml, line [34]: .*{cause}"):
        world_of(f"seed: 1\nlayers:\n  - {entry}")


def test_zions_boundary_encloses_the_canyon_and_not_the_town(samples):
    world = with_layers(samples / "geo/zion/srtm.tif", samples / "geo/zion/zion.gpkg")
    angels_landing, springdale = np.transpose(world.globe.to_map([37.2693, 37.1889], [-112.9479, -112.9986]))
    assert world.land.paint(angels_landing, np.ones(2), 2) is not None
    assert world.land.paint(springdale, np.ones(2), 2) is None
    assert shapely.Polygon(world.layers[0].areas.points).area == pytest.approx(600e6, rel=0.02)
