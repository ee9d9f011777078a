"""Reads rasters through GDAL, and applies GDAL's side files to those that other libraries read."""

import re
import struct
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Bools
from terrain_demo.terrain.dem.formats.ascii_grid import check_heights
from terrain_demo.terrain.dem.formats.bands import Bands, Metadata, ReadStrip, ReadWindow, Strip
from terrain_demo.terrain.dem.formats.metadata import needs_warping, read_metadata
from terrain_demo.terrain.dem.formats.raster import check_size, unreadable
from terrain_demo.terrain.dem.formats.sandbox import HDF5_SIGNATURE, Dataset, Sandbox
from terrain_demo.terrain.dem.formats.side_files import side_files
from terrain_demo.terrain.dem.formats.source import Source
from terrain_demo.terrain.dem.placement import Placement

# GDAL's name for each driver that may open a file, and ours. Add only formats that can hold no absolute
# path or URL: see sandbox.py. VRT, MRF, ISIS, PDS, ERS, NITF and PCIDSK can.
DRIVERS = {
    "GTiff": "TIFF",
    "SRTMHGT": "SRTM",
    "AAIGrid": "ESRI ASCII",
    "AIG": "ArcInfo grid",
    "EHdr": "ESRI BIL or FLT",
    "HFA": "ERDAS Imagine",
    "USGSDEM": "USGS DEM",
    "GPKG": "GeoPackage",
    "JP2OpenJPEG": "JPEG 2000",
    "BT": "Binary Terrain",
    "GRASSASCIIGrid": "GRASS ASCII",
    "RST": "Idrisi",
    "RRASTER": "R raster",
    **dict.fromkeys(("GSAG", "GSBG", "GS7BG"), "Surfer"),
    **{name: name for name in ("XYZ", "DTED", "ENVI", "SAGA", "Terragen", "Leveller", "HF2", "ZMap", "GXF")},
    **{name: name for name in ("SIGDEM", "JDEM", "ACE2", "BYN", "GTX", "ISG", "LAN", "KRO")},
    **{name: name for name in ("PNG", "JPEG", "BMP", "WEBP", "TGA", "GIF", "PNM", "SGI")},
}
_SELF_DESCRIBING = {"netCDF": "NetCDF", "BAG": "BAG"}  # only for files that sandbox.py knows as such
_KINDS = {
    ".hgt": "an SRTM tile of 1201 x 1201 or 3601 x 3601 samples",
    ".gpkg": "a GeoPackage with a raster in it",
    ".xyz": "XYZ on a sorted, regular grid",
}
_SRTM_NAME = re.compile(r"([NS][0-8]\d|S90)[EW][01]\d\d", re.IGNORECASE)
_HEIGHT_LAYER = re.compile(r"^(z|h|band1)$|elev|height|dem|dtm|dsm|topo|altitude|bathy|depth", re.IGNORECASE)
_COLOUR_NAMES = (
    ("red", "green", "blue"),
    ("b04", "b03", "b02"),
    ("b4", "b3", "b2"),
    ("sr_b4", "sr_b3", "sr_b2"),
)
_BT_SCALE_AT = 62  # byte offset of the metres in one unit of height
_TGA_HEADER = 18  # bytes
_Window = tuple[tuple[int, int], tuple[int, int]]  # the start and stop of the rows, and of the columns


def gdal_driver(source: Source) -> str | None:
    """Return the name of the permitted driver that opens this file, or None."""
    try:
        box = Sandbox(source, "a raster")
        with box.reading(), box.open(_drivers_for(source)) as dataset:
            if dataset.count:
                _check_not_cut_short(box, dataset)
            return str(dataset.driver)
    except UserError:
        return None


def open_with_gdal(source: Source, any_size: bool = False) -> Bands:
    """Open a raster in the sandbox and read its description, but none of its samples."""
    if source.suffix == ".hgt" and not _SRTM_NAME.match(source.path.name) and not gdal_driver(source):
        raise _unnamed_srtm(source)
    box = Sandbox(source, _KINDS.get(source.suffix, "a raster"))
    with box.reading(), _open_layer(box) as dataset:
        driver, dtype_name = dataset.driver, dataset.dtypes[0]
        if not any_size:
            check_size(source, dataset.width, dataset.height)
        if dtype_name.startswith("complex"):
            raise UserError(f"{source}: holds complex numbers. Export it as integers or floats.")
        if driver == "SRTMHGT" and not _SRTM_NAME.match(source.path.name):
            raise _unnamed_srtm(source)
        _check_not_cut_short(box, dataset)
        if driver == "AAIGrid":
            check_heights(source, dataset.width, dataset.height)

        view = _on_a_regular_grid(dataset)
        if view is not dataset:
            check_size(source, view.width, view.height)
        colours, alpha = _band_numbers(dataset)
        metadata = read_metadata(box, dataset, colours, _full_tiff_crs(box) if driver == "GTiff" else None)
        if view is not dataset and metadata.placement:
            a, b, c, d, e, f = tuple(view.transform)[:6]
            metadata = replace(metadata, placement=Placement(a, b, c, d, e, f, metadata.placement.crs))
        metadata = _corrected(metadata, source, driver)
        dtype = np.dtype(dataset.dtypes[colours[0] - 1])
        bits = int(dataset.tags(1, "IMAGE_STRUCTURE").get("NBITS", 8 * dtype.itemsize))
        palette = _palette(dataset, bits) if dtype in (np.uint8, np.uint16) else None
        is_indexed = palette is not None and len(palette) == 3
        shape, band_count = (view.height, view.width), dataset.count - bool(alpha)
        if view is not dataset:
            alpha = alpha or view.count
            view.close()

    def open_window() -> ReadWindow:
        with box.reading():
            view = _on_a_regular_grid(_open_layer(box))
        return lambda rows, columns: _read(box, view, colours, alpha, _window(view, rows, columns))

    def open_strips() -> ReadStrip:
        read = open_window()
        return lambda rows: read(rows, slice(None))

    return Bands(
        source=source,
        shape=shape,
        format=(DRIVERS | _SELF_DESCRIBING)[driver],
        dtype=dtype,
        bits=8 if is_indexed else bits,
        kind="palette" if is_indexed else "colour" if len(colours) == 3 else "grey",
        open=open_strips,
        metadata=metadata,
        palette=palette,
        band_count=band_count,
        open_window=open_window,
    )


