"""GeoJSON (RFC 7946), also with a feature on each line, and with the `crs` of the 2008 format."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from terrain_demo.world.vector.systems import named_system
from terrain_demo.world.vector.values import VectorError

_MAX_DOCUMENTS = 500_000
_BETWEEN = re.compile(r"[\s\0\x1a\x1e]*")  # documents
_KINDS = ("point", "linestring", "polygon")

Properties = Mapping[str, Any]


class Geometry(NamedTuple):
    """A point, a line or a polygon, or several of one kind, with the properties of its feature."""

    kind: str  # one of _KINDS
    members: Any  # the coordinates of each
    is_multiple: bool
    properties: Properties


def parse_documents(text: str, max_values: int) -> list[Any]:
    """Return each JSON document in the text, with its coordinates as arrays wherever they are regular."""
    if sum(map(text.count, ",[{")) > max_values:
        raise VectorError(f"is over the limit of {max_values:,} JSON values. Export a part of it.")
    decoder, documents, at = json.JSONDecoder(object_hook=_compact, strict=False), [], 0
    try:
        while (gap := _BETWEEN.match(text, at)) and gap.end() < len(text):
            document, at = decoder.raw_decode(text, gap.end())
            documents.append(document)
            if len(documents) > _MAX_DOCUMENTS:
                raise VectorError(f"is over the limit of {_MAX_DOCUMENTS:,} features. Export a part of it.")
    except (RecursionError, ValueError) as error:
        cause = f"{error.msg}, at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else error
        raise VectorError(f"is not a whole GeoJSON file ({cause!s:.80}). Export it again.") from error
    return documents


@contextmanager
def refusing_malformed() -> Iterator[None]:
    """Any value may be of any type, so all use of a document goes inside this."""
    try:
        yield
    except (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError) as error:
        raise VectorError("is not valid GeoJSON: a feature or its coordinates are malformed.") from error


def geometries(node: Any, properties: Properties) -> Iterator[Geometry]:
    """Yield each geometry under a node or a list of them. `properties` are those of any feature round it."""
    if isinstance(node, list | tuple):
        for each in filter(None, node):
            yield from geometries(each, properties)
        return
    own = {} if "features" in node else node.get("properties") or properties
    if (coordinates := node.get("coordinates")) is not None:
        yield _geometry(node["type"].lower(), coordinates, own)
    elif node.get("type") == "Topology":
        raise VectorError("is TopoJSON. Convert it to GeoJSON.")
    elif inner := node.get("features") or node.get("geometries") or node.get("geometry"):
        yield from geometries(inner, own)


def declared_system(documents: list[Any]) -> str | None:
    """Return the coordinate system that GIS programs name when a layer is projected, or None."""
    crs = documents[0].get("crs") if isinstance(documents[0], Mapping) else None
    if not (crs := (crs.get("properties") or {}) if isinstance(crs, Mapping) else crs):
        return None
    return named_system(
        str(crs if isinstance(crs, str) else crs.get("name") or crs.get("code") or crs.get("href"))
    )


def _geometry(name: str, coordinates: Any, properties: Properties) -> Geometry:
    if (kind := name.removeprefix("multi")) not in _KINDS:
        raise VectorError(f"has a geometry of type {name!r:.40}, which GeoJSON does not.")
    return Geometry(kind, [coordinates] if kind == name else coordinates, kind != name, properties)


def _compact(node: dict[str, Any]) -> dict[str, Any]:
    """Turn a geometry's lists into an array as soon as it is parsed, which takes a tenth of the memory."""
    if isinstance(coordinates := node.get("coordinates"), list):
        try:
            node["coordinates"] = np.array(coordinates, np.float64)
        except (OverflowError, TypeError, ValueError):  # its parts differ in length
            return node
    return node
