"""Vector files of every format, and a small georeferenced map for them to lie on."""

import json
import sqlite3
import struct
from contextlib import closing

import numpy as np
import shapefile
import shapely
from rasterio.crs import CRS
from rasterio.warp import transform

from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world
from tests.support.maps import degrees, write_gdal

WEST, NORTH, STEP, SIDE = 7.0, 46.065, 0.001, 65
HUT = (7.0105, 46.0505)
TRAIL = [(7.005, 46.005), (7.03, 46.012), (7.06, 46.005)]
PARK = [(7.02, 46.02), (7.02, 46.05), (7.05, 46.05), (7.05, 46.02), (7.02, 46.02)]
POND = [(7.03, 46.03), (7.04, 46.03), (7.04, 46.04), (7.03, 46.04), (7.03, 46.03)]
SHAPES = [shapely.Point(HUT), shapely.LineString(TRAIL), shapely.Polygon(PARK, [POND])]


def write_map(folder, west=WEST):
    write_gdal(
        file := folder / "map.tif", np.full((SIDE, SIDE), 500, np.float32), **degrees(west, NORTH, STEP)
    )
    return file


def with_layers(land, *files):
    return open_world(land, Settings(layers=";".join(map(str, files))))


def in_system(shape, code):
    return shapely.transform(shape, lambda xy: np.transpose(transform("EPSG:4326", f"EPSG:{code}", *xy.T)))


def feature(shape, **properties):
    return {
        "type": "Feature",
        "properties": properties,
        "geometry": getattr(shape, "__geo_interface__", shape),
    }


def write_geojson(file, features, **members):
    document = {"type": "FeatureCollection", "features": features, **members}
    file.write_text(json.dumps(document, ensure_ascii=False), encoding="utf-8")
    return file


def write_kml(file, body):
    file.write_text(
        f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{body}</Document></kml>', encoding="utf-8"
    )
    return file


def kml_coordinates(points):
    return "<coordinates>" + " ".join(f"{x},{y},0" for x, y in points) + "</coordinates>"


def write_shapefile(file, shapes, code=None, name="Hütte", encoding="utf-8"):
    with shapefile.Writer(file, encoding=encoding) as writer:
        writer.field("NAME", "C")
        for shape in shapes:
            moved = in_system(shape, code) if code else shape
            writer.point(moved.x, moved.y) if moved.geom_type == "Point" else writer.shape(moved)
            writer.record(name)
    file.with_suffix(".cpg").unlink(missing_ok=True)
    if code:
        file.with_suffix(".prj").write_text(CRS.from_epsg(code).to_wkt(version="WKT1_ESRI"))
    return file


def write_geopackage(file, tables, code=4326, wkt="undefined"):
    """`tables` holds a list of shapes, or of their well-known binary, for each name."""
    with closing(sqlite3.connect(file)) as database:
        database.executescript(
            "CREATE TABLE gpkg_spatial_ref_sys (srs_id, organization, organization_coordsys_id, definition);"
            "CREATE TABLE gpkg_geometry_columns (table_name, column_name, srs_id);"
        )
        database.execute("INSERT INTO gpkg_spatial_ref_sys VALUES (1, ?, ?, ?)", (code and "EPSG", code, wkt))
        for name, shapes in tables.items():
            database.execute("INSERT INTO gpkg_geometry_columns VALUES (?, 'geom', 1)", (name,))
            database.execute(f'CREATE TABLE "{name}" (geom, Name)')
            header = b"GP\0\3" + struct.pack("<i4d", 1, 0, 0, 0, 0)
            rows = [(None if each is None else header + getattr(each, "wkb", each),) for each in shapes]
            database.executemany(f"INSERT INTO \"{name}\" VALUES (?, 'Hütte')", rows)
        database.commit()
    return file
