"""Writes one textured mesh as binary glTF 2.0."""

import io
import json
import struct
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from terrain_demo import __version__
from terrain_demo.base.geometry import Floats32

_FLOAT, _UNSIGNED_INT = 5126, 5125
_VERTICES, _INDICES = 34962, 34963
_SAMPLER = {"magFilter": 9729, "minFilter": 9987, "wrapS": 33071, "wrapT": 33071}  # trilinear, and clamped
_PLAIN = [0.3, 0.3, 0.3, 1.0]  # the albedo of a mesh with no texture
_JPEG_QUALITY = 92


class Maps(NamedTuple):
    """The textures of a mesh. Their first row is at v = 0."""

    colour: Image.Image  # sRGB
    roughness: Image.Image | None  # grey; with none, all is matte


class Model(NamedTuple):
    """A mesh in glTF's space: metres, with y up."""

    name: str
    translation: list[float]
    positions: Floats32  # shape (vertices, 3), as are the normals
    normals: Floats32
    uvs: Floats32
    triangles: NDArray[np.uint32]
    maps: Maps | None
    copyright: str
    extras: dict[str, Any]


def write_glb(model: Model, stream: BinaryIO) -> None:
    """Write a model as one file that holds everything."""
    parts = _Parts()
    attributes = {"POSITION": parts.accessor(model.positions), "NORMAL": parts.accessor(model.normals)}
    indices = parts.accessor(model.triangles.ravel())
    surface: dict[str, Any] = {"metallicFactor": 0, "roughnessFactor": 1}
    if model.maps:
        attributes["TEXCOORD_0"] = parts.accessor(model.uvs)
        surface["baseColorTexture"] = parts.texture("colour", model.maps.colour, "JPEG")
        if model.maps.roughness:
            surface["metallicRoughnessTexture"] = parts.texture("roughness", model.maps.roughness, "PNG")
    else:
        surface["baseColorFactor"] = _PLAIN
    primitive = {"attributes": attributes, "indices": indices, "material": 0}
    credit = {"copyright": model.copyright} if model.copyright else {}
    document = {
        "asset": {"version": "2.0", "generator": f"terrain-demo {__version__}", **credit},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": model.name, "mesh": 0, "translation": model.translation, "extras": model.extras}],
        "meshes": [{"name": model.name, "primitives": [primitive]}],
        "materials": [{"name": f"{model.name} ground", "pbrMetallicRoughness": surface}],
        "buffers": [{"byteLength": parts.length}],
        **parts.lists,
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    stream.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + parts.length, len(text), b"JSON"))
    stream.write(text + struct.pack("<I4s", parts.length, b"BIN"))
    for chunk in parts.chunks:
        stream.write(chunk)


class _Parts:
    """The binary chunk, and the lists in the JSON that describe it."""

    def __init__(self) -> None:
        self.chunks: list[bytes | memoryview] = []
        self.length = 0
        self.lists: dict[str, list[Any]] = {}

    def accessor(self, values: NDArray[Any]) -> int:
        """Add indices, shape (n,), or a vertex attribute, shape (n, 2 or 3). Return its number."""
        is_indices = values.ndim == 1
        data = np.ascontiguousarray(values, "<u4" if is_indices else "<f4")
        view = self._view(data.data.cast("B"), target=_INDICES if is_indices else _VERTICES)
        kind: dict[str, Any] = {"componentType": _UNSIGNED_INT, "type": "SCALAR"}
        if not is_indices:
            kind = {"componentType": _FLOAT, "type": f"VEC{data.shape[1]}"}
            kind |= {"min": data.min(axis=0).tolist(), "max": data.max(axis=0).tolist()}
        return self._add("accessors", bufferView=view, count=len(data), **kind)

    def texture(self, name: str, picture: Image.Image, format: str) -> dict[str, int]:
        """Add a picture as a JPEG or a PNG. Return a material's reference to it."""
        picture.convert("RGB").save(encoded := io.BytesIO(), format, quality=_JPEG_QUALITY, subsampling=0)
        view = self._view(encoded.getvalue())
        image = self._add("images", name=name, bufferView=view, mimeType=Image.MIME[format])
        self.lists["samplers"] = [_SAMPLER]
        return {"index": self._add("textures", source=image, sampler=0)}

    def _view(self, data: bytes | memoryview, **more: int) -> int:
        number = self._add("bufferViews", buffer=0, byteOffset=self.length, byteLength=len(data), **more)
        self.chunks += [data, padding := bytes(-len(data) % 4)]
        self.length += len(data) + len(padding)
        return number

    def _add(self, kind: str, **entry: object) -> int:
        self.lists.setdefault(kind, []).append(entry)
        return len(self.lists[kind]) - 1
