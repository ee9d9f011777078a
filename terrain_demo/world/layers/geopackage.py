"""GeoPackage: each table of features is a layer.

SQLite is handed a copy in memory, so it opens no journal or other file. It may only read tables: a
view is a program, which could take any time and memory.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from typing import Any

from terrain_demo.base.errors import say, suggestion
from terrain_demo.world.layers.shapes import (
    ShapeList,
    Shapes,
    check_size,
    name_in,
    name_key,
)
from terrain_demo.world.layers.wkb import simple_shapes
from terrain_demo.world.vector.systems import described_system, named_system
from terrain_demo.world.vector.values import VectorError

SQLITE_SIGNATURE = b"SQLite format 3\0"
_MAX_STEPS = 2000  # of 100,000 instructions each
_ENVELOPE_BYTES = (0, 32, 48, 48, 64)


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
            views = {
                name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'view'")
            }
            database.set_authorizer(_may_only_read)
            database.set_progress_handler(lambda: next(steps) > _MAX_STEPS, 100_000)
            query = _Queries(database, len(data))
            tables = list(
                query.rows(
                    "SELECT table_name, column_name, organization, organization_coordsys_id, definition "
                    "FROM gpkg_geometry_columns LEFT JOIN gpkg_spatial_ref_sys USING (srs_id) LIMIT 1000"
                )
            )
            layers: list[Shapes] = []
            for name, column, authority, code, wkt in chosen(
                tables, [str(each[0]) for each in tables], table
            ):
                if name in views and (table or len(tables) == 1):
                    raise VectorError(f"has only a view called {name!r:.60}. Export it as a table.")
                if name in views:
                    say(f"{source}: {name!r:.60} is a view, which is not drawn. Export it as a table.")
                    continue
                shapes = _read_table(query, str(name), str(column), label)
                layers.append(
                    shapes.finish(None if has_crs else _system(authority, code, wkt, source), str(name))
                )
                check_size(sum(len(each.points) for each in layers), sum(len(each.parts) for each in layers))
            return layers
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if "gpkg_geometry_columns" in str(error):
            raise VectorError("has no table of features. Give a raster to DRAPE, or as the land.") from error
        raise VectorError(f"cannot be read as a GeoPackage ({error!s:.100}). Export it again.") from error


def chosen(layers: list[Any], titles: list[str], table: str | None) -> list[Any]:
    """Return all of a file's layers, or the one that `table` names."""
    found = [
        each
        for each, title in zip(layers, titles, strict=True)
        if title.casefold() == (table or title).casefold()
    ]
    if table and not found:
        raise VectorError(
            f"has no table {table!r:.60}.{suggestion(table, titles)} It has {', '.join(titles):.200}."
        )
    return found


class _Queries:
    """Runs queries, and refuses to hand out much more than a file of this size can hold.

    A table may be listed many times, and a column's default is stored once for all its rows.
    """

    def __init__(self, database: sqlite3.Connection, size: int) -> None:
        self._database, self._bytes_left = database, 2 * size + 2**22

    def columns(self, table: str) -> list[str]:
        return [
            each[0] for each in self._database.execute(f"SELECT * FROM {_quoted(table)} LIMIT 0").description
        ]

    def rows(self, query: str) -> Iterator[tuple[Any, ...]]:
        for row in self._database.execute(query):
            self._bytes_left -= 8 + sum(len(each) for each in row if isinstance(each, bytes | str))
            if self._bytes_left < 0:
                raise VectorError("repeats its own contents many times over. Export it again.")
            yield row


def _may_only_read(action: int, *about: str | None) -> int:
    is_reading, view = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ), about[-1]
    return sqlite3.SQLITE_OK if is_reading and view is None else sqlite3.SQLITE_DENY


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _system(authority: object, code: object, wkt: object, source: object) -> str | None:
    if str(authority).upper() == "EPSG" and isinstance(code, int) and 1024 <= code < 32768:
        return named_system(str(code))
    return described_system(str(wkt or ""), source)


def _read_table(query: _Queries, table: str, column: str, label: str | None) -> ShapeList:
    name = _quoted(key) if (key := name_key(query.columns(table), label)) else "NULL"
    rows = query.rows(f"SELECT {_quoted(column)}, {name} FROM {_quoted(table)}")
    shapes = ShapeList()
    for number, (blob, text) in enumerate(rows, 1):
        check_size(0, number)
        name = name_in({"name": text}, None)
        for kind, parts in simple_shapes(blob, _header_bytes(blob)) if blob else ():
            shapes.add(kind, parts, name=name)
            name = "" if parts else name  # a group of points is named once
    return shapes


def _header_bytes(blob: object) -> int:
    """Return where a geometry's well-known binary starts, after a header and perhaps its bounds."""
    envelope = blob[3] >> 1 & 7 if isinstance(blob, bytes) and blob[:2] == b"GP" and blob[8:9] else 7
    if envelope >= len(_ENVELOPE_BYTES):
        raise VectorError("has a damaged geometry. Export it again.")
    return 8 + _ENVELOPE_BYTES[envelope]
