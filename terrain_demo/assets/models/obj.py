"""Reading the faces of a Wavefront OBJ file. `mtl.py` reads its materials."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from terrain_demo.assets.appearance import Slot
from terrain_demo.assets.models.companions import Companions
from terrain_demo.assets.models.mtl import Materials, Surface, statements
from terrain_demo.assets.models.piece import BadModel, Piece, check_piece_count, check_triangle_count
from terrain_demo.assets.models.polygons import triangulate
from terrain_demo.base.geometry import Floats

LIGHT_GREY = 0.6  # linear; for a face that has no colour of any kind


@dataclass
class _Group:
    """The faces that share a material, and that all have normals or all lack them."""

    # Each distinct corner, such as "4/2/1", and its number in this group.
    corners: dict[str, int] = field(default_factory=dict)
    # The faces as those numbers, by how many corners they have.
    faces: dict[int, list[list[int]]] = field(default_factory=lambda: defaultdict(list))


@dataclass
class _Contents:
    """What the lines of a file have given so far."""

    positions: list[list[float]] = field(default_factory=list)
    uvs: list[list[float]] = field(default_factory=list)
    normals: list[list[float]] = field(default_factory=list)
    colours: dict[int, list[float]] = field(default_factory=dict)  # by position, counted from 1
    libraries: list[str] = field(default_factory=list)
    groups: dict[tuple[str, bool], _Group] = field(default_factory=lambda: defaultdict(_Group))
    material: str = ""
    triangle_count: int = 0

    def add_line(self, line: str) -> None:
        """Take in one statement. Those that we do not draw are passed over."""
        keyword, *words = line.split() or [""]
        if keyword in ("v", "vt", "vn") and len(words) < (1 if keyword == "vt" else 3):
            raise BadModel("the vertex is cut short")
        if keyword == "v":
            self.positions.append([*map(float, words[:3])])
            if len(words) >= 6:
                self.colours[len(self.positions)] = [*map(float, words[3:6])]
        elif keyword == "vt":
            self.uvs.append([*map(float, words[:2]), 0.0][:2])
        elif keyword == "vn":
            self.normals.append([*map(float, words[:3])])
        elif keyword == "f":
            self._add_face([*map(self._counted_from_start, words)] if "-" in line else words)
        elif keyword == "usemtl":
            self.material = " ".join(words)
        elif keyword == "mtllib" and words:
            self.libraries.append(" ".join(words))

    def _add_face(self, corners: list[str]) -> None:
        if len(corners) < 3 or corners[0].count("/") != corners[-1].count("/"):
            raise BadModel("the face is cut short")
        self.triangle_count += len(corners) - 2
        check_triangle_count(self.triangle_count)
        has_normals = corners[0].count("/") == 2 and not corners[0].endswith("/")
        group = self.groups[self.material, has_normals]
        for corner in corners:
            if corner not in group.corners:
                if not 0 < int(corner.partition("/")[0]) <= len(self.positions):
                    raise BadModel("the face names a vertex that no line above it gives")
                group.corners[corner] = len(group.corners)
        group.faces[len(corners)].append([group.corners[corner] for corner in corners])

    def _counted_from_start(self, corner: str) -> str:
        """Rewrite a corner's negative indices, which count back from its own line."""
        return "/".join(
            str(len(so_far) + 1 + int(index)) if index.startswith("-") else index
            for index, so_far in zip(
                corner.split("/"), (self.positions, self.uvs, self.normals), strict=False
            )
        )


@dataclass(frozen=True)
class _Vertices:
    """The file's lists as arrays, indexed from 1 as faces do. Row 0 stands for a value that is not given."""

    positions: Floats
    uvs: Floats
    normals: Floats
    colours: Floats | None  # linear, for each position

    @classmethod
    def of(cls, contents: _Contents) -> "_Vertices":
        positions, colours = np.array([[0.0] * 3, *contents.positions]), None
        if contents.colours:
            colours = np.ones_like(positions)
            colours[list(contents.colours)] = _linear(np.array(list(contents.colours.values())))
        return cls(
            positions, np.array([[0.0] * 2, *contents.uvs]), np.array([[0.0] * 3, *contents.normals]), colours
        )


def read_pieces(data: bytes, companions: Companions) -> list[Piece]:
    """Return a piece for each material, or two if only some of its faces have normals."""
    text = statements(data)
    if "\0" in text.rstrip("\0"):
        raise BadModel("is not an OBJ file, which is text")
    check_triangle_count(text.count("\nf "))  # before a minute is spent on a scan of millions
    contents = _Contents()
    for number, line in enumerate(text.split("\n"), 1):
        try:
            contents.add_line(line)
        except BadModel as error:
            raise BadModel(f"line {number}: {error}") from error
        except ValueError as error:
            raise BadModel(f"line {number}: is damaged: {line.strip()!r:.80} should hold numbers") from error
    check_piece_count(len(contents.groups))
    if not contents.groups:
        return []
    vertices, materials = _Vertices.of(contents), Materials(contents.libraries, companions)
    return [
        _piece(name, materials.surface(name), group, vertices) for (name, _), group in contents.groups.items()
    ]


def _piece(name: str, surface: Surface, group: _Group, vertices: _Vertices) -> Piece:
    """Return a group's faces as a triangulated piece."""
    indices = np.array(
        [[int(each or 0) for each in f"{corner}//".split("/")[:3]] for corner in group.corners]
    )
    # Some exporters name texture coordinates or normals that they never wrote.
    indices[
        (indices < 0) | (indices >= [*map(len, (vertices.positions, vertices.uvs, vertices.normals))])
    ] = 0
    position_rows, uv_rows, normal_rows = indices.T
    positions, uv = vertices.positions[position_rows], vertices.uvs[uv_rows]

    colours = np.ones((len(positions), 4)) * (1, 1, 1, surface.alpha)
    if vertices.colours is not None:
        colours[:, :3] = vertices.colours[position_rows]
    if surface.colour is not None:
        colours[:, :3] *= surface.colour
    elif vertices.colours is None and surface.appearance.colour is None:
        colours[:, :3] = LIGHT_GREY
    uvs: dict[Slot, Floats] = {slot: uv * each.scale + each.offset for slot, each in surface.maps.items()}
    return Piece(
        name,
        surface.appearance,
        positions,
        np.concatenate([triangulate(positions, np.array(faces)) for faces in group.faces.values()]),
        vertices.normals[normal_rows] if normal_rows.all() else None,
        {"colour": uv, **uvs},
        colours,
    )


def _linear(colours: Floats) -> Floats:
    """Decode vertex colours, which scanners and editors write as sRGB, some of them from 0 to 255."""
    srgb = colours / (255 if colours.max() > 1.5 else 1)
    return np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
