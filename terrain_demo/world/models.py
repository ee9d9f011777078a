"""Reading OBJ, glTF and GLB models as arrays that are ready to draw."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from terrain_demo.errors import UserError
from terrain_demo.geometry import Floats, Floats32
from terrain_demo.text_file import check_is_no_pipe
from terrain_demo.world.model_formats.companions import Companions
from terrain_demo.world.model_formats.normals import creased_normals
from terrain_demo.world.model_formats.piece import BadModel, Piece, check_triangle_count, read_limited

LIGHT_GREY = 0.6
Y_UP_TO_Z_UP = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0]])


@dataclass(frozen=True, eq=False)
class Part:
    material: str  # its name in the file, or ""
    texture: Image.Image | None  # the base colour map, RGB or RGBA
    positions: Floats32  # (n, 3): x east, y north, z up
    normals: Floats32  # (n, 3), of unit length
    uv: Floats32  # (n, 2), with v up the image
    colours: Floats32  # (n, 3), linear, 0 to 1
    triangles: NDArray[np.uint32]  # (m, 3), anticlockwise


def read_model(file: Path, companions: list[Path] | None = None) -> tuple[Part, ...]:
    """One part for each material. The file is taken to have y up, as all three formats do by custom.

    `companions` collects the other files that it is read from.
    """
    check_is_no_pipe(file)
    companions = [] if companions is None else companions
    try:
        with _quiet():
            pieces = [piece for piece in _read_pieces(file, companions) if len(piece.triangles)]
            if not pieces:
                raise BadModel("has no triangles. Export its surfaces as a mesh")
            check_triangle_count(sum(len(piece.triangles) for piece in pieces))
            by_material: dict[tuple[str, int], list[Part]] = {}
            for piece in pieces:
                # Names may be missing or repeated, so the texture tells materials apart as well.
                by_material.setdefault((piece.material, id(piece.texture)), []).append(_placed(piece))
    except BadModel as error:
        raise UserError(f"{file}: {error}.") from error
    except OSError as error:
        raise UserError(f"{file}: cannot be read: {error.strerror}.") from error
    except MemoryError as error:
        raise UserError(f"{file}: there is not enough memory to read it. Simplify it.") from error
    except Exception as error:  # trimesh raises whatever a damaged file leads it into
        cause = str(error) or type(error).__name__
        raise UserError(f"{file}: is damaged or cut short ({cause:.200}). Export it again.") from error
    return tuple(_merged(parts) for parts in by_material.values())


def _read_pieces(file: Path, companions: list[Path]) -> list[Piece]:
    kind = file.suffix.lower()
    if kind not in (".obj", ".gltf", ".glb"):
        raise BadModel("a model's name must end in .obj, .gltf or .glb")
    data = read_limited(file)
    if not data.strip():
        raise BadModel("is empty")
    # Imported here because they import trimesh, which a run without models should not wait for.
    from terrain_demo.world.model_formats import gltf, obj

    read = obj.read_pieces if kind == ".obj" else gltf.read_pieces
    return read(data, Companions(file, companions))


@contextmanager
def _quiet() -> Iterator[None]:
    logger = logging.getLogger("trimesh")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.disabled = was_disabled


def _placed(piece: Piece) -> Part:
    matrix = Y_UP_TO_Z_UP @ piece.transform
    turn = matrix[:, :3]
    positions = piece.positions @ turn.T + matrix[:, 3]
    if not np.isfinite(positions.astype(np.float32)).all():
        raise BadModel("has a vertex whose position is NaN or infinite")
    mirrored = np.linalg.det(turn) < 0
    triangles = piece.triangles[:, ::-1] if mirrored else piece.triangles

    source = np.arange(len(positions))
    # The cofactors turn normals as the inverse transpose does, and exist for a flattening scale too.
    cofactors = np.cross(turn[[1, 2, 0]], turn[[2, 0, 1]]) * (-1 if mirrored else 1)
    normals = None if piece.normals is None else _unit_or_none(piece.normals @ cofactors.T)
    if normals is None:
        source, normals, triangles = creased_normals(positions, triangles)

    colours = np.ones_like(positions) if piece.colours is None else piece.colours
    if piece.factor is not None:
        colours = colours * piece.factor
    elif piece.colours is None and piece.texture is None:
        colours = colours * LIGHT_GREY
    uv = np.zeros((len(positions), 2)) if piece.uv is None else piece.uv
    return Part(
        piece.material,
        piece.texture,
        positions[source].astype(np.float32),
        normals.astype(np.float32),
        np.nan_to_num(uv[source].astype(np.float32), posinf=0, neginf=0),
        np.nan_to_num(colours[source]).clip(0, 1).astype(np.float32),
        np.ascontiguousarray(triangles, dtype=np.uint32),
    )


def _unit_or_none(vectors: Floats) -> Floats | None:
    units: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return units if np.isfinite(units).all() else None


def _merged(parts: list[Part]) -> Part:
    firsts = np.cumsum([0, *(len(part.positions) for part in parts)], dtype=np.uint32)
    return Part(
        parts[0].material,
        parts[0].texture,
        np.concatenate([part.positions for part in parts]),
        np.concatenate([part.normals for part in parts]),
        np.concatenate([part.uv for part in parts]),
        np.concatenate([part.colours for part in parts]),
        np.concatenate([part.triangles + first for part, first in zip(parts, firsts, strict=False)]),
    )
