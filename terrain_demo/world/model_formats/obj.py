"""OBJ and MTL. The text is tidied first, as trimesh misreads several things that real files do."""

import io
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from trimesh.exchange.obj import load_obj

from terrain_demo.errors import say
from terrain_demo.geometry import Floats
from terrain_demo.text_file import decode
from terrain_demo.world.model_formats.piece import (
    BadModel,
    Piece,
    check_triangle_count,
    decoded,
    find_companion,
    read_limited,
)
from terrain_demo.world.model_formats.polygons import triangulate

MAP_OPTIONS = re.compile(r"^(-(imfchan|type)\s+\S+\s+|-\w+\s+((on|off|[-+.\d]+)\s+)+)*")
COMMENT = re.compile(r"(^|[ \t])#.*", re.MULTILINE)


@dataclass
class _Contents:
    vertices: dict[str, list[str]] = field(default_factory=lambda: {"v": [], "vt": [], "vn": []})
    libraries: list[str] = field(default_factory=list)
    # By material and by which of uv and normals they have: trimesh drops both from a mixed run.
    faces: dict[tuple[str, int, bool], list[str]] = field(default_factory=dict)


def read_pieces(data: bytes, folder: Path, companions: list[Path]) -> list[Piece]:
    text = _text(data)
    check_triangle_count(text.count("\nf "))  # before a minute is spent on a scan of millions
    contents = _sorted_contents(text)
    check_triangle_count(sum(map(len, contents.faces.values())))
    if not contents.faces:
        return []
    factors, maps = _materials(contents.libraries, folder, companions)
    used = {maps[material] for material, *_ in contents.faces if material in maps}
    textures = {source: _texture(*source, companions) for source in used}

    lines = [line for kind in contents.vertices.values() for line in kind]
    for number, faces in enumerate(contents.faces.values()):
        lines += [f"o run{number}", *faces]
    meshes: Any = load_obj(io.StringIO("\n".join(lines)), skip_materials=True, split_objects=True)["geometry"]
    pieces = []
    for number, (material, *_) in enumerate(contents.faces):
        mesh = meshes[f"run{number}"]
        piece = Piece(
            material,
            textures[maps[material]] if material in maps else None,
            factors.get(material),
            mesh["vertices"],
            mesh["faces"],
            mesh.get("vertex_normals"),
            getattr(mesh["visual"], "uv", None),
            _linear(mesh["vertex_colors"][:, :3]) if "vertex_colors" in mesh else None,
        )
        pieces.append(piece)
    return pieces


def _text(data: bytes) -> str:
    return COMMENT.sub("", decode(data)).replace("\\\n", " ")


def _sorted_contents(text: str) -> _Contents:
    if "\0" in text.rstrip("\0"):
        raise BadModel("is not an OBJ file, which is text")
    contents, material = _Contents(), ""
    for number, line in enumerate(text.split("\n"), 1):
        keyword, *words = line.split() or [""]
        if keyword in contents.vertices:
            if len(words) < (1 if keyword == "vt" else 3):
                raise BadModel(f"line {number}: the vertex is cut short")
            numbers = [*words, "0"][:2] if keyword == "vt" else words[: 6 if len(words) >= 6 else 3]
            contents.vertices[keyword].append(" ".join([keyword, *numbers]))
        elif keyword == "f":
            if len(words) < 3 or words[0].count("/") != words[-1].count("/"):
                raise BadModel(f"line {number}: the face is cut short")
            if "-" in line:
                words = [_counted_from_start(word, contents) for word in words]
            if not all(0 < int(word.partition("/")[0]) <= len(contents.vertices["v"]) for word in words):
                raise BadModel(f"line {number}: the face names a vertex that no line above it gives")
            run = contents.faces.setdefault((material, words[0].count("/"), "//" in words[0]), [])
            run += _triangles(words, contents.vertices["v"])
        elif keyword == "usemtl":
            material = " ".join(words)
        elif keyword == "mtllib":  # one name with spaces in it, or several names
            contents.libraries += [" ".join(words), *words]
    return contents


def _triangles(corners: list[str], vertices: list[str]) -> list[str]:
    if len(corners) == 3:
        return [f"f {' '.join(corners)}"]
    places = [[*map(float, vertices[int(corner.partition("/")[0]) - 1].split()[1:4])] for corner in corners]
    return [f"f {corners[a]} {corners[b]} {corners[c]}" for a, b, c in triangulate(places)]


def _counted_from_start(corner: str, contents: _Contents) -> str:
    """A negative index counts back from its own line; trimesh would count from the end of the file."""
    return "/".join(
        str(len(so_far) + 1 + int(index)) if index.startswith("-") else index
        for index, so_far in zip(corner.split("/"), contents.vertices.values(), strict=False)
    )


def _materials(
    libraries: list[str], folder: Path, companions: list[Path]
) -> tuple[dict[str, Floats], dict[str, tuple[Path, str]]]:
    """By material: its colour, and the folder and name of its texture."""
    factors, maps = {}, {}
    for library in dict.fromkeys(libraries):
        if not (file := find_companion(folder, library, companions)):
            continue
        material = ""
        for line in _text(read_limited(file)).split("\n"):
            keyword, *words = line.split() or [""]
            rest = " ".join(words)
            if keyword == "newmtl":
                material = rest
            elif keyword.lower() == "map_kd":
                maps[material] = file.parent, MAP_OPTIONS.sub("", rest)
            elif keyword.lower() == "kd" and re.fullmatch(r"(\d*\.?\d+(e-?\d+)?( |$)){1,3}", rest):
                factors[material] = np.resize(np.array(words, dtype=np.float64), 3)
    # Maya writes black as the colour of every textured material.
    return {name: rgb for name, rgb in factors.items() if rgb.any() or name not in maps}, maps


def _texture(folder: Path, name: str, companions: list[Path]) -> Image.Image | None:
    file = find_companion(folder, name, companions)
    with suppress(OSError, BadModel, Image.DecompressionBombError):
        if file and (image := decoded(Image.open(io.BytesIO(read_limited(file))))):
            return image
    cause = "is damaged, too large or not an image" if file else "there is no such file"
    say(f"{file or folder / name}: {cause}. The model that names it is drawn without it.")
    return None


def _linear(colours: Floats) -> Floats:
    """Scanners and editors write vertex colours as sRGB, some of them from 0 to 255."""
    srgb = colours / (255 if colours.max() > 1.5 else 1)
    return np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
