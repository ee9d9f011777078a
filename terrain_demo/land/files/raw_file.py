"""Samples with no header: .r16 and .raw hold levels, and .r32 floats."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain_demo.errors import UserError
from terrain_demo.geometry import Floats32
from terrain_demo.land.files.raster import Raster, Reading, check_size, with_holes_as_nan
from terrain_demo.land.files.side_files import placed, read_aux
from terrain_demo.land.files.source import Source

_PROBES, _PROBE_ROWS = 8, 24  # the parts of a file that its shape and byte order are judged by


def read_raw(source: Source, reading: Reading) -> Raster:
    size, aux = source.file.stat().st_size, read_aux(source)
    width = reading.raw_width or aux.raw_width
    dtype = np.dtype("<f4" if source.suffix == ".r32" else "<u2")
    if source.suffix == ".raw" and _holds_bytes(source, size, width):
        dtype = np.dtype("u1")
    shape = _shape(source, size, dtype.itemsize, width)
    check_size(source, shape[1], shape[0])

    assumed = []
    order = "little" if aux.raw_width and reading.raw_byte_order == "auto" else reading.raw_byte_order
    probes = _probes(source, dtype, shape)
    if order == "auto":
        order = "big" if _oddness(probes.byteswap()) < 0.8 * _oddness(probes) else "little"
        assumed += [f"Its bytes are taken as {order}-endian. RAW_BYTE_ORDER sets it."] * (dtype.itemsize > 1)
    if order == "big":
        dtype, probes = dtype.newbyteorder(), probes.byteswap()
    if not width:
        _check_square(source, with_holes_as_nan(probes), shape[1])

    def read(rows: slice) -> Floats32:
        return with_holes_as_nan(_rows(source, dtype, shape, rows))

    name = f"headerless, {8 * dtype.itemsize}-bit{' float' * (dtype.kind == 'f')}"
    raster = Raster(str(source), shape, name, lambda: read, placement=placed(source), assumed=assumed)
    if dtype.kind == "u":
        raster.white = np.iinfo(dtype).max
        raster.span = aux.levels and (aux.levels[0], aux.levels[1] * raster.white)
    elif probes.min() >= 0 and 0 < probes.max() <= 1:  # as terrain editors save them
        raster.white = 1
    return raster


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


def _holds_bytes(source: Source, size: int, width: int | None) -> bool:
    """A byte is most like the next one, where half of a 16-bit sample is most like the next but one."""
    if size % (width or math.isqrt(size)) or (not width and math.isqrt(size) ** 2 != size):
        return False
    middle = np.fromfile(source.file, np.uint8, 2**20, offset=max(size // 2 - 2**19, 0)).astype(np.float32)
    return size > 2 and _roughness(middle, 1) < _roughness(middle, 2)


def _rows(source: Source, dtype: np.dtype[Any], shape: tuple[int, int], rows: slice) -> NDArray[Any]:
    top, bottom, _ = rows.indices(shape[0])
    samples = np.fromfile(
        source.file, dtype, (bottom - top) * shape[1], offset=top * shape[1] * dtype.itemsize
    )
    return samples.reshape(-1, shape[1])


def _probes(source: Source, dtype: np.dtype[Any], shape: tuple[int, int]) -> NDArray[Any]:
    tops = range(0, shape[0], max(shape[0] // _PROBES, _PROBE_ROWS))
    return np.concatenate(
        [_rows(source, dtype, shape, slice(top, top + _PROBE_ROWS)).ravel() for top in tops]
    )


def _oddness(samples: NDArray[Any]) -> float:
    """In the wrong byte order, levels are noise and floats are absurdly large or small."""
    if samples.dtype.kind == "u":
        return _roughness(samples.astype(np.float32), 1) / (float(samples.std()) or 1)
    size = np.abs(with_holes_as_nan(samples))
    return float(np.mean((size > 1e6) | ((size > 0) & (size < 1e-12))))


def _check_square(source: Source, samples: Floats32, side: int) -> None:
    """512 x 128 samples would fill a square too, but rows that are not neighbours give it away."""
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
