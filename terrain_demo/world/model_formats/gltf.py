"""glTF and GLB, through trimesh."""

import base64
import io
import json
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any
from urllib.parse import unquote

import numpy as np
from PIL import Image
from trimesh.exchange.gltf import load_gltf

from terrain_demo.geometry import Floats
from terrain_demo.world.model_formats.companions import Companions
from terrain_demo.world.model_formats.piece import (
    SIZE_LIMIT,
    BadModel,
    Piece,
    check_piece_count,
    check_triangle_count,
    read_limited,
)

Json = dict[str, Any]

PACKINGS = {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_mesh_quantization"}
_TRIANGLES, _STRIP, _FAN = 4, 5, 6


class _Assets:
    """The buffers and images of a file. As trimesh's resolver, it is asked for buffers by number."""

    def __init__(self, header: Json, binary: bytes, companions: Companions) -> None:
        self._header, self._companions, self._folder = header, companions, companions.model.parent
        self._read = cache(read_limited)
        self._images: dict[int, Image.Image | None] = {}
        self._buffers = [
            self._buffer(each["uri"]) if "uri" in each else binary for each in header.get("buffers", [])
        ]

    def __getitem__(self, number: str) -> bytes:
        return self._buffers[int(number)]

    def texture(self, number: int) -> Image.Image | None:
        texture = self._header["textures"][number]
        # Extensions offer the same picture in newer formats.
        sources = [
            each["source"] for each in (texture, *texture.get("extensions", {}).values()) if "source" in each
        ]
        if sources and sources[0] not in self._images:
            self._images[sources[0]] = self._decoded(sources[0])
        return self._images[sources[0]] if sources else None

    def _buffer(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return _inline(uri)
        if file := self._companions.find(unquote(uri), self._folder):
            return self._read(file)
        raise BadModel(f"needs {uri:.300}, which is not a file beside it")

    def _decoded(self, number: int) -> Image.Image | None:
        image = self._header["images"][number]
        what = f"its embedded texture {image.get('name') or number}"
        if "bufferView" in image:
            view = self._header["bufferViews"][image["bufferView"]]
            buffer, start = self._buffers[view["buffer"]], view.get("byteOffset", 0)
            return self._companions.decoded(what, lambda: buffer[start : start + view["byteLength"]])
        if image["uri"].startswith("data:"):
            return self._companions.decoded(what, lambda: _inline(image["uri"]))
        return self._companions.texture(unquote(image["uri"]), self._folder)


def _inline(uri: str) -> bytes:
    return base64.b64decode(uri.partition(",")[2])


def read_pieces(data: bytes, companions: Companions) -> list[Piece]:
    header, binary = _unpacked(data)
    if packings := PACKINGS.intersection(header.get("extensionsRequired", [])):
        raise BadModel(f"is compressed with {min(packings)}. Export it without compression")
    _check_amounts(header)
    assets: Any = _Assets(header, binary, companions)
    materials: list[Json] = [*header.get("materials", []), {}]
    scene = load_gltf(io.BytesIO(json.dumps(_only_meshes(header, materials)).encode()), assets)
    meshes = scene["geometry"]
    uses = [(name, at) for name, at in _instances(scene["graph"]) if len(meshes[name].get("faces", ()))]
    pieces = {name: _piece(meshes[name], materials, assets) for name in dict(uses)}
    return [replace(pieces[name], transform=transform) for name, transform in uses]


def _piece(mesh: Json, materials: list[Json], assets: _Assets) -> Piece:
    material = materials[int(mesh["visual"].material.name)]
    factor, texture = _surface(material)
    # Many meshes may share one long list of vertices.
    used, triangles = np.unique(mesh["faces"], return_inverse=True)
    if used[0] < 0 or used[-1] >= len(mesh["vertices"]):
        raise BadModel("has a face that names a vertex which is not in the file")
    raw = mesh.get("vertex_attributes", {})
    return Piece(
        str(material.get("name", "")),
        assets.texture(texture["index"]) if texture else None,
        np.array(factor, dtype=np.float64)[:3] if factor else None,
        mesh["vertices"][used],
        triangles.reshape(-1, 3),
        mesh["vertex_normals"][used] if "vertex_normals" in mesh else None,
        _uv(raw["_uv"][used], texture) if "_uv" in raw else None,
        _fractions(raw["_colour"][used])[:, :3] if "_colour" in raw else None,
    )


def _surface(material: Json) -> tuple[list[float] | None, Json]:
    """Its colour, and its reference to a texture."""
    if older := material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness"):
        return older.get("diffuseFactor"), older.get("diffuseTexture", {})
    surface = material.get("pbrMetallicRoughness", {})
    return surface.get("baseColorFactor"), surface.get("baseColorTexture", {})


def _unpacked(data: bytes) -> tuple[Json, bytes]:
    """The JSON of either kind of file, and a GLB's binary chunk."""
    binary = b""
    if data.startswith(b"glTF"):
        version, size, json_size = (int.from_bytes(data[at : at + 4], "little") for at in (4, 8, 12))
        if len(data) < max(size, 20):
            raise BadModel("is cut short. Copy or export it again")
        if version != 2:
            raise BadModel(f"is glTF version {version}. Export it as glTF 2")
        data, binary = data[20 : 20 + json_size], data[28 + json_size :]
    text = data.decode("utf-8-sig", errors="replace").strip("\0 \t\r\n")
    header = json.loads(text) if text.startswith("{") else {}
    if "asset" not in header:
        raise BadModel("is not a glTF or GLB file")
    if not (stated := str(header["asset"].get("version", 2))).startswith("2"):
        raise BadModel(f"is glTF version {stated:.20}. Export it as glTF 2")
    return header, binary


def _check_amounts(header: Json) -> None:
    """From the header alone, since a small file can ask for the same bytes any number of times."""
    accessors = header.get("accessors", [])
    uses = Counter(node.get("mesh") for node in header.get("nodes", []))
    pieces = triangles = 0
    for number, mesh in enumerate(header.get("meshes", [])):
        for primitive in mesh["primitives"]:
            mode, positions = primitive.get("mode", _TRIANGLES), primitive["attributes"]["POSITION"]
            if mode == _FAN or "sparse" in accessors[positions]:  # trimesh would pass over these
                raise BadModel("has triangle fans or sparse positions. Export it as plain triangles")
            corners = accessors[primitive.get("indices", positions)]["count"]
            pieces += uses[number] or 1
            triangles += (uses[number] or 1) * max(
                {_TRIANGLES: corners // 3, _STRIP: corners - 2}.get(mode, 0), 0
            )
    check_triangle_count(triangles)
    check_piece_count(pieces)
    sizes = [view["byteLength"] for view in header.get("bufferViews", [])]
    sizes += [12 * accessor["count"] for accessor in accessors]  # at three floats each
    if sum(map(abs, sizes)) > 8 * SIZE_LIMIT:
        raise BadModel(f"unpacks to far over the limit of {SIZE_LIMIT // 2**20} MB for a model. Simplify it")


def _only_meshes(header: Json, materials: list[Json]) -> Json:
    """For trimesh, which would round off or drop some of the rest. A material becomes its number."""
    for node in header.get("nodes", []):
        node.pop("camera", None)  # its children would lose its transform
    for mesh in header.get("meshes", []):
        for primitive in mesh["primitives"]:
            _, texture = _surface(materials[primitive.setdefault("material", len(materials) - 1)])
            attributes = primitive["attributes"]
            # Attributes whose names begin with an underscore are passed on untouched.
            for standard, custom in (
                (f"TEXCOORD_{texture.get('texCoord', 0)}", "_uv"),
                ("COLOR_0", "_colour"),
            ):
                if standard in attributes:
                    attributes[custom] = attributes.pop(standard)
    return header | {
        "images": [],
        "buffers": [{"uri": str(number)} for number in range(len(header.get("buffers", [])))],
        "materials": [{"name": str(number)} for number in range(len(materials))],
    }


def _instances(edges: list[Json]) -> Iterator[tuple[str, Floats]]:
    """Each use of a mesh, with its whole transform. trimesh lists a node after its parent."""
    transforms: dict[str, Floats] = {}
    for edge in edges:
        transform = transforms.get(edge["frame_from"], np.eye(4)) @ edge["matrix"]
        transforms[edge["frame_to"]] = transform
        if "geometry" in edge and transform[:3, :3].any():  # a scale of zero is how animators hide things
            yield edge["geometry"], transform


def _uv(stored: Any, texture: Json) -> Floats:
    change = texture.get("extensions", {}).get("KHR_texture_transform", {})
    cos, sin = math.cos(change.get("rotation", 0)), math.sin(change.get("rotation", 0))
    turned = _fractions(stored) * change.get("scale", 1) @ np.array([[cos, -sin], [sin, cos]])
    u, down = (turned + change.get("offset", 0)).T
    return np.column_stack([u, 1 - down])


def _fractions(stored: Any) -> Floats:
    whole = np.iinfo(stored.dtype).max if stored.dtype.kind in "iu" else 1
    return np.asarray(stored / whole, dtype=np.float64)
