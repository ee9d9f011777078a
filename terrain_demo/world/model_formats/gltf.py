"""glTF and GLB, through trimesh."""

import io
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from PIL import Image
from trimesh.exchange.gltf import load_gltf

from terrain_demo.geometry import Floats
from terrain_demo.world.model_formats.piece import BadModel, Piece, decoded, find_companion, read_limited

Json = dict[str, Any]

PACKINGS = {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_mesh_quantization"}
BINARY_CHUNK = "glb:binary"


class _Companions:
    """Stands in for trimesh's resolvers, so that nothing but local files is ever opened."""

    def __init__(self, folder: Path, binary: bytes, found: list[Path]) -> None:
        self.folder = folder
        self.binary = binary
        self.found = found

    def __getitem__(self, uri: str) -> bytes:
        if uri == BINARY_CHUNK:
            return self.binary
        if file := find_companion(self.folder, unquote(uri), self.found):
            return read_limited(file)
        raise BadModel(f"needs {uri}, which is not a file beside it")


def read_pieces(data: bytes, folder: Path, companions: list[Path]) -> list[Piece]:
    header, binary = _unpacked(data)
    if packings := PACKINGS.intersection(header.get("extensionsRequired", [])):
        raise BadModel(f"is compressed with {min(packings)}. Export it without compression")
    names = [*(material.get("name", "") for material in header.get("materials", [])), ""]
    _prepare(header)
    resolver: Any = _Companions(folder, binary, companions)
    scene = load_gltf(io.BytesIO(json.dumps(header).encode()), resolver)

    textures: dict[int, Image.Image | None] = {}
    pieces = []
    for name, transform in _instances(scene["graph"]):
        mesh = scene["geometry"][name]
        if "faces" not in mesh:  # points or lines
            continue
        loaded = mesh["visual"].material
        number = int(loaded.name)
        surface = header["materials"][number].get("pbrMetallicRoughness", {})
        if id(image := loaded.baseColorTexture) not in textures:
            textures[id(image)] = decoded(image)
        factor = surface.get("baseColorFactor")
        raw = mesh.get("vertex_attributes", {})
        piece = Piece(
            names[number],
            textures[id(image)],
            _rgb(np.array(factor, dtype=np.float64) if factor else loaded.baseColorFactor),
            mesh["vertices"],
            mesh["faces"],
            mesh.get("vertex_normals"),
            _uv(raw["_uv"], surface.get("baseColorTexture", {})) if "_uv" in raw else None,
            _rgb(raw.get("_colour")),
            transform,
        )
        pieces.append(piece)
    return pieces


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
        raise BadModel(f"is glTF version {stated}. Export it as glTF 2")
    return header, binary


def _prepare(header: Json) -> None:
    """Rewrite what trimesh would round off or drop, so that it comes through as the file has it."""
    for buffer in header.get("buffers", []):
        buffer.setdefault("uri", BINARY_CHUNK)
    for node in header.get("nodes", []):
        node.pop("camera", None)  # its children would lose its transform
    materials = header["materials"] = [*header.get("materials", []), {}]
    for number, material in enumerate(materials):
        material["name"] = str(number)
    for mesh in header.get("meshes", []):
        for primitive in mesh["primitives"]:
            material = materials[primitive.setdefault("material", len(materials) - 1)]
            uv_set = material.get("pbrMetallicRoughness", {}).get("baseColorTexture", {}).get("texCoord", 0)
            attributes = primitive["attributes"]
            # Attributes whose names begin with an underscore are passed on untouched.
            for standard, custom in ((f"TEXCOORD_{uv_set}", "_uv"), ("COLOR_0", "_colour")):
                if standard in attributes:
                    attributes[custom] = attributes.pop(standard)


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


def _rgb(stored: Any) -> Floats | None:
    return None if stored is None else _fractions(stored)[..., :3]


def _fractions(stored: Any) -> Floats:
    whole = np.iinfo(stored.dtype).max if stored.dtype.kind in "iu" else 1
    return np.asarray(stored / whole, dtype=np.float64)