def with_side_files(bands: Bands) -> Bands:
    """Apply world files, masks and .aux.xml to a file that GDAL does not decode.

    GDAL reads them for an empty TIFF of the same name and shape, which stands in for the file.
    """
    if not side_files(bands.source):
        return bands
    numbers = [1] if bands.kind == "grey" or bands.palette is not None else [1, 2, 3]
    box = Sandbox(bands.source, "a raster", _empty_tiff(bands.shape, len(numbers), bands.dtype))

    def open_stand_in() -> Dataset:  # for images, GDAL puts a world file before an .aux.xml
        return box.open(["GTiff"], GEOREF_SOURCES="WORLDFILE,TABFILE,PAM")

    with box.reading(), open_stand_in() as dataset:
        if needs_warping(dataset):
            return open_with_gdal(bands.source)
        metadata = read_metadata(box, dataset, numbers)

    def open_strips() -> ReadStrip:
        read = bands.open()
        with box.reading():
            dataset = open_stand_in()

        def read_masked(rows: slice) -> Strip:
            strip = read(rows)
            with box.reading():
                return strip._replace(
                    valid=_both(
                        strip.valid,
                        _valid(dataset, numbers, strip.channels, _window(dataset, rows, slice(None))),
                    )
                )

        return read_masked

    return replace(bands, open=open_strips, metadata=metadata)


def _corrected(metadata: Metadata, source: Source, driver: str) -> Metadata:
    """Mend what three of GDAL's drivers report wrongly."""
    if driver == "BT":  # its vertical scale is not applied
        unit = struct.unpack_from("<f", source.head(_BT_SCALE_AT + 4), _BT_SCALE_AT)[0]
        return replace(metadata, unit=unit or 1.0)
    if driver == "BAG":  # it holds elevations, under an axis called depth
        return replace(metadata, is_depth=False)
    if driver == "Terragen" and (placement := metadata.placement):  # north comes first, but y grows by row
        return replace(metadata, placement=placement._replace(e=-abs(placement.e)))
    return metadata


def _drivers_for(source: Source) -> Sequence[str]:
    return list(_SELF_DESCRIBING if source.head(8).startswith((b"CDF", HDF5_SIGNATURE)) else DRIVERS)


def _open_layer(box: Sandbox) -> Dataset:
    """Open the raster. Of several variables or tables, take the one whose name says that it is heights."""
    drivers = _drivers_for(box.source)
    is_jpeg = box.source.head(3) == b"\xff\xd8\xff" and box.source.suffix != ".hgt"
    dataset = box.open(drivers, **({"APPLY_ORIENTATION": "YES"} if is_jpeg else {}))
    if dataset.count:
        return dataset
    with dataset:
        paths = [path for key, path in dataset.tags(ns="SUBDATASETS").items() if key.endswith("_NAME")]
    layers = {path.rpartition(":")[2]: path for path in paths}
    likely = [name for name in layers if _HEIGHT_LAYER.search(name)] or list(layers)
    if len(likely) != 1:
        found = f"several rasters ({', '.join(likely):.200})" if likely else "no raster"
        raise UserError(f"{box.source}: holds {found}. Export the one that you want as a GeoTIFF.")
    box.notes[:] = dict.fromkeys([*box.notes, f"Of the file's {len(layers)} layers, {likely[0]} is used."])
    return box.open(drivers, layers[likely[0]])


def _on_a_regular_grid(dataset: Dataset) -> Dataset:
    """Return the dataset, or a warped view of it with an alpha band if its control points bend it."""
    from rasterio.enums import Resampling
    from rasterio.vrt import WarpedVRT

    if not needs_warping(dataset):
        return dataset
    kinds = [each.name for each in dataset.colorinterp]
    resampling = Resampling.nearest if "palette" in kinds else Resampling.bilinear
    return WarpedVRT(dataset, src_crs=dataset.gcps[1], add_alpha="alpha" not in kinds, resampling=resampling)


