"""Asks GDAL where a raster lies and what its values mean: scale, unit and vertical direction."""

import re
from typing import Any

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.terrain.dem.formats.bands import Metadata
from terrain_demo.terrain.dem.formats.raster import is_usable
from terrain_demo.terrain.dem.formats.sandbox import Dataset, Sandbox
from terrain_demo.terrain.dem.formats.side_files import (
    AUX_XML,
    check_names_no_file,
    clean_aux_xml,
    read_side_text,
)
from terrain_demo.terrain.dem.placement import WGS84, Placement, system, vertical_axes

_METRES_IN = {
    **dict.fromkeys(("m", "metre", "metres", "meter", "meters"), 1.0),
    **dict.fromkeys(("ft", "foot", "feet", "international foot", "international feet"), 0.3048),
    **dict.fromkeys(("us survey foot", "us survey feet", "us-ft", "ftus", "foot us", "sft"), 1200 / 3937),
    **dict.fromkeys(("fathom", "fathoms"), 1.8288),
    **{
        name: metres
        for short, prefix, metres in (
            ("km", "kilo", 1e3),
            ("dm", "deci", 0.1),
            ("cm", "centi", 0.01),
            ("mm", "milli", 1e-3),
        )
        for name in (short, *(prefix + each for each in ("metre", "metres", "meter", "meters")))
    },
}
_MIN_POINTS_FOR_A_CURVE = 6  # with fewer control points GDAL fits a plane too
_MAX_PIXELS_OFF_PLANE = 0.5


def read_metadata(box: Sandbox, dataset: Dataset, bands: list[int], full_crs: Any = None) -> Metadata:
    """Describe these bands, numbered from 1. `full_crs` may add a vertical part that the dataset's lacks."""
    points, points_crs = dataset.gcps
    placement, notes = _placement(dataset), list(box.notes)
    if not placement and box.world_file_error:
        raise box.world_file_error
    if placement and box.world_placement and np.allclose(placement[:6], box.world_placement[:6], 1e-14, 0):
        placement = box.world_placement  # GDAL rounds differently, and the last digit is in fingerprints
    if placement and dataset.transform.is_identity:
        notes.append(f"{box.source.path.name} is placed by its {len(points)} control points.")

    prj = next((side for name, side in box.sides.items() if name.endswith((".prj", "prj.adf"))), None)
    prj_text = read_side_text(prj) if prj else ""
    crs, beside = dataset.crs or points_crs, _parsed(prj_text)
    if prj_text and placement and not (crs or beside):
        raise UserError(f"{prj}: is not a coordinate system in WKT. Mend it, or remove it.")
    # GDAL reads a .prj for only some formats.
    # It rewords an ASCII grid's, and cannot open a BT's in the sandbox.
    if beside and (not crs or dataset.driver in ("AAIGrid", "BT")):
        crs = beside
    if crs:
        check_names_no_file(box.source, crs.to_wkt(version="WKT2_2019"))
    tags = dataset.tags()
    is_cf_degrees = any(key.endswith("#units") and value == "degrees_east" for key, value in tags.items())
    if placement:
        placement = placement._replace(crs=_crs_text(crs) or (WGS84 if is_cf_degrees else None))

    axis = next((each for one in (crs, full_crs, beside) if one for each in vertical_axes(one)), {})
    band_tags = {key.lower(): value.lower() for key, value in dataset.tags(bands[0]).items()}
    old_prj_unit = re.search(r"^Zunits\s+(?!NO)(\w+)", prj_text, re.IGNORECASE | re.MULTILINE)
    named = dataset.units[bands[0] - 1] or band_tags.get("units") or (old_prj_unit[1] if old_prj_unit else "")
    unit = _METRES_IN.get(named.strip().lower().replace("_", " ")) or _axis_unit(axis)
    if named and not unit:
        notes.append(f"Its unit, {named!r:.40}, is not a known length.")
    is_depth = (
        axis.get("direction") == "down"
        or band_tags.get("positive") == "down"
        or ("positive" not in band_tags and "depth" in band_tags.get("standard_name", ""))
    )
    scales, offsets = (tuple(each[band - 1] for band in bands) for each in (dataset.scales, dataset.offsets))
    has_scale = (scales[0], offsets[0]) != (1, 0)
    if side := box.sides.get(box.source.path.name + AUX_XML):
        aux = clean_aux_xml(side)
        has_scale |= bool(aux.findtext("*/Scale"))  # GDAL does not tell a declared scale of 1 from none
        if not named and [each.tag for each in aux.findall("PAMRasterBand/*")] == ["Offset", "Scale"]:
            # Our first release exported heights in metres like this, under the map's own vertical axis.
            is_ours = aux.find("GeoTransform") is not None and not aux.findall(
                "SRS[@dataAxisToSRSAxisMapping]"
            )
            unit, is_depth = (1.0, False) if is_ours else (unit, is_depth)
    return Metadata(
        placement=placement,
        is_georeferenced=bool(placement or dataset.crs or points),
        scales=scales,
        offsets=offsets,
        has_scale=has_scale,
        unit=unit,
        unit_name=named.strip(),
        is_depth=is_depth,
        notes=tuple(notes),
    )


def needs_warping(dataset: Dataset) -> bool:
    """Return whether the dataset is placed by control points that no affine transform fits."""
    points = dataset.gcps[0]
    if len(points) < _MIN_POINTS_FOR_A_CURVE or not dataset.transform.is_identity:
        return False
    if not (placement := _placement(dataset)):
        return False
    x, y, columns, rows = np.array([(each.x, each.y, each.col, each.row) for each in points]).T
    fitted = placement.locate(Placement(1, 0, 0, 0, 1, 0), x, y)
    return bool(np.abs(np.subtract(fitted, (columns, rows))).max() > _MAX_PIXELS_OFF_PLANE)


def _placement(dataset: Dataset) -> Placement | None:
    """Return the dataset's geotransform, or else the best affine fit to its control points."""
    from rasterio.transform import from_gcps

    transform = dataset.transform
    if transform.is_identity and len(points := dataset.gcps[0]) >= 2:
        transform = from_gcps(points)
    placement = Placement(*tuple(transform)[:6])
    return placement if is_usable(placement) and not transform.is_identity else None


def _parsed(wkt: str) -> Any:
    """Return the coordinate system in this text, or None if it is not WKT that PROJ can use."""
    from rasterio.errors import CRSError

    try:
        return system(wkt) if wkt and _crs_text(system(wkt)) else None
    except CRSError:
        return None


def _crs_text(crs: Any) -> str | None:
    """Return the text that a Placement keeps. Plain WGS84 has many names, and all become one."""
    if not crs:
        return None
    terms = crs.to_dict()
    is_wgs84 = terms.get("proj") == "longlat" and terms.get("datum") == "WGS84" and "pm" not in terms
    if is_wgs84 or terms.get("init") == "epsg:4326":
        return WGS84
    system(text := str(crs.to_wkt()))  # absurd numbers can be read once but not again: let that fail here
    return text


def _axis_unit(axis: dict[str, Any]) -> float | None:
    unit = axis.get("unit")
    return float(unit["conversion_factor"]) if isinstance(unit, dict) else _METRES_IN.get(unit or "")
