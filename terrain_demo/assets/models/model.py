"""Reading OBJ, glTF and GLB models as arrays that are ready to draw."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from terrain_demo.assets.appearance import Appearance, Slot
from terrain_demo.assets.models import gltf, obj
from terrain_demo.assets.models.companions import Companions
from terrain_demo.assets.models.normals import creased_normals, flat_normals
from terrain_demo.assets.models.piece import BadModel, Piece, read_limited
from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Floats, Floats32

# From a file's axes to ours, by which of them is up.
UP_AXES = {"y": np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0]]), "z": np.eye(3, 4)}
_READERS = {".obj": obj.read_pieces, ".gltf": gltf.read_pieces, ".glb": gltf.read_pieces}


@dataclass(frozen=True, eq=False)
class Part:
    """All the triangles of a model that have one material, over n vertices."""

    material: str  # its name in the file, or ""
    appearance: Appearance
    # (n, 3): x east, y north, z up. As read they are float64, since they may be survey coordinates.
    positions: Floats
    normals: Floats32  # (n, 3), of unit length
    uv: Floats32  # (n, 2), for the base colour map, with v up the image
    colours: Floats32  # (n, 3), linear, 0 to 1
    triangles: NDArray[np.uint32]  # (m, 3), anticlockwise
    alphas: Floats32 | None = None  # (n,), unless it is opaque
    other_uvs: dict[Slot, Floats32] = field(default_factory=dict)  # (n, 2), for each of its other maps

    @property
    def texture(self) -> Image.Image | None:
        """The image of its base colour map, RGB or RGBA."""
        image = self.appearance.colour.images[0] if self.appearance.colour else None
        return image if isinstance(image, Image.Image) else None


def read_model(file: Path, companions: list[Path] | None = None, up: str = "y") -> tuple[Part, ...]:
    """Read a model as one part for each material. `up` is the file's vertical axis, a key of UP_AXES.

    `companions` collects the other files that it is read from.
    """
    by_material: dict[tuple[str, Appearance], list[Part]] = {}
    try:
        with np.errstate(all="ignore"):  # what is not finite is refused or replaced below
            for piece in _read_pieces(Companions(file, [] if companions is None else companions)):
                # Names may be missing or repeated, so the appearance tells materials apart as well.
                by_material.setdefault((piece.material, piece.appearance), []).append(_placed(piece, up))
    except UserError:
        raise
    except BadModel as error:
        raise UserError(f"{file}: {error}.") from error
    except OSError as error:
        raise UserError(f"{file}: cannot be read: {error.strerror}.") from error
    except MemoryError as error:
        raise UserError(f"{file}: there is not enough memory to read it. Simplify it.") from error
    except Exception as error:  # a damaged file may hold any index, shape or number
        cause = str(error) or type(error).__name__
        raise UserError(f"{file}: is damaged or cut short ({cause:.200}). Export it again.") from error
    return tuple(_merged(parts) for parts in by_material.values())


def _read_pieces(companions: Companions) -> list[Piece]:
    read = _READERS.get(companions.model.suffix.lower())
    if read is None:
        raise BadModel("a model's name must end in .obj, .gltf or .glb")
    data = read_limited(companions.model)
    if not data.strip():
        raise BadModel("is empty")
    if pieces := [piece for piece in read(data, companions) if len(piece.triangles)]:
        return pieces
    raise BadModel("has no triangles. Export its surfaces as a mesh")


def _placed(piece: Piece, up: str) -> Part:
    """Transform every copy of a piece into our axes, and give it normals if it has none fit for use."""
    matrices = UP_AXES[up] @ piece.transforms
    turns, copies, count = matrices[..., :3], len(matrices), len(piece.positions)
    positions = (piece.positions @ turns.mT + matrices[:, None, :, 3]).reshape(-1, 3)
    if not np.isfinite(positions.astype(np.float32)).all():
        raise BadModel("has a vertex whose position is NaN or infinite")
    is_mirrored = (np.linalg.det(turns) < 0)[:, None, None]
    triangles = np.where(is_mirrored, piece.triangles[:, ::-1], piece.triangles)
    triangles = (triangles + count * np.arange(copies)[:, None, None]).reshape(-1, 3)

    source = np.arange(len(positions))
    # The cofactors turn normals as the inverse transpose does, and exist for a flattening scale too.
    cofactors = np.cross(turns[:, [1, 2, 0]], turns[:, [2, 0, 1]]) * np.where(is_mirrored, -1, 1)
    normals = None if piece.normals is None else _unit_or_none((piece.normals @ cofactors.mT).reshape(-1, 3))
    if normals is None:
        source, normals, triangles = (flat_normals if piece.is_faceted else creased_normals)(
            positions, triangles
        )

    rows = source % count
    uvs = {
        slot: np.nan_to_num(uv[rows].astype(np.float32), posinf=0, neginf=0) for slot, uv in piece.uvs.items()
    }
    colours = np.nan_to_num(piece.colours[rows]).clip(0, 1).astype(np.float32)
    return Part(
        piece.material,
        piece.appearance,
        positions[source],
        normals.astype(np.float32),
        uvs.pop("colour"),
        colours[:, :3],
        np.ascontiguousarray(triangles, dtype=np.uint32),
        None if piece.appearance.alpha_mode == "opaque" else colours[:, 3],
        uvs,
    )


def _unit_or_none(vectors: Floats) -> Floats | None:
    """Normalise vectors (n, 3), or return None if any of them has no direction."""
    units: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return units if np.isfinite(units).all() else None


def _merged(parts: list[Part]) -> Part:
    """Join parts that have the same material into one."""
    starts = np.cumsum([0, *(len(part.positions) for part in parts)], dtype=np.uint32)
    alphas = [part.alphas for part in parts if part.alphas is not None]
    return Part(
        parts[0].material,
        parts[0].appearance,
        np.concatenate([part.positions for part in parts]),
        np.concatenate([part.normals for part in parts]),
        np.concatenate([part.uv for part in parts]),
        np.concatenate([part.colours for part in parts]),
        np.concatenate([part.triangles + start for part, start in zip(parts, starts, strict=False)]),
        np.concatenate(alphas) if alphas else None,
        {slot: np.concatenate([part.other_uvs[slot] for part in parts]) for slot in parts[0].other_uvs},
    )
