"""GeoPackage: each table of features is a layer.

SQLite is handed a copy in memory, so it opens no journal or other file. It may only read, and only so long.
"""

import sqlite3
from contextlib import closing
from itertools import count
from typing import Any

import numpy as np

from terrain_demo.base.errors import suggestion
from terrain_demo.world.layers.shapes import (
    DOT,
    LINE,
    RING,
    LayerError,
    ShapeList,
    Shapes,
    check_size,
    name_in,
    name_key,
)
from terrain_demo.world.layers.systems import described_system, named_system

SQLITE_SIGNATURE = b"SQLite format 3\0"
_MAX_STEPS = 2000  # of 100,000 instructions each; a view could run for ever
_ENVELOPE_BYTES = (0, 32, 48, 48, 64)
_ROWS_AT_ONCE = 2000
_POINT, _POLYGON = 0, 3  # Shapely's numbers; those above are collections
_MAX_NESTING = 8


def read_geopackage(
    data: bytes, source: object, table: str | None, label: str | None, has_crs: bool
) -> list[Shapes]:
    """Return every table's shapes, or one table's. With `has_crs`, their own systems are not needed."""
    steps = count()
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(data[:18] + b"\1\1" + data[20:])  # as though it had no write-ahead log
            database.text_factory = lambda text: text.decode(errors="replace")
            database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, len(data))
            database.set_authorizer(_may_only_read)
            database.set_progress_handler(lambda: next(steps) > _MAX_STEPS, 100_000)
            tables = database.execute(
                "SELECT table_name, column_name, organization, organization_coordsys_id, definition "
                "FROM gpkg_geometry_columns LEFT JOIN gpkg_spatial_ref_sys USING (srs_id) LIMIT 1000"
            ).fetchall()
            layers: list[Shapes] = []
            for name, column, authority, code, wkt in chosen(
                tables, [str(each[0]) for each in tables], table
            ):
                shapes = _read_table(database, str(name), str(column), label)
                layers.append(
                    shapes.finish(None if has_crs else _system(authority, code, wkt, source), str(name))
                )
                check_size(sum(len(each.points) for each in layers), sum(len(each.parts) for each in layers))
            return layers
    except sqlite3.Error as error:
        if "gpkg_geometry_columns" in str(error):
            raise LayerError("has no table of features. Give a raster to DRAPE, or as the land.") from error
        raise LayerError(f"cannot be read as a GeoPackage ({error!s:.100}). Export it again.") from error


def chosen(layers: list[Any], titles: list[str], table: str | None) -> list[Any]:
    """Return all of a file's layers, or the one that `table` names."""
    found = [
        each
        for each, title in zip(layers, titles, strict=True)
        if title.casefold() == (table or title).casefold()
    ]
    if table and not found:
        raise LayerError(
            f"has no table {table!r:.60}.{suggestion(table, titles)} It has {', '.join(titles):.200}."
        )
    return found


def _may_only_read(action: int, *_: str | None) -> int:
    return (
        sqlite3.SQLITE_OK if action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ) else sqlite3.SQLITE_DENY
    )


def _system(authority: object, code: object, wkt: object, source: object) -> str | None:
    if str(authority).upper() == "EPSG" and isinstance(code, int) and 1024 <= code < 32768:
        return named_system(str(code))
    return described_system(str(wkt or ""), source)


def _read_table(database: sqlite3.Connection, table: str, column: str, label: str | None) -> ShapeList:
    def quoted(name: str) -> str:
        return "`" + name.replace("`", "``") + "`"

    columns = [each[0] for each in database.execute(f"SELECT * FROM {quoted(table)} LIMIT 0").description]
    name = quoted(key) if (key := name_key(columns, label)) else "NULL"
    rows = database.execute(f"SELECT {quoted(column)}, {name} FROM {quoted(table)}")
    shapes, features = ShapeList(), 0
    while batch := rows.fetchmany(_ROWS_AT_ONCE):
        check_size(0, features := features + len(batch))
        _add_geometries([_wkb(blob) for blob, _ in batch], [text for _, text in batch], shapes)
    return shapes


def _wkb(blob: object) -> bytes | None:
    """Return a geometry's well-known binary, which follows a header and perhaps its bounds."""
    if blob is None:
        return None
    if not (
        isinstance(blob, bytes)
        and len(blob) > 8
        and blob[:2] == b"GP"
        and (blob[3] >> 1 & 7) < len(_ENVELOPE_BYTES)
    ):
        raise LayerError("has a damaged geometry. Export it again.")
    return blob[8 + _ENVELOPE_BYTES[blob[3] >> 1 & 7] :]


def _add_geometries(blobs: list[bytes | None], names: list[object], shapes: ShapeList) -> None:
    import shapely

    try:
        with np.errstate(invalid="ignore"):  # an empty point is NaN
            geometries, rows = shapely.from_wkb(blobs, on_invalid="fix"), np.arange(len(blobs))
    except NotImplementedError as error:
        raise LayerError("has curves. Export it with straight segments.") from error
    if any(blob and each is None for blob, each in zip(blobs, geometries, strict=True)):
        raise LayerError("has a damaged geometry, or one of a kind that is not drawn. Export it again.")
    for _ in range(_MAX_NESTING):
        geometries, within = shapely.get_parts(geometries, return_index=True)
        rows, kinds = rows[within], shapely.get_type_id(geometries)
        if not (kinds > _POLYGON).any():
            break
    rings, owners = shapely.get_rings(geometries, return_index=True)
    parts, firsts = _coordinates(rings), np.searchsorted(owners, np.arange(len(geometries) + 1)).tolist()
    whole = _coordinates(np.where(kinds < _POLYGON, geometries, None))
    for number, (kind, row) in enumerate(zip(kinds.tolist(), rows.tolist(), strict=True)):
        if kind == _POLYGON:
            shapes.add(RING, parts[firsts[number] : firsts[number + 1]])
        else:
            shapes.add(
                DOT if kind == _POINT else LINE, [whole[number]], name=name_in({"name": names[row]}, None)
            )
            names[row] = None  # a group of points is named once


def _coordinates(geometries: Any) -> list[Any]:
    import shapely

    return np.split(shapely.get_coordinates(geometries), np.cumsum(shapely.get_num_coordinates(geometries)))
