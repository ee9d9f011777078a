"""Compiles every kernel of this package, so that no later run has to wait for one."""

from terrain_demo.terrain.edits import Edit
from terrain_demo.terrain.heightfield import TileKey
from terrain_demo.terrain.procedural.endless import EndlessLand
from terrain_demo.terrain.procedural.landforms import LANDFORMS
from terrain_demo.terrain.procedural.plan import Marker, Plan
from terrain_demo.terrain.tiles import TileOptions, make_tile


def compile_kernels() -> None:
    """Compile the kernels, or load them from the disk cache, by making one tile that has everything."""
    markers = tuple(Marker(kind, ((0.0, 0.0),), 300.0, 10.0, 5.0) for kind in ("mountain", *LANDFORMS))
    land = EndlessLand(Plan(seed=0, clearing=0.0, markers=markers))
    make_tile(
        land, TileOptions(sun=(0.6, 0.0, 0.8)), TileKey(-2, 0, 0), (Edit("crater", 9.0, 9.0, 5.0, 1.0),)
    )
