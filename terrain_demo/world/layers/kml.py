"""The shapes in a KML file, with their styles."""

import re
from typing import NamedTuple

from terrain_demo.terrain.dem.placement import WGS84
from terrain_demo.world.layers.shapes import DOT, LINE, RING, ShapeList, Shapes, check_size, name_in
from terrain_demo.world.layers.style import Style, own_style
from terrain_demo.world.vector.kml import Geometry, Placemark, read_placemarks
from terrain_demo.world.vector.values import VectorError, as_rows
from terrain_demo.world.vector.xml_stream import Element, Handler

_KINDS = {"Point": DOT, "LineString": LINE, "Track": LINE, "LinearRing": LINE, "Polygon": RING}
_STYLE_PATHS = (
    "IconStyle/color",
    "LineStyle/color",
    "LineStyle/width",
    "PolyStyle/color",
    "PolyStyle/fill",
    "PolyStyle/outline",
)
_COLOUR = re.compile("#?(__)?(__)(__)(__)".replace("_", "[0-9a-fA-F]"))  # alpha, blue, green and red


class OnlyLinks(VectorError):
    """A document has nothing of its own."""


class _Placemark(NamedTuple):
    """A placemark's shapes, which wait for the styles, since those may come later in the file."""

    geometries: list[Geometry]
    name: str
    style_id: str
    style: dict[str, str]  # its own


def read_kml(text: str, label: str | None) -> Shapes:
    """`label` is the element or the extended datum that names a point."""
    return _KmlReader(label).read(text)


class _KmlReader:
    """Gathers a document's placemarks and styles as the parser passes them."""

    def __init__(self, label: str | None) -> None:
        self._label, self._has_links = label, False
        self._placemarks: list[_Placemark] = []
        self._styles: dict[str, dict[str, str]] = {}  # the text of their elements, by id
        # For each StyleMap, the id of its style or else its own.
        self._normal_styles: dict[str, tuple[str, dict[str, str]]] = {}
        # The state of the placemark and the StyleMap that are open.
        self._inline: dict[str, str] = {}
        self._normal: tuple[str, dict[str, str]] = "", {}

    def read(self, text: str) -> Shapes:
        handlers: dict[str, Handler] = {
            "Style": self._end_style,
            "CascadingStyle": self._end_cascading_style,
            "StyleMap/Pair": self._end_pair,
            "StyleMap": self._end_style_map,
            "NetworkLink": self._end_link,
        }
        check_size(0, text.count("<coordinates"))
        read_placemarks(text, check_size, self._take, handlers)
        if self._has_links and not self._placemarks:
            raise OnlyLinks("only links to other files, which are not followed. Save its contents as KML.")
        shapes = ShapeList()
        for placemark in self._placemarks:
            style_id, inline = self._normal_styles.get(placemark.style_id, (placemark.style_id, {}))
            values = self._styles.get(style_id, {}) | inline | placemark.style
            for geometry in placemark.geometries:
                kind, parts = _KINDS[geometry.kind], (as_rows(each)[:, 1::-1] for each in geometry.parts)
                shapes.add(kind, parts, _style(values, kind), placemark.name)
        return shapes.finish(WGS84)

    def _take(self, placemark: Placemark) -> None:
        geometries, values = placemark
        if geometries:
            self._placemarks.append(
                _Placemark(geometries, name_in(values, self._label), _style_id(values), self._inline)
            )
            check_size(0, len(self._placemarks))
        self._inline = {}

    def _end_style(self, style: Element) -> None:
        # A style may be shared by every placemark, so it keeps only what is used.
        values = {path: style.values[path].strip()[:40] for path in _STYLE_PATHS if path in style.values}
        if style.path.endswith(("Placemark/Style", "Pair/Style", "CascadingStyle/Style")):
            self._inline = values
        if "id" in style.attributes:
            self._styles[style.attributes["id"]] = values

    def _end_cascading_style(self, style: Element) -> None:
        """Google Earth on the web wraps each style in one of these, which has the id."""
        self._styles[style.attributes.get("kml:id", "?")], self._inline = self._inline, {}

    def _end_pair(self, pair: Element) -> None:
        if pair.values.get("key", "").strip() == "normal":
            self._normal = _style_id(pair.values), self._inline
        self._inline = {}

    def _end_style_map(self, style_map: Element) -> None:
        self._normal_styles[style_map.attributes.get("id", "?")], self._normal = self._normal, ("", {})

    def _end_link(self, _: Element) -> None:
        self._has_links = True


def _style_id(values: dict[str, str]) -> str:
    return values.get("styleUrl", "").strip().removeprefix("#")


def _style(values: dict[str, str], kind: int) -> Style:
    if kind == DOT:
        return own_style(colour=_css(values.get("IconStyle/color")))
    colour, width = _css(values.get("LineStyle/color")), values.get("LineStyle/width")
    if kind == LINE:
        return own_style(colour=colour, width=width)
    has_fill, has_edge = (
        values.get(f"PolyStyle/{each}", "") not in ("0", "false") for each in ("fill", "outline")
    )
    fill = _css(values.get("PolyStyle/color")) if has_fill else "none"
    if fill and has_fill:  # apart, so that a user's colour keeps the opacity
        fill, opacity = fill[:7], f"{int(fill[7:], 16) / 255}"
        return own_style(colour=colour, width=width if has_edge else "0", fill=fill, fill_opacity=opacity)
    return own_style(colour=colour, width=width if has_edge else "0", fill=fill)


def _css(colour: str | None) -> str | None:
    found = _COLOUR.fullmatch(colour or "")
    return f"#{found[4]}{found[3]}{found[2]}{found[1] or 'ff'}" if found else None
