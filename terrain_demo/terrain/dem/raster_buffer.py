"""A grid of samples in memory or in a file, worked on a strip of rows at a time. The first row is north."""

import mmap
import threading
import weakref
from collections.abc import Callable, Iterator
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from terrain_demo.base.geometry import Ints
from terrain_demo.base.progress import progress_bar

STRIP_SAMPLES = 2**22
_STRIP_ROWS = 64  # a strip is a multiple of this, and no margin is wider
_SILENT_STRIPS = 5
_MAPPED_BYTES = 2**24


class DiskBuffer:
    """A grid in a file, indexed by a slice of rows or by arrays of rows and columns, from any thread.

    Mapped pages count as the program's memory, so each mapping is small and brief.
    """

    def __init__(self, stream: IO[bytes], shape: tuple[int, ...], dtype: DTypeLike) -> None:
        self.shape, self.dtype = shape, np.dtype(dtype)
        self.nbytes = shape[0] * shape[1] * self.dtype.itemsize
        self._stream, self._seeking = stream, threading.Lock()
        self.close = weakref.finalize(self, stream.close)

    def __setitem__(self, rows: slice, samples: NDArray[Any]) -> None:
        with self._seeking:
            self._stream.seek(rows.start * self.shape[1] * self.dtype.itemsize)
            self._stream.write(np.ascontiguousarray(samples, self.dtype).data)
            self._stream.flush()

    def __getitem__(self, index: slice | tuple[Ints, Ints]) -> NDArray[Any]:
        if not isinstance(index, slice):
            return self._gathered(np.asarray(index[0] * self.shape[1] + index[1]))
        top, bottom, _ = index.indices(self.shape[0])
        samples = np.empty((bottom - top, self.shape[1]), self.dtype)
        with self._seeking:
            self._stream.seek(top * self.shape[1] * self.dtype.itemsize)
            self._stream.readinto(samples.data)  # type: ignore[attr-defined]
        return samples

    def _gathered(self, places: Ints) -> NDArray[Any]:
        """Return the samples at these flat indices, mapping one part of the file at a time."""
        parts, within = np.divmod(places.ravel(), _MAPPED_BYTES // self.dtype.itemsize)
        order = np.argsort(parts.astype(np.uint16), kind="stable")
        samples = np.empty(places.size, self.dtype)
        for group in np.split(order, np.flatnonzero(np.diff(parts[order])) + 1) if places.size else ():
            start = int(parts[group[0]]) * _MAPPED_BYTES
            length = min(_MAPPED_BYTES, self.nbytes - start)
            with mmap.mmap(self._stream.fileno(), length, access=mmap.ACCESS_READ, offset=start) as mapped:
                samples[group] = np.frombuffer(mapped, self.dtype)[within[group]]
        return samples.reshape(places.shape)


RasterBuffer = NDArray[Any] | DiskBuffer
NewBuffer = Callable[[str | None, tuple[int, ...], DTypeLike], RasterBuffer]  # one with no name is not kept


def in_memory(name: str | None, shape: tuple[int, ...], dtype: DTypeLike) -> RasterBuffer:
    """Return an uninitialised buffer in memory. This is the `NewBuffer` for small maps."""
    return np.empty(shape, dtype)


def strips(shape: tuple[int, ...], doing: str, rows: int | None = None) -> Iterator[slice]:
    """Yield slices of rows that cover a grid, with a progress bar labelled `doing` if it is large."""
    rows = rows or max(round(STRIP_SAMPLES / shape[1] / _STRIP_ROWS), 1) * _STRIP_ROWS
    parts = [slice(top, min(top + rows, shape[0])) for top in range(0, shape[0], rows)]
    if shape[0] * shape[1] <= _SILENT_STRIPS * 2**22:
        yield from parts
        return
    with progress_bar(doing, shape[0], "rows") as bar:
        for part in parts:
            yield part
            bar.update(part.stop - part.start)


def transform(
    source: RasterBuffer,
    target: RasterBuffer,
    doing: str,
    margin: int,
    work: Callable[[NDArray[Any], int], NDArray[Any]],
) -> None:
    """Write `work(strip, first_row)` to `target` for each strip of `source`, with `margin` extra rows.

    The two buffers may be the same, since a strip is written only after the next has been read.
    """
    done = None
    for rows in strips(source.shape, doing):
        top = max(rows.start - margin, 0)
        strip = np.array(source[top : rows.stop + margin])
        if done:
            target[done[0]] = done[1]
        done = rows, work(strip, top)[rows.start - top : rows.stop - top]
    assert done
    target[done[0]] = done[1]
