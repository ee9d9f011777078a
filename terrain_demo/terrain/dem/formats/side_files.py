"""Finds the files beside a raster that belong to it, and checks the text ones before GDAL reads them.

GDAL ignores a damaged side file in silence, and cannot read one that an editor saved as UTF-16.
"""

import math
import re
from xml.etree import ElementTree

from terrain_demo.base.errors import UserError
from terrain_demo.base.text_file import TEXT_LIMIT, decode
from terrain_demo.terrain.dem.formats.raster import is_usable
from terrain_demo.terrain.dem.formats.source import Source
from terrain_demo.terrain.dem.placement import Placement

AUX_XML = ".aux.xml"
TEXT_SUFFIXES = (".prj", ".wld", ".tab", ".hdr", ".stx", ".clr", ".sgrd", ".rdc", ".ref")
BINARY_SUFFIXES = (".aux", ".ige", ".gri")  # ERDAS metadata, an ERDAS spill file, and R's samples
_AFTER_WHOLE_NAME = (AUX_XML, ".msk", ".aux", ".hdr")
_ARCINFO_FILES = ("hdr", "dblbnd", "sta", "prj", "w001001", "w001001x")
# PROJ opens the grids and definition files that a coordinate system names, by path or by URL.
_NAMES_A_FILE = re.compile(
    r"""(\+(\w*grids|init|file|model)\s*=\s*("[^"]*|[^\s"]*)|(_GRIDS"|PARAMETERFILE\s*[\[(]\s*"[^"]*")\s*,\s*"[^"]*)[/\\]""",
    re.IGNORECASE,
)


def side_files(source: Source) -> dict[str, Source]:
    """Return the side files that exist, by the names under which GDAL will look for them."""
    stem, name = source.path.stem, source.path.name
    if source.suffix == ".adf":  # an ArcInfo grid is a folder of files with fixed names
        wanted = [("", f"{each}.adf") for each in _ARCINFO_FILES]
    else:
        wanted = [(stem, each) for each in (*_world_suffixes(source), *TEXT_SUFFIXES, *BINARY_SUFFIXES)]
        wanted += [(name, each) for each in _AFTER_WHOLE_NAME]
    found = {
        start + end: source.sibling(start + end) or source.sibling(start + end.upper())
        for start, end in wanted
    }
    return {key: side for key, side in found.items() if side and side.path.name != name}


def is_side_file(source: Source) -> bool:
    """Return whether its name is that of a file that only describes another."""
    others = (".msk", ".ovr", ".rrd", ".xml", ".tfw", ".pgw", ".jgw", ".blw", ".j2w")
    return source.suffix in (*TEXT_SUFFIXES, *BINARY_SUFFIXES, *others)


def is_world_file(side: Source, source: Source) -> bool:
    return side.suffix in (*_world_suffixes(source), ".wld")


def read_side_text(side: Source) -> str:
    text = decode(side.head(8 * TEXT_LIMIT)).strip()
    check_names_no_file(side, text)
    return text


def check_names_no_file(source: object, crs: str) -> None:
    """Refuse a coordinate system that would have PROJ open a path or a URL."""
    if _NAMES_A_FILE.search(crs):
        raise UserError(f"{source}: has a coordinate system that names another file. Save it without that.")


def clean_world_file(side: Source) -> tuple[str, Placement]:
    """Return a world file's six numbers, one a line, with decimal points, and their placement."""
    try:
        a, d, b, e, x, y = map(_finite, read_side_text(side).replace(",", ".").split())
    except ValueError as error:
        raise UserError(f"{side}: is not six numbers, one a line. Mend it, or remove it.") from error
    if not is_usable(placement := Placement(a, b, x, d, e, y)):
        raise UserError(
            f"{side}: gives its pixels no size, or an absurd size or place. Mend it, or remove it."
        )
    return "".join(f"{number!r}\n" for number in (a, d, b, e, x, y)), placement.regridded(-0.5, -0.5)


def clean_aux_xml(side: Source) -> ElementTree.Element:
    """Return a parsed .aux.xml, without its pointers to overview files."""
    try:
        root = ElementTree.fromstring(read_side_text(side) or "<PAMDataset/>")
        if numbers := root.findtext("GeoTransform"):
            c, a, b, f, d, e = map(_finite, numbers.split(","))
            if not is_usable(Placement(a, b, c, d, e, f)):
                raise ValueError(numbers)
        for each in (*root.iter("Scale"), *root.iter("Offset")):
            _finite(each.text or "0")
    except (ElementTree.ParseError, ValueError) as error:
        raise UserError(f"{side}: is damaged. Export it again, or remove it.") from error
    check_names_no_file(side, "".join(root.itertext()))
    for overviews in root.findall(".//Metadata[@domain='OVERVIEWS']"):
        overviews.clear()
    return root


def _world_suffixes(source: Source) -> tuple[str, ...]:
    suffix = source.suffix
    return (f"{suffix[:2]}{suffix[-1]}w", f"{suffix}w") if suffix else ()


def _finite(text: str) -> float:
    if not math.isfinite(float(text)):
        raise ValueError(text)
    return float(text)
