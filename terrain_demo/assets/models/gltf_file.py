"""The container of a glTF or GLB file: its JSON, its buffers, and the arrays and images that lie in them."""

import base64
import json
from functools import cache
from typing import Any
from urllib.parse import unquote

import msgspec
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from terrain_demo.assets.models.companions import Companions
from terrain_demo.assets.models.gltf_schema import Document
from terrain_demo.assets.models.piece import MAX_BYTES, BadModel, read_limited
from terrain_demo.base.geometry import Floats
from terrain_demo.base.memory import weakly

# A small file can ask for the same bytes, or for zeros, any number of times.
MAX_UNPACKED_BYTES = 8 * MAX_BYTES
_DTYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class GltfFile:
    """An open glTF or GLB file. Buffers and images are read when first used, and then kept."""

    def __init__(self, data: bytes, companions: Companions) -> None:
        self.document, self._binary = _unpack(data)
        self.companions, self._folder = companions, companions.model.parent
        self._unpacked_bytes = 0
        self._read_file = cache(read_limited)
        self._buffer = cache(weakly(self._read_buffer))
        self.array = cache(weakly(self._read_array))
        self.image = cache(weakly(self._read_image))

    def floats(self, number: int, rows: Any = slice(None), is_fraction: bool = False) -> Floats:
        """Return some rows of an accessor as float64, with normalized integers scaled to -1 to 1.

        `is_fraction` takes integers as normalized even if the file does not say that they are.
        """
        values = self.array(number)[rows]
        if values.dtype.kind != "f" and (is_fraction or self.document.accessors[number].normalized):
            return np.asarray(np.maximum(values / np.iinfo(values.dtype).max, -1))
        return np.asarray(values, np.float64)

    def spend(self, size: int) -> None:
        """Count `size` bytes that are about to be unpacked against MAX_UNPACKED_BYTES."""
        self._unpacked_bytes += size
        if self._unpacked_bytes > MAX_UNPACKED_BYTES:
            raise BadModel(
                f"unpacks to far over the limit of {MAX_BYTES // 2**20} MB for a model. Simplify it"
            )

    def _read_array(self, number: int) -> NDArray[Any]:
        """Return an accessor's values as they are stored, shape (count, components)."""
        accessor = self.document.accessors[number]
        dtype, width = np.dtype(_DTYPES[accessor.component_type]), _WIDTHS[accessor.type]
        self.spend(accessor.count * width * 4)
        if accessor.buffer_view is None:
            values = np.zeros((accessor.count, width), dtype)
        else:
            values = self._rows(accessor.buffer_view, accessor.byte_offset, (accessor.count, width), dtype)
        if sparse := accessor.sparse:
            at, new = sparse.indices, sparse.values
            rows = self._rows(at.buffer_view, at.byte_offset, (sparse.count, 1), _DTYPES[at.component_type])
            values = values.copy()
            values[rows[:, 0]] = self._rows(new.buffer_view, new.byte_offset, (sparse.count, width), dtype)
        return values

    def _rows(self, view: int, offset: int, shape: tuple[int, int], dtype: Any) -> NDArray[Any]:
        """Return a 2-D array in a buffer view, without a copy. Its rows may be interleaved with others."""
        size, data = np.dtype(dtype).itemsize, self._view(view)[offset:]
        stride = self.document.buffer_views[view].byte_stride or size * shape[1]
        if (shape[0] - 1) * stride + size * shape[1] > len(data):
            raise BadModel(f"is cut short: buffer view {view} holds too little. Copy or export it again")
        return np.ndarray(shape, dtype, data, strides=(stride, size))

    def _view(self, number: int) -> memoryview:
        view = self.document.buffer_views[number]
        return memoryview(self._buffer(view.buffer))[view.byte_offset : view.byte_offset + view.byte_length]

    def _read_buffer(self, number: int) -> bytes:
        uri = self.document.buffers[number].uri
        if uri is None:
            return self._binary
        if uri.startswith("data:"):
            return _decode_data_uri(uri)
        if file := self.companions.find(unquote(uri), self._folder):
            return self._read_file(file)
        raise BadModel(f"needs {uri:.300}, which is not a file beside it")

    def _read_image(self, number: int) -> Image.Image | None:
        """Return an image as RGB or RGBA, or warn and return None if it cannot be used."""
        image = self.document.images[number]
        what = f"its embedded texture {image.name or number}"
        if image.buffer_view is not None:
            return self.companions.decoded(what, self._view(image.buffer_view).tobytes)
        if image.uri.startswith("data:"):
            return self.companions.decoded(what, lambda: _decode_data_uri(image.uri))
        return self.companions.image(unquote(image.uri), self._folder)


def _decode_data_uri(uri: str) -> bytes:
    return base64.b64decode(uri.partition(",")[2])


def _unpack(data: bytes) -> tuple[Document, bytes]:
    """Return the JSON of either kind of file, and a GLB's binary chunk."""
    binary = b""
    if data.startswith(b"glTF"):
        version, size, json_size = (int.from_bytes(data[at : at + 4], "little") for at in (4, 8, 12))
        if len(data) < max(size, 20):
            raise BadModel("is cut short. Copy or export it again")
        if version != 2:
            raise BadModel(f"is glTF version {version}. Export it as glTF 2")
        data, binary = data[20 : 20 + json_size], data[28 + json_size :]
    text = data.decode("utf-8-sig", errors="replace").strip("\0 \t\r\n")
    header = json.loads(text, object_hook=_without_unset) if text.startswith("{") else {}
    if "asset" not in header:
        raise BadModel("is not a glTF or GLB file")
    if not (stated := str(header["asset"].get("version", 2))).startswith("2"):
        raise BadModel(f"is glTF version {stated:.20}. Export it as glTF 2")
    return msgspec.convert(header, Document, strict=False), binary


def _without_unset(fields: dict[str, Any]) -> dict[str, Any]:
    """Drop the unset fields that some exporters write as null, or as an index of -1."""
    return {
        name: value
        for name, value in fields.items()
        if value is not None and not (value == -1 and name in ("material", "sampler", "skin"))
    }
