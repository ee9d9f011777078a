"""OBJ and MTL. The text is tidied first, as trimesh misreads several things that real files do."""

import io
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from trimesh.exchange.obj import load_obj

from terrain_demo.geometry import Floats
from terrain_demo.text_file import decode
from terrain_demo.world.model_formats.companions import Companions
from terrain_demo.world.model_formats.piece import (
    BadModel,
    Piece,
    check_piece_count,
    check_triangle_count,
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


def read_pieces(data: bytes, companions: Companions) -> list[Piece]:
    text = _text(data)
    check_triangle_count(text.count("\nf "))  # before a minute is spent on a scan of millions
    contents = _sorted_contents(text)
    check_piece_count(len(contents.faces))
    if not contents.faces:
        return []
    factors, maps = _materials(_libraries(contents.libraries, companions))

    lines = [line for kind in contents.vertices.values() for line in kind]
    for number, faces in enumerate(contents.faces.values()):
        lines += [f"o run{number}", *faces]
    meshes: Any = load_obj(io.StringIO("\n".join(lines)), skip_materials=True, split_objects=True)["geometry"]
    pieces = []
    for number, (material, *_) in enumerate(contents.faces):
        mesh = meshes[f"run{number}"]
        piece = Piece(
            material,
            companions.texture(*maps[material]) if material in maps else None,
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
    contents, material, triangle_count = _Contents(), "", 0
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
            check_triangle_count(triangle_count := triangle_count + len(words) - 2)
            if "-" in line:
                words = [_counted_from_start(word, contents) for word in words]
            if not all(0 < int(word.partition("/")[0]) <= len(contents.vertices["v"]) for word in words):
                raise BadModel(f"line {number}: the face names a vertex that no line above it gives")
            run = contents.faces.setdefault((material, words[0].count("/"), "//" in words[0]), [])
            run += _triangles(words, contents.vertices["v"])
        elif keyword == "usemtl":
            material = " ".join(words)
        elif keyword == "mtllib" and words:
            contents.libraries.append(" ".join(words))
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


def _libraries(lines: list[str], companions: Companions) -> list[Path]:
    """A line is one name with spaces in it, or several names."""
    files, folder = [], companions.model.parent
    for line in dict.fromkeys(lines):
        found = [
            file for name in dict.fromkeys([line, *line.split()]) if (file := companions.find(name, folder))
        ]
        if not found:
            companions.leave_out(f"its materials in {line}", "there is no such file")
        files += found
    return list(dict.fromkeys(files))


def _materials(libraries: list[Path]) -> tuple[dict[str, Floats], dict[str, tuple[str, Path]]]:
    """By material: its colour, and the name and folder of its texture."""
    factors, maps = {}, {}
    for file in libraries:
        material = ""
        for line in _text(read_limited(file)).split("\n"):
            keyword, *words = line.split() or [""]
            rest = " ".join(words)
            if keyword == "newmtl":
                material = rest
            elif keyword.lower() == "map_kd" and words:
                maps[material] = MAP_OPTIONS.sub("", rest), file.parent
            elif keyword.lower() == "kd" and words:
                with suppress(ValueError):  # it may be a spectrum, or in CIE XYZ
                    factors[material] = np.resize(np.array(words, dtype=np.float64), 3)
    # Maya writes black as the colour of every textured material.
    return {name: rgb for name, rgb in factors.items() if rgb.any() or name not in maps}, maps


def _linear(colours: Floats) -> Floats:
    """Scanners and editors write vertex colours as sRGB, some of them from 0 to 255."""
    srgb = colours / (255 if colours.max() > 1.5 else 1)
    return np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
