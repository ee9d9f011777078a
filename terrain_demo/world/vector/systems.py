"""The coordinate systems that vector files name. No way to name one can open a file or a URL."""

import re

from terrain_demo.terrain.dem.formats.side_files import check_names_no_file
from terrain_demo.terrain.dem.placement import WGS84
from terrain_demo.world.vector.values import VectorError


def named_system(name: str) -> str:
    """Return the system for a name such as "EPSG:32612" or an OGC URN, as a Placement has it."""
    import rasterio

    name = name.strip()[:200]
    if re.search(r"(CRS:?84h?|\b4326|^WGS ?84)$", name, re.IGNORECASE):
        return WGS84
    if not (code := re.search(r"(?:^|(EPSG|ESRI)\b.*?\b)(\d{4,6})$", name, re.IGNORECASE)):
        raise VectorError(f"has the coordinate system {name!r:.60}, which is not a code such as EPSG:32612.")
    authority = (code[1] or "EPSG").upper()
    try:
        with rasterio.Env():
            return str(rasterio.crs.CRS.from_authority(authority, code[2]).to_wkt())
    except rasterio.errors.CRSError as error:
        raise VectorError(f"is in {authority}:{code[2]}, which is unknown. Export it in WGS84.") from error


def described_system(wkt: str, source: object) -> str | None:
    """Return the system that well-known text describes, or None if it has no place on the Earth."""
    import rasterio

    if not (wkt := wkt.strip()) or wkt.lower() == "undefined":
        return None
    check_names_no_file(source, wkt)
    try:
        with rasterio.Env():
            found = rasterio.crs.CRS.from_wkt(wkt)
            return str(found.to_wkt()) if found.is_geographic or found.is_projected else None
    except (rasterio.errors.CRSError, ValueError) as error:
        raise VectorError(
            "has a coordinate system that cannot be read. Export it again, or give its `crs` in a world file."
        ) from error
