"""Exports a land as one textured mesh, for modelling programs and game engines."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from terrain_demo.assets.models.piece import MAX_TRIANGLES as USUAL_TRIANGLES
from terrain_demo.base.errors import UserError, counted
from terrain_demo.base.geometry import Floats, Floats32
from terrain_demo.base.outputs import write_output
from terrain_demo.capture.glb_file import Model, write_glb
from terrain_demo.capture.lattice import MAX_SAMPLES, Lattice, check_has_area, lattice_over, own_lattice
from terrain_demo.lod.whole_mesh import GridMesh, HeightGrid, estimator, whole_mesh
from terrain_demo.settings import Settings
from terrain_demo.world.world import World

MAX_TRIANGLES = 10_000_000
MIN_TEXTURE, MAX_TEXTURE = 16, 8192
# The samples that are read unless an error is asked for. Endless land has to make each of its own.
_MAP_SAMPLES, _ENDLESS_SAMPLES = MAX_SAMPLES, 4097**2
_MAX_USUAL_TEXTURE, _MIN_USUAL_TEXTURE, _TEXELS_A_CELL = 4096, 1024, 2
_FINEST_SHARE, _MIN_ERROR = 1 / 2000, 1e-4  # the usual error: the least part of the relief, and metres
_ROUND_NUMBERS = 7, 5, 3, 2, 1.5, 1


class MeshOptions(NamedTuple):
    """What is asked of a mesh. Each is chosen to suit the land if it is None."""

    step: float | None = None  # metres between the samples that are read
    samples: int | None = None  # or their number along each side
    error: float | None = None  # metres
    texture: int | None = None  # pixels along its longer side; 0 for none


def is_mesh_file(file: Path) -> bool:
    return file.suffix.lower() == ".glb"


def export_mesh(
    world: World, file: Path, region: Floats, options: MeshOptions, settings: Settings, overwrite: bool
) -> str:
    """Write a region's ground and water as a .glb, and return lines that say what was written."""
    land = world.land
    if options.step or options.samples:
        lattice = lattice_over(land, region, options.step, options.samples)
        check_has_area(lattice.extent)
    else:
        usual = _MAP_SAMPLES if land.samples else _ENDLESS_SAMPLES
        lattice = own_lattice(land, region, usual if options.error is None else math.inf)
    grid = HeightGrid(partial(lattice.heights, land), lattice.columns, lattice.rows)
    mesh, error = _usual_mesh(grid) if options.error is None else _mesh_within(grid, options.error)

    maps, (west, south), (wide, long) = None, lattice.corner.tolist(), lattice.extent.tolist()
    if side := _usual_texture(world, lattice) if options.texture is None else options.texture:
        from terrain_demo.capture.land_texture import bake_maps  # which loads OpenGL

        maps = bake_maps(world, lattice.corner, lattice.extent, side, settings)
    east, north = (mesh.samples * lattice.spacing).T
    positions = np.column_stack([east, mesh.heights, 0 - north]).astype(np.float32)
    model = Model(
        file.stem,
        [west, 0.0, 0 - south],
        positions,
        _normals(positions, mesh),
        np.column_stack([east / wide, 1 - north / long]).astype(np.float32),
        mesh.triangles,
        maps,
        " ".join(world.facts.get("credits", ())),
        _facts(world, lattice, error),
    )
    with write_output(file, overwrite) as stream:
        write_glb(model, stream)

    texture = f"a texture of {maps.colour.width} x {maps.colour.height}" if maps else "no texture"
    across, up = lattice.spacing.tolist()
    lines = [
        f"{file}: {counted(len(mesh.triangles), 'triangle')} and {texture}, within {error:g} m of "
        f"{lattice.columns} x {lattice.rows} samples, {across:.6g} x {up:.6g} m apart",
        f"It is in metres, with x east, y up and z south: {wide:.8g} m by {long:.8g} m, south-west corner at "
        f"{west:.10g},{south:.10g}; heights {mesh.heights.min():.6g} to {mesh.heights.max():.6g} m.",
    ]
    if not (options.step or options.samples) and (lattice.spacing > 1.01 * np.array(land.cell)).any():
        lines.append("The land has finer samples than these. To use them, give a smaller --region.")
    if world.holes:
        lines.append("Where the map has no data, the mesh has made-up heights.")
    return "\n".join(lines)


def _mesh_within(grid: HeightGrid, error: float) -> tuple[GridMesh, float]:
    is_hopeless = 2 * grid.columns * grid.rows > MAX_TRIANGLES and estimator(grid)(error) > 2 * MAX_TRIANGLES
    if is_hopeless or not (mesh := whole_mesh(grid, error, MAX_TRIANGLES)):
        raise UserError(
            f"an error of {error:g} m needs more than the limit of {MAX_TRIANGLES:,} triangles. "
            "Give a larger --error or a smaller --region."
        )
    return mesh, error


def _usual_mesh(grid: HeightGrid) -> tuple[GridMesh, float]:
    """Return the finest mesh, at a round error in metres, that is light enough to be one of our props."""
    columns, rows = (np.linspace(0, count - 1, 129).astype(np.int64) for count in (grid.columns, grid.rows))
    relief = max(float(np.ptp(grid.heights(columns[None], rows[:, None]))), _MIN_ERROR)
    errors, estimate = list(_round_numbers(max(_FINEST_SHARE * relief, _MIN_ERROR))), estimator(grid)
    # Start coarse, where an estimate is quickest.
    chosen = next(at for at, error in enumerate(errors) if error <= max(relief / 8, errors[-1]))
    while chosen + 1 < len(errors) and estimate(errors[chosen + 1]) <= USUAL_TRIANGLES:
        chosen += 1
    for error in errors[chosen::-1]:
        if mesh := whole_mesh(grid, error, USUAL_TRIANGLES):
            return mesh, error
    raise UserError("that region is too long and thin for a mesh. Give a larger --step.")


def _round_numbers(least: float) -> Iterator[float]:
    """Yield round numbers, falling from more than any relief down to `least`."""
    for power in range(7, -5, -1):
        yield from (each for digit in _ROUND_NUMBERS if (each := float(f"{digit}e{power}")) >= least)


def _usual_texture(world: World, lattice: Lattice) -> int:
    """Return a power of two. A drape may be far sharper than its map, so it gets the most."""
    wanted = _TEXELS_A_CELL * float((lattice.extent / world.land.cell).max()) * (1 + 3 * world.land.is_draped)
    return min(max(1 << round(math.log2(wanted + 1)), _MIN_USUAL_TEXTURE), _MAX_USUAL_TEXTURE)


def _normals(positions: Floats32, mesh: GridMesh) -> Floats32:
    """Return unit normals at the vertices. Faces count by their area, so a lake stays level to its shore."""
    first, second, third = mesh.triangles.T
    faces = np.cross(positions[second] - positions[first], positions[third] - positions[first])
    sums = np.column_stack(
        [
            sum(np.bincount(corner, axis, len(positions)) for corner in (first, second, third))
            for axis in faces.T
        ]
    )
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), np.float32)


def _facts(world: World, lattice: Lattice, error: float) -> dict[str, Any]:
    """Return what a program may want to know of the mesh. Blender shows these as custom properties."""
    facts: dict[str, Any] = {"error_m": error, "height_scale": world.height_scale}
    if world.globe:
        degrees = np.ravel(world.globe.to_degrees(lattice.corner[:1], lattice.corner[1:]))
        if np.isfinite(degrees).all():
            facts["south_west_latitude"], facts["south_west_longitude"] = degrees.tolist()
    return facts
