"""What lies beside a map or an image to place it: a world file, a .prj, and GDAL's .aux.xml."""

import math
from typing import Any, NamedTuple
from xml.etree import ElementTree

from terrain_demo.errors import UserError
from terrain_demo.land.files.raster import is_usable
from terrain_demo.land.files.source import Source
from terrain_demo.land.placement import LOCAL, WGS84, Placement, system

AUX = ".aux.xml"
_LARGEST_LIKELY_DEGREES = 0.02  # just over an arc minute; hardly any survey has cells this small in metres


class Aux(NamedTuple):
    placement: Placement | None = None
    levels: tuple[float, float] | None = None  # metres at level 0, and for each level
    raw_width: int | None = None  # only in those that we write, beside little-endian samples

    def xml(self) -> bytes:
        assert self.placement and self.levels
        a, b, c, d, e, f, crs = self.placement
        root = ElementTree.Element("PAMDataset")
        ElementTree.SubElement(root, "SRS").text = system(crs or LOCAL).to_wkt()
        ElementTree.SubElement(root, "GeoTransform").text = ", ".join(map(str, (c, a, b, f, d, e)))
        if self.raw_width:
            items = ElementTree.SubElement(root, "Metadata")
            ElementTree.SubElement(items, "MDI", key="RAW_WIDTH").text = str(self.raw_width)
        band = ElementTree.SubElement(root, "PAMRasterBand", band="1")
        for name, value in zip(("Offset", "Scale"), self.levels, strict=True):
            ElementTree.SubElement(band, name).text = str(value)
        ElementTree.indent(root)
        return bytes(ElementTree.tostring(root))


def side_files(source: Source) -> list[Source]:
    return [each for each in (_world_file(source), source.beside(".prj"), _aux_file(source)) if each]


def read_aux(source: Source) -> Aux:
    if not (side := _aux_file(source)):
        return Aux()
    try:
        text = ElementTree.fromstring(side.text()).findtext
        placement = None
        if numbers := text("GeoTransform"):
            c, a, b, f, d, e = map(_finite, numbers.split(","))
            placement = Placement(a, b, c, d, e, f, _parsed_crs(side, text("SRS") or ""))
            if not is_usable(placement):
                raise ValueError(numbers)
        scale, width = text("PAMRasterBand/Scale"), text("Metadata/MDI[@key='RAW_WIDTH']")
        levels = (_finite(text("PAMRasterBand/Offset") or "0"), _finite(scale)) if scale else None
        return Aux(placement, levels, int(width) if width else None)
    except (ElementTree.ParseError, ValueError) as error:
        raise UserError(f"{side}: is damaged. Export it again, or remove it.") from error


def placed(source: Source, own: Placement | None = None) -> Placement | None:
    """The file's own placement, with whatever it lacks taken from beside it."""
    if own and own.crs:
        return own
    aux = read_aux(source).placement
    placement = own or _read_world_file(source) or aux
    if not placement:
        return None
    crs = _parsed_crs(side, side.text()) if (side := source.beside(".prj")) else aux and aux.crs
    return placement._replace(crs=crs)


def looks_like_degrees(placement: Placement, shape: tuple[int, int]) -> bool:
    x, y = placement.coordinates(shape[1] / 2, shape[0] / 2)
    step = max(abs(placement.a), abs(placement.b))
    return bool(step < _LARGEST_LIKELY_DEGREES and abs(x) <= 360 and abs(y) < 90)


def crs_text(crs: Any) -> str | None:
    """Plain WGS84 goes by many names, and needs no conversion once it has ours."""
    if not crs:
        return None
    terms = crs.to_dict()
    is_wgs84 = terms.get("proj") == "longlat" and terms.get("datum") == "WGS84" and "pm" not in terms
    if is_wgs84 or terms.get("init") == "epsg:4326":
        return WGS84
    system(text := str(crs.to_wkt()))  # absurd numbers can be read once but not again: let that fail here
    return text


def _aux_file(source: Source) -> Source | None:
    return source.beside(source.path.suffix + AUX)


def _world_file(source: Source) -> Source | None:
    suffix = source.suffix
    return source.beside(f"{suffix[:2]}{suffix[-1:]}w", f"{suffix}w", ".wld") if suffix else None


def _read_world_file(source: Source) -> Placement | None:
    if not (side := _world_file(source)):
        return None
    try:
        a, d, b, e, x, y = map(_finite, side.text().replace(",", ".").split())
    except ValueError as error:
        raise UserError(f"{side}: is not six numbers, one a line. Mend it, or remove it.") from error
    if not is_usable(placement := Placement(a, b, x, d, e, y)):
        raise UserError(
            f"{side}: gives its pixels no size, or an absurd size or place. Mend it, or remove it."
        )
    return placement.regridded(-0.5, -0.5)


def _parsed_crs(side: Source, text: str) -> str | None:
    import rasterio
    from rasterio.errors import CRSError

    try:
        with rasterio.Env():
            return crs_text(system(text)) if text else None
    except CRSError as error:
        raise UserError(f"{side}: is not a coordinate system in WKT. Mend it, or remove it.") from error


def _finite(text: str) -> float:
    if not math.isfinite(float(text)):
        raise ValueError(text)
    return float(text)
