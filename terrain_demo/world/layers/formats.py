"""Telling a vector file's format from its content, and reading it."""

from collections.abc import Callable
from pathlib import Path

from terrain_demo.terrain.dem.formats.source import Source, check_readable
from terrain_demo.world.layers.entries import LayerEntry
from terrain_demo.world.layers.geojson import read_geojson
from terrain_demo.world.layers.geopackage import SQLITE_SIGNATURE, chosen, read_geopackage
from terrain_demo.world.layers.gpx import read_gpx
from terrain_demo.world.layers.kml import OnlyLinks, read_kml
from terrain_demo.world.layers.shapes import Shapes, check_size
from terrain_demo.world.layers.shp import SHP_SIGNATURE, read_shapefile
from terrain_demo.world.vector.text import (
    GPX_SIGNATURE,
    JSON_SIGNATURE,
    KML_SIGNATURE,
    decode_markup,
    has_signature,
)
from terrain_demo.world.vector.values import VectorError

MAX_LAYER_BYTES = 128 * 2**20  # when unpacked
LAYER_FORMATS = "GeoJSON, KML, KMZ, GPX, Shapefile or GeoPackage"
_SUFFIXES = (".shp", ".gpkg", ".geojson", ".kml", ".gpx", ".json")  # of what is read in a zip, the best first
_SIDE_SUFFIXES = (".shx", ".dbf", ".prj", ".cpg")
_MAX_MEMBERS = 64


def read_shapes(file: Path, entry: LayerEntry, sources: list[Path]) -> list[Shapes]:
    """Return the layers in a file. It and its side files are added to `sources`."""
    sources.append(file)
    check_readable(file)
    source = Source(file)
    if source.suffix in _SIDE_SUFFIXES and (main := _beside(source, ".shp")):
        source = main
    layers: list[Shapes] = []
    unpacked = 0

    def contents(each: Source) -> bytes:
        """Read a file or a side file. A zip's may come to twice the limit for one of them."""
        nonlocal unpacked
        if each.file not in sources:
            sources.append(each.file)
        unpacked += len(data := _contents(each))
        if unpacked > 2 * MAX_LAYER_BYTES:
            raise VectorError(
                f"is over the limit of {MAX_LAYER_BYTES // 2**19} MB in all. Export a part of it."
            )
        return data

    for each in (members := _members(source, entry.table)):
        try:
            layers += _read(each, entry, contents)
        except OnlyLinks:  # GDAL's KMZ has a list of its other documents
            if len(members) == 1:
                raise
        check_size(sum(len(layer.points) for layer in layers), sum(len(layer.parts) for layer in layers))
    return layers


def _members(source: Source, table: str | None) -> list[Source]:
    """Return the vector files in a zip, or else the file itself."""
    if (members := source.members()) is None:
        return [source]
    members = [each for each in members if not each.path.name.startswith(".")]
    for suffix in (".kml",) if source.suffix == ".kmz" else _SUFFIXES:
        if found := [each for each in members if each.suffix == suffix]:
            found = found if suffix == ".gpkg" else chosen(found, [each.path.stem for each in found], table)
            if len(found) > _MAX_MEMBERS:
                raise VectorError(f"holds over the limit of {_MAX_MEMBERS} vector files. Unzip it.")
            return found
    raise VectorError(f"holds no {LAYER_FORMATS} file.")


def _read(source: Source, entry: LayerEntry, contents: Callable[[Source], bytes]) -> list[Shapes]:
    def side_file(suffix: str) -> bytes:
        return contents(side) if (side := _beside(source, suffix)) else b""

    data, label, has_crs = contents(source), entry.label, entry.crs is not None
    if data.startswith(SHP_SIGNATURE):
        return [read_shapefile(data, side_file, source.path.stem, label, has_crs)]
    if data.startswith(SQLITE_SIGNATURE):
        return read_geopackage(data, source, entry.table, label, has_crs)
    if has_signature(data, JSON_SIGNATURE):
        return [read_geojson(decode_markup(data), label, has_crs)]
    for signature, read in ((KML_SIGNATURE, read_kml), (GPX_SIGNATURE, read_gpx)):
        if has_signature(data, signature):
            return [read(decode_markup(data), label)]
    raise VectorError(f"is not a {LAYER_FORMATS} file. Export it as one of those.")


def _contents(source: Source) -> bytes:
    is_large = not source.member and source.file.stat().st_size > MAX_LAYER_BYTES
    data = b"" if is_large else source.head(MAX_LAYER_BYTES + 1)
    if is_large or len(data) > MAX_LAYER_BYTES:
        name = f"has a {source.suffix} that is" if source.suffix in _SIDE_SUFFIXES else "is"
        raise VectorError(
            f"{name} over the limit of {MAX_LAYER_BYTES // 2**20} MB for a layer. Export a part of it."
        )
    return data


def _beside(source: Source, suffix: str) -> Source | None:
    return source.sibling(source.path.stem + suffix) or source.sibling(source.path.stem + suffix.upper())
