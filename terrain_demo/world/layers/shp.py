"""ESRI's Shapefile. pyshp is handed bytes and never a name, which it might take for a URL."""

import codecs
import struct
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import BytesIO
from itertools import chain, count, pairwise, repeat
from typing import Any

from terrain_demo.base.text_file import decode
from terrain_demo.world.layers.shapes import (
    DOT,
    LINE,
    RING,
    ShapeList,
    Shapes,
    check_size,
    name_in,
    name_key,
)
from terrain_demo.world.vector.systems import described_system
from terrain_demo.world.vector.values import VectorError

SHP_SIGNATURE = b"\0\0\x27\x0a"
_KINDS = {1: DOT, 8: DOT, 3: LINE, 5: RING}  # by a type's last digit; the tens add heights or measures
_MULTIPATCH = 31
# By the language driver in a .dbf's header. Western ones are left to `decode`, since writers misstate them.
_CODE_PAGES = {
    0x13: "cp932", 0x26: "cp866", 0x4D: "gbk", 0x4E: "cp949", 0x4F: "cp950", 0x65: "cp866",
    0xC8: "cp1250", 0xC9: "cp1251", 0xCA: "cp1254", 0xCB: "cp1253",
}  # fmt: skip


def read_shapefile(
    data: bytes, side: Callable[[str], bytes], title: str, label: str | None, has_crs: bool
) -> Shapes:
    """`side(suffix)` gives the bytes of a side file, or none. With `has_crs`, the .prj is not needed."""
    import shapefile

    if len(data) < 2 * int.from_bytes(data[24:28]):
        raise VectorError("is cut short. Copy or export it again.")
    shapes = ShapeList()
    try:
        with warnings.catch_warnings(), BytesIO(data) as shp, BytesIO(side(".shx")) as shx:
            warnings.simplefilter("ignore")
            # Only the index tells a shape from the dead bytes that an editor has left.
            reader: Any = shapefile.Reader(shp=shp, shx=shx if len(shx.getvalue()) > 100 else None)
            check_size(0, len(shx.getvalue()) // 8 - 13)
            if reader.shapeType == _MULTIPATCH:
                raise VectorError(
                    "holds solid models, which cannot lie on the ground. Export their footprints."
                )
            names = _names(side, label, _KINDS.get(reader.shapeType % 10) == DOT)
            points = 0  # even of deleted shapes, since an index may list one large shape many times
            for number, shape, name in zip(count(1), reader.iterShapes(), chain(names, repeat(""))):
                check_size(points := points + len(shape.points), number)
                if name is not None and (kind := _KINDS.get(shape.shapeType % 10)) is not None:
                    starts = range(len(shape.points)) if kind == DOT else shape.parts
                    parts = (shape.points[start:end] for start, end in pairwise([*starts, len(shape.points)]))
                    shapes.add(kind, parts, name=name)
    except (
        shapefile.ShapefileException,
        struct.error,
        ArithmeticError,
        LookupError,
        MemoryError,
        ValueError,
    ) as error:
        raise VectorError("is damaged, or its .shx or .dbf is. Export it again.") from error
    return shapes.finish(None if has_crs else described_system(decode(side(".prj")), title), title)


def _names(side: Callable[[str], bytes], label: str | None, is_named: bool) -> Iterator[str | None]:
    """Yield each record's name, or None for one that has been deleted."""
    import shapefile

    if not (data := side(".dbf")):
        return
    # Without a code page, bytes are kept as they are until `decode` has looked at them.
    encoding = _encoding(decode(side(".cpg"))) or _CODE_PAGES.get(data[29])
    with BytesIO(data) as dbf:
        table: Any = shapefile.DbfReader(dbf, encoding=encoding or "latin-1", encodingErrors="replace")
        key = name_key((field[0] for field in table.fields[1:]), label) if is_named else None
        for record in table.iterRecords([key] if key else [], deleted_as_None=True):
            name = record[0] if record else ""
            if isinstance(name, str) and not (encoding or name.isascii()):
                name = decode(name.encode("latin-1"))
            yield None if record is None else name_in({"name": name}, None)


def _encoding(code_page: str) -> str | None:
    """Return Python's name for what a .cpg holds, such as "UTF-8", "ANSI 1251" or "88591"."""
    name = code_page.strip().upper().removeprefix("ANSI").removeprefix("OEM").strip()
    if name.startswith("8859"):
        name = f"iso8859-{name[4:].lstrip('-')}"
    elif name.isdecimal():
        name = f"cp{name}"
    with suppress(LookupError, ValueError):
        b"a".decode(name, "replace")  # which refuses codecs that are not for text
        return codecs.lookup(name).name
    return None
