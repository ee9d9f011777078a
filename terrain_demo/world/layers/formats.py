"""Telling a vector file's format from its content, and reading it."""

import re
from functools import partial
from pathlib import Path, PurePosixPath

from terrain_demo.terrain.dem.formats.source import Source, check_readable
from terrain_demo.world.layers.entries import LayerEntry
from terrain_demo.world.layers.geojson import read_geojson
from terrain_demo.world.layers.geopackage import SQLITE_SIGNATURE, chosen, read_geopackage
from terrain_demo.world.layers.gpx import read_gpx
from terrain_demo.world.layers.kml import OnlyLinks, read_kml
from terrain_demo.world.layers.shapes import LayerError, Shapes, check_size
from terrain_demo.world.layers.shp import SHP_SIGNATURE, read_shapefile
from terrain_demo.world.tracks.archives import read_unpacked
from terrain_demo.world.tracks.formats import GPX_SIGNATURE, KML_SIGNATURE, decode_markup

MAX_LAYER_BYTES = 128 * 2**20  # when unpacked
LAYER_FORMATS = "GeoJSON, KML, KMZ, GPX, Shapefile or GeoPackage"
_SUFFIXES = (".shp", ".gpkg", ".geojson", ".kml", ".gpx", ".json")  # of what is read in a zip, the best first
_SIDE_SUFFIXES = (".shx", ".dbf", ".prj", ".cpg")
_HEAD_CHARACTERS = 2**16  # in which a text format's signature must lie
_MAX_MEMBERS = 64


def read_shapes(file: Path, entry: LayerEntry, sources: list[Path]) -> list[Shapes]:
    """Return the layers in a file. It and its side files are added to `sources`."""
    sources.append(file)
    check_readable(file)
    source = Source(file)
    if source.suffix in _SIDE_SUFFIXES and (main := _beside(source, ".shp")):
        source = main
        sources.append(source.file)
    layers: list[Shapes] = []
    for each in (members := _members(source, entry.table)):
        try:
            layers += _read(each, entry, sources)
        except OnlyLinks:  # GDAL's KMZ has a list of its other documents
            if len(members) == 1:
                raise
        check_size(sum(len(layer.points) for layer in layers), sum(len(layer.parts) for layer in layers))
    return layers


def _members(source: Source, table: str | None) -> list[Source]:
    """Return the vector files in a zip, or else the file itself."""
    if (members := source.members()) is None:
        return [source]
    members = [each for each in members if not PurePosixPath(each.member or "").name.startswith(".")]
    for suffix in (".kml",) if source.suffix == ".kmz" else _SUFFIXES:
        if found := [each for each in members if each.suffix == suffix]:
            found = found if suffix == ".gpkg" else chosen(found, [each.path.stem for each in found], table)
            if len(found) > _MAX_MEMBERS:
                raise LayerError(f"holds over the limit of {_MAX_MEMBERS} vector files. Unzip it.")
            return found
    raise LayerError(f"holds no {LAYER_FORMATS} file.")


def _read(source: Source, entry: LayerEntry, sources: list[Path]) -> list[Shapes]:
    data, label, has_crs = _contents(source), entry.label, entry.crs is not None
    if data.startswith(SHP_SIGNATURE):
        return [read_shapefile(data, partial(_side_file, source, sources), source.path.stem, label, has_crs)]
    if data.startswith(SQLITE_SIGNATURE):
        return read_geopackage(data, source, entry.table, label, has_crs)
    # Signatures are ASCII, so dropping all other bytes finds them in UTF-16 and after a BOM too.
    head = re.sub(rb"[^\t\n\r -~]", b"", data[:_HEAD_CHARACTERS]).decode()
    if re.match(r'\s*(\[\s*)?\{\s*"', head):
        return [read_geojson(decode_markup(data), label, has_crs)]
    for signature, read in ((KML_SIGNATURE, read_kml), (GPX_SIGNATURE, read_gpx)):
        if re.match(signature, head, re.DOTALL):
            return [read(decode_markup(data), label)]
    raise LayerError(f"is not a {LAYER_FORMATS} file. Export it as one of those.")


def _contents(source: Source) -> bytes:
    is_large = not source.member and source.file.stat().st_size > MAX_LAYER_BYTES
    data = b"" if is_large else read_unpacked(source.file, MAX_LAYER_BYTES + 1, source.member)
    if is_large or len(data) > MAX_LAYER_BYTES:
        name = f"has a {source.suffix} that is" if source.suffix in _SIDE_SUFFIXES else "is"
        raise LayerError(
            f"{name} over the limit of {MAX_LAYER_BYTES // 2**20} MB for a layer. Export a part of it."
        )
    return data


def _beside(source: Source, suffix: str) -> Source | None:
    return source.sibling(source.path.stem + suffix) or source.sibling(source.path.stem + suffix.upper())


def _side_file(source: Source, sources: list[Path], suffix: str) -> bytes:
    if not (side := _beside(source, suffix)):
        return b""
    sources.append(side.file)
    return _contents(side)
