"""Samples a land's heights on a regular grid and writes them to a file. `mesh_export.py` writes a mesh."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from terrain_demo.base.errors import UserError, counted
from terrain_demo.base.geometry import Bools, Floats, Floats32
from terrain_demo.base.progress import progress_bar
from terrain_demo.capture.height_files import WRITERS, Grid, check_side_files, side_files_written
from terrain_demo.capture.lattice import Lattice, lattice_over, region_of
from terrain_demo.capture.mesh_export import MeshOptions, export_mesh, is_mesh_file
from terrain_demo.settings import Settings
from terrain_demo.terrain.dem.globe import Globe, MapGlobe
from terrain_demo.terrain.dem.hole_mask import HoleMask
from terrain_demo.terrain.dem.placement import LOCAL, Placement, for_metres_up
from terrain_demo.terrain.heightfield import Land
from terrain_demo.world.info import describe_overrides
from terrain_demo.world.world import World

_CHUNK = 1 << 15  # points at a time: few enough to stay in the processor's cache
_MAX_STRIP_ROWS = 256  # a mask of holes is read in whole rows of its map, however narrow the region


def files_written(output: Path) -> list[Path]:
    """Return every file that exporting to `output` writes."""
    return [output, *side_files_written(output)]


def export_world(
    world: World, file: Path, region: Floats | None, options: MeshOptions, settings: Settings, overwrite: bool
) -> str:
    """Write a world's heights or its mesh, by the file's suffix. With no region, write all its bounds."""
    region = region_of(world, region)
    if is_mesh_file(file):
        summary = export_mesh(world, file, region, options, settings, overwrite)
    elif file.suffix.lower() in WRITERS and (options.error, options.texture) != (None, None):
        raise UserError(f"{file}: holds only heights. --error and --texture are for a .glb.")
    else:
        place = world.globe, world.holes, world.tile_folders
        summary = export_heights(world.land, file, region, options.step, *place, overwrite, options.samples)
    overrides = (f"The land was read with {line}" for line in describe_overrides(world))
    return "\n".join([summary, *overrides, *(f"Credit: {each.text}" for each in world.credits)])


def export_heights(
    land: Land,
    file: Path,
    region: Floats,
    step: float | None,
    globe: Globe | None = None,
    holes: HoleMask | None = None,
    tile_folders: Sequence[Path] = (),
    overwrite: bool = False,
    samples: int | None = None,
) -> str:
    """Write the heights in a region, and return lines that say what was written.

    `region` is the south-west and north-east corners and `step` the spacing, in metres. `samples` asks
    for a square grid instead. `tile_folders` are those that the land was read from, where a new file would
    become one more tile.
    """
    if file.suffix.lower() not in WRITERS:
        raise UserError(f"{file}: heights can be exported as {', '.join(WRITERS)} only, and a mesh as .glb.")
    for folder in tile_folders:
        if file.parent.resolve().is_relative_to(folder.resolve()):
            raise UserError(
                f"{file}: would become one of the tiles in {folder}. Export it to another folder."
            )
    check_side_files(file)
    _, spacing, columns, rows = lattice = lattice_over(land, region, step, samples)
    heights, filled = _sampled(land, holes, lattice)
    filled_count = 0 if filled is None else int(np.count_nonzero(filled))
    if filled_count == heights.size:
        raise UserError(f"{file}: the map has no data in that region. Give another --region.")

    metres = globe.metres if isinstance(globe, MapGlobe) else Placement(1, 0, 0, 0, 1, 0, LOCAL)
    west, north = region[0] + spacing * (-0.5, rows - 0.5)
    east_step, north_step = spacing.tolist()
    placement = metres.regridded(west, north, east_step, -north_step)
    if globe and placement.crs:
        placement = placement._replace(crs=for_metres_up(placement.crs))
    summary = (
        f"{file}: {columns} x {rows} samples, {east_step:.8g} x {north_step:.8g} m apart, first row north, "
        f"south-west sample at {region[0, 0]:.10g},{region[0, 1]:.10g}; "
        f"heights {heights.min():.6g} to {heights.max():.6g} m"
    )
    grid = Grid(heights, (east_step, north_step), placement, filled if filled_count else None, bool(samples))
    advice = WRITERS[file.suffix.lower()](file, grid, overwrite)
    if samples and not side_files_written(file):
        advice.append("Unity reads a .raw, and Unreal a .r16 or a .png. Export one to get their figures.")
    if filled_count:
        is_marked = file.suffix.lower() in (".tif", ".tiff")
        fate = (
            "marked as no-data" if is_marked else "filled with made-up heights. A .tif marks them as no-data"
        )
        share = f"{100 * filled_count / heights.size:.3g}%"
        advice.insert(0, f"The map has no data for {counted(filled_count, 'sample')} ({share}), {fate}.")
    return "\n".join([summary, *advice])


def _sampled(land: Land, holes: HoleMask | None, lattice: Lattice) -> tuple[Floats32, Bools | None]:
    """Return the heights on a lattice, and where they are made up. The first row of each is north."""
    (west, south), (across, up), columns = lattice.corner, lattice.spacing, np.arange(lattice.columns)
    heights = np.empty((lattice.rows, lattice.columns), np.float32)
    filled = np.empty(heights.shape, np.bool_) if holes else None
    strip = min(max(_CHUNK // lattice.columns, 1), _MAX_STRIP_ROWS)
    with progress_bar("exporting", lattice.rows, "rows") as bar:
        for top in range(0, lattice.rows, strip):
            rows = lattice.rows - 1 - np.arange(top, min(top + strip, lattice.rows))
            for left in range(0, lattice.columns, _CHUNK):
                part = np.s_[left : left + _CHUNK]
                heights[top : top + strip, part] = lattice.heights(land, columns[None, part], rows[:, None])
            if holes and filled is not None:
                filled[top : top + strip] = holes.touches(west + columns * across, south + rows * up)
            bar.update(len(rows))
    return heights, filled
