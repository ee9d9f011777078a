"""Reads samples with no header: .r16 and .raw hold levels, and .r32 holds floats."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Floats32
from terrain_demo.terrain.dem.formats.bands import Bands, Strip
from terrain_demo.terrain.dem.formats.gdal_file import with_side_files
from terrain_demo.terrain.dem.formats.heights import as_heights, as_levels
from terrain_demo.terrain.dem.formats.raster import Raster, Reading, check_size, with_holes_as_nan
from terrain_demo.terrain.dem.formats.side_files import AUX_XML, clean_aux_xml, side_files
from terrain_demo.terrain.dem.formats.source import Source

ReadSamples = Callable[[np.dtype[Any], int, int], NDArray[Any]]  # a type, a first sample and a count

_PROBES, _PROBE_ROWS = 8, 24  # the parts of a file that its shape and byte order are judged by


def read_raw(source: Source, reading: Reading) -> Raster:
    """Open a headerless file, working out the shape and byte order that `reading` does not give."""
    size, exported_width, read = source.size, _exported_width(source), _sample_reader(source)
    width = reading.raw_width or exported_width
    dtype = np.dtype("<f4" if source.suffix == ".r32" else "<u2")
    if source.suffix == ".raw" and _holds_bytes(read, size, width):
        dtype = np.dtype("u1")
    shape = _shape(source, size, dtype.itemsize, width)
    check_size(source, shape[1], shape[0])

    assumed = []
    order = "little" if exported_width and reading.raw_byte_order == "auto" else reading.raw_byte_order
    probes = _probes(read, dtype, shape)
    if order == "auto":
        order = "big" if _oddness(probes.byteswap()) < 0.8 * _oddness(probes) else "little"
        assumed += [f"Its bytes are taken as {order}-endian. RAW_BYTE_ORDER sets it."] * (dtype.itemsize > 1)
    if order == "big":
        dtype, probes = dtype.newbyteorder(), probes.byteswap()
    if not width:
        _check_square(source, with_holes_as_nan(probes), shape[1])

    def read_strip(rows: slice) -> Strip:
        return Strip(_rows(read, dtype, shape, rows)[None])

    bits = 8 * dtype.itemsize
    bands = with_side_files(Bands(source, shape, "headerless", dtype, bits, "grey", lambda: read_strip))
    raster = as_heights(bands, reading) if dtype.kind == "f" else as_levels(bands, "")
    raster.format, raster.is_picture = f"headerless, {bits}-bit{' float' * (dtype.kind == 'f')}", False
    raster.assumed += assumed
    return raster


def _exported_width(source: Source) -> int | None:
    """Return the width that `export` records in the .aux.xml beside little-endian samples."""
    aux = side_files(source).get(source.path.name + AUX_XML)
    width = aux and clean_aux_xml(aux).findtext("Metadata/MDI[@key='RAW_WIDTH']")
    if width and not (width.isdecimal() and len(width) < 10):
        raise UserError(f"{aux}: is damaged. Export it again, or remove it.")
    return int(width) if width else None


def _sample_reader(source: Source) -> ReadSamples:
    if not source.is_compressed:
        return lambda dtype, first, count: np.fromfile(
            source.file, dtype, count, offset=first * dtype.itemsize
        )
    contents = source.contents()
    return lambda dtype, first, count: np.frombuffer(contents, dtype)[first : first + count]


def _shape(source: Source, size: int, sample: int, width: int | None) -> tuple[int, int]:
    if width:
        rows = max(round(size / sample / width), 2)
        mend = "Check RAW_WIDTH, or export the file again."
    else:
        rows = width = max(round(math.sqrt(size / sample)), 2)
        mend = "If it is not square, set RAW_WIDTH; if it is cut short, export it again."
    if rows * width * sample != size:
        raise UserError(
            f"{source}: has {size} bytes, where {width} x {rows} samples of {8 * sample} bits "
            f"take {rows * width * sample}. {mend}"
        )
    return rows, width


def _holds_bytes(read: ReadSamples, size: int, width: int | None) -> bool:
    """Return whether the samples are 8-bit. Then a byte is more like the next one than the next but one."""
    if size % (width or math.isqrt(size)) or (not width and math.isqrt(size) ** 2 != size):
        return False
    middle = read(np.dtype("u1"), max(size // 2 - 2**19, 0), 2**20).astype(np.float32)
    return size > 2 and _roughness(middle, 1) < _roughness(middle, 2)


def _rows(read: ReadSamples, dtype: np.dtype[Any], shape: tuple[int, int], rows: slice) -> NDArray[Any]:
    top, bottom, _ = rows.indices(shape[0])
    return read(dtype, top * shape[1], (bottom - top) * shape[1]).reshape(-1, shape[1])


def _probes(read: ReadSamples, dtype: np.dtype[Any], shape: tuple[int, int]) -> NDArray[Any]:
    tops = range(0, shape[0], max(shape[0] // _PROBES, _PROBE_ROWS))
    return np.concatenate([_rows(read, dtype, shape, slice(top, top + _PROBE_ROWS)).ravel() for top in tops])


def _oddness(samples: NDArray[Any]) -> float:
    """Return a score that is high in the wrong byte order, where levels are noise and floats are absurd."""
    if samples.dtype.kind == "u":
        return _roughness(samples.astype(np.float32), 1) / (float(samples.std()) or 1)
    size = np.abs(with_holes_as_nan(samples))
    return float(np.mean((size > 1e6) | ((size > 0) & (size < 1e-12))))


def _check_square(source: Source, samples: Floats32, side: int) -> None:
    """Refuse a file such as 512 x 128 that fills a square too, but is smoother at another width."""
    widths = [side * times // over for times, over in ((2, 1), (4, 1), (1, 2), (1, 4)) if side % over == 0]
    widths = [width for width in widths if side >= 32 and side**2 % width == 0]
    best = min(widths, key=lambda width: _roughness(samples, width), default=side)
    if _roughness(samples, best) < 0.7 * _roughness(samples, side):
        raise UserError(
            f"{source}: has the size of {side} x {side} samples, but looks like {best} x {side**2 // best}. "
            "Set RAW_WIDTH to say which."
        )


def _roughness(samples: Floats32, apart: int) -> float:
    with np.errstate(over="ignore"):
        return float(np.nan_to_num(np.abs(samples[apart:] - samples[:-apart])).mean(dtype=float))