def _full_tiff_crs(box: Sandbox) -> Any:
    """Return a TIFF's coordinate system with the vertical part, which GDAL omits for GeoTIFF 1.0."""
    with box.reading(GTIFF_REPORT_COMPD_CS="YES"), box.open(["GTiff"]) as dataset:
        return dataset.crs


def _band_numbers(dataset: Dataset) -> tuple[list[int], int | None]:
    """Return the numbers of the grey band or of the red, green and blue bands, and of any alpha band."""
    kinds = [each.name for each in dataset.colorinterp]
    alpha = kinds.index("alpha", 1) + 1 if "alpha" in kinds[1:] else None
    # Descriptions come first, since GDAL marks any three bytes as red, green and blue by default.
    for labels in ([(each or "").strip().lower() for each in dataset.descriptions], kinds):
        for names in _COLOUR_NAMES:
            if all(name in labels for name in names):
                return [labels.index(name) + 1 for name in names], alpha
    others = [number for number in dataset.indexes if number != alpha]
    return others[: 3 if len(others) >= 3 else 1], alpha


def _palette(dataset: Dataset, bits: int) -> NDArray[Any] | None:
    if dataset.tags(ns="IMAGE_STRUCTURE").get("MINISWHITE"):
        return np.arange(2**bits, dtype=np.uint16)[None, ::-1]
    if dataset.colorinterp[0].name != "palette":
        return None
    try:
        colours = np.array([rgba[:3] for _, rgba in sorted(dataset.colormap(1).items())], np.uint8)
    except ValueError:  # it is marked as having a palette, but has none
        return None
    return None if colours.tolist() == [[0, 0, 0], [255, 255, 255]] else colours.T  # that is 1-bit grey


def _read(box: Sandbox, dataset: Dataset, colours: list[int], alpha: int | None, window: _Window) -> Strip:
    with box.reading():
        # All in one read, since a PNG that is asked for the same rows twice starts again from the top.
        stored = dataset.read([*colours, alpha] if alpha else colours, window=window)
        channels = stored[: len(colours)]
        return Strip(channels, stored[-1] if alpha else None, _valid(dataset, colours, channels, window))


def _valid(dataset: Dataset, numbers: list[int], channels: NDArray[Any], window: _Window) -> Bools | None:
    """Return where any channel has data, by both the no-data value and the mask. None means everywhere."""
    valid = None
    if (nodata := dataset.nodatavals[numbers[0] - 1]) is not None:
        with np.errstate(over="ignore", invalid="ignore"):
            valid = (channels != nodata).any(axis=0)
    flags = {flag.name for flag in dataset.mask_flag_enums[numbers[0] - 1]}
    if not flags & {"all_valid", "alpha"} and flags != {"nodata"}:
        valid = _both(valid, dataset.read_masks(numbers[0], window=window) > 0)
    return valid


def _both(one: Bools | None, other: Bools | None) -> Bools | None:
    return other if one is None else one if other is None else one & other


def _window(dataset: Dataset, rows: slice, columns: slice) -> _Window:
    return rows.indices(dataset.height)[:2], columns.indices(dataset.width)[:2]


def _check_not_cut_short(box: Sandbox, dataset: Dataset) -> None:
    """Refuse a short file of one of the formats for which GDAL would make up the rest as zeros."""
    source, samples, needed = box.source, dataset.width * dataset.height, 0
    uncompressed = samples * dataset.count * np.dtype(dataset.dtypes[0].replace("complex_", "")).itemsize
    is_packed = "NBITS" in dataset.tags(1, "IMAGE_STRUCTURE")
    if dataset.driver == "TGA":
        header = source.head(_TGA_HEADER)
        is_run_length, depth = header[2] & 8, header[16]
        needed = 0 if is_run_length else _TGA_HEADER + samples * depth // 8
    elif dataset.driver == "HFA" and (spill := box.sides.get(f"{source.path.stem}.ige")):
        block = dataset.block_shapes[0]
        rows, columns = (-(-side // step) * step for side, step in zip(dataset.shape, block, strict=True))
        source, needed = spill, uncompressed // samples * rows * columns
    elif dataset.driver in ("ENVI", "EHdr") or source.head(3) == b"CDF":
        needed = uncompressed
    if source.size < needed and not is_packed:
        raise unreadable(box.source, box.kind)


def _empty_tiff(shape: tuple[int, int], count: int, dtype: np.dtype[Any]) -> bytes:
    from rasterio.io import MemoryFile

    name = "float32" if dtype.kind == "f" else dtype.name
    with warnings.catch_warnings(action="ignore"), MemoryFile() as memory:
        memory.open("GTiff", shape[1], shape[0], count, dtype=name, tiled=True, sparse_ok=True).close()
        return bytes(memory.read())


def _unnamed_srtm(source: Source) -> UserError:
    return UserError(
        f"{source}: only its name tells where an SRTM tile lies. "
        "Name it after its south-west corner, like N44W072.hgt."
    )
