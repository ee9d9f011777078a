"""KML: its placemarks, with their styles. Links, icons, models and overlays are never fetched."""

import re
from typing import Any, NamedTuple

import numpy as np

from terrain_demo.terrain.dem.placement import WGS84
from terrain_demo.world.layers.shapes import (
    DOT,
    LINE,
    RING,
    LayerError,
    ShapeList,
    Shapes,
    check_size,
    name_in,
)
from terrain_demo.world.layers.style import Style, own_style
from terrain_demo.world.tracks.kml import TUPLE, place_of
from terrain_demo.world.tracks.xml_stream import Element, parse_xml

_COLOUR = re.compile("#?(__)?(__)(__)(__)".replace("_", "[0-9a-fA-F]"))  # alpha, blue, green and red


class OnlyLinks(LayerError):
    """A document has nothing of its own."""


class _Placemark(NamedTuple):
    """A placemark's shapes, which wait for the styles, since those may come later in the file."""

    shapes: list[tuple[int, list[Any]]]  # each one's kind and parts
    name: str
    style_id: str
    style: dict[str, str]  # its own


def read_kml(text: str, label: str | None) -> Shapes:
    """`label` is the element or the extended datum that names a point."""
    return _KmlReader(label).read(text)


class _KmlReader:
    """Gathers a document's placemarks and styles as the parser passes them."""

    def __init__(self, label: str | None) -> None:
        self._label, self._point_count, self._has_links = label, 0, False
        self._placemarks: list[_Placemark] = []
        self._styles: dict[str, dict[str, str]] = {}  # the text of their elements, by id
        self._normal_styles: dict[
            str, tuple[str, dict[str, str]]
        ] = {}  # each StyleMap's id of a style, or own
        # The state of the placemark, the geometry and the StyleMap that are open.
        self._shapes: list[tuple[int, list[Any]]] = []
        self._rings: list[Any] = []
        self._fixes: list[str] = []
        self._data: dict[str, str] = {}
        self._inline: dict[str, str] = {}
        self._normal: tuple[str, dict[str, str]] = "", {}

    def read(self, text: str) -> Shapes:
        handlers = {
            "Point": lambda point: self._shapes.append((DOT, [self._coordinates(point)[:1]])),
            "LineString": lambda line: self._shapes.append((LINE, [self._coordinates(line)])),
            "LinearRing": self._end_ring,
            "Polygon": self._end_polygon,
            "Track/coord": lambda coord: self._fixes.append(coord.values[""]),
            "Track": self._end_track,
            "ExtendedData/Data": lambda datum: self._add_datum(datum, "value"),
            "SchemaData/SimpleData": lambda datum: self._add_datum(datum, ""),
            "Placemark": self._end_placemark,
            "Style": self._end_style,
            "CascadingStyle": self._end_cascading_style,
            "StyleMap/Pair": self._end_pair,
            "StyleMap": self._end_style_map,
            "NetworkLink": self._end_link,
        }
        parse_xml(text, "KML", handlers)
        if self._has_links and not self._placemarks:
            raise OnlyLinks("only links to other files, which are not followed. Save its contents as KML.")
        shapes = ShapeList()
        for placemark in self._placemarks:
            style_id, inline = self._normal_styles.get(placemark.style_id, (placemark.style_id, {}))
            values = self._styles.get(style_id, {}) | inline | placemark.style
            for kind, parts in placemark.shapes:
                shapes.add(kind, parts, _style(values, kind), placemark.name)
        return shapes.finish(WGS84)

    def _coordinates(self, geometry: Element) -> Any:
        return self._positions(TUPLE.findall(geometry.values.get("coordinates", "")))

    def _positions(self, tuples: list[str]) -> Any:
        self._point_count += len(tuples)
        check_size(self._point_count, len(self._placemarks) + len(self._shapes))
        return np.array([place_of(each)[1::-1] for each in tuples])

    def _end_ring(self, ring: Element) -> None:
        if "/Polygon/" in ring.path:
            self._rings.append(self._coordinates(ring))
        else:
            self._shapes.append((LINE, [self._coordinates(ring)]))

    def _end_polygon(self, _: Element) -> None:
        self._shapes.append((RING, self._rings))
        self._rings = []

    def _end_track(self, _: Element) -> None:
        self._shapes.append((LINE, [self._positions(self._fixes)]))
        self._fixes = []

    def _add_datum(self, datum: Element, path: str) -> None:
        self._data[datum.attributes.get("name", "")] = datum.values.get(path, "")

    def _end_placemark(self, placemark: Element) -> None:
        if self._shapes:
            name = name_in(self._data | placemark.values, self._label)
            self._placemarks.append(_Placemark(self._shapes, name, _style_id(placemark), self._inline))
        self._shapes, self._data, self._inline = [], {}, {}

    def _end_style(self, style: Element) -> None:
        if style.path.endswith(("Placemark/Style", "Pair/Style", "CascadingStyle/Style")):
            self._inline = style.values
        if "id" in style.attributes:
            self._styles[style.attributes["id"]] = style.values

    def _end_cascading_style(self, style: Element) -> None:
        """Google Earth on the web wraps each style in one of these, which has the id."""
        self._styles[style.attributes.get("kml:id", "?")], self._inline = self._inline, {}

    def _end_pair(self, pair: Element) -> None:
        if pair.values.get("key", "").strip() == "normal":
            self._normal = _style_id(pair), self._inline
        self._inline = {}

    def _end_style_map(self, style_map: Element) -> None:
        self._normal_styles[style_map.attributes.get("id", "?")], self._normal = self._normal, ("", {})

    def _end_link(self, _: Element) -> None:
        self._has_links = True


def _style_id(element: Element) -> str:
    return element.values.get("styleUrl", "").strip().removeprefix("#")


def _style(values: dict[str, str], kind: int) -> Style:
    if kind == DOT:
        return own_style(colour=_css(values.get("IconStyle/color")))
    colour, width = _css(values.get("LineStyle/color")), values.get("LineStyle/width")
    if kind == LINE:
        return own_style(colour=colour, width=width)
    has_fill, has_edge = (
        values.get(f"PolyStyle/{each}", "").strip() not in ("0", "false") for each in ("fill", "outline")
    )
    fill = _css(values.get("PolyStyle/color")) if has_fill else "none"
    if fill and has_fill:  # apart, so that a user's colour keeps the opacity
        fill, opacity = fill[:7], f"{int(fill[7:], 16) / 255}"
        return own_style(colour=colour, width=width if has_edge else "0", fill=fill, fill_opacity=opacity)
    return own_style(colour=colour, width=width if has_edge else "0", fill=fill)


def _css(colour: str | None) -> str | None:
    found = _COLOUR.fullmatch((colour or "").strip())
    return f"#{found[4]}{found[3]}{found[2]}{found[1] or 'ff'}" if found else None
