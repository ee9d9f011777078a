"""Opens LAND and checks outputs, for the commands that take one."""

from argparse import Namespace
from pathlib import Path

from terrain_demo.api.terrain import Terrain
from terrain_demo.base.outputs import check_outputs
from terrain_demo.console.interpreter import Console
from terrain_demo.console.land_commands import LandCommands
from terrain_demo.world.world import World, open_world


def open_terrain(arguments: Namespace, console: Console, drains_sea: bool = False) -> Terrain:
    """Open LAND for a command that calls the Python interface."""
    return Terrain.for_command(arguments.land, console, _inputs(arguments), drains_sea)


def open_land(arguments: Namespace, console: Console) -> World:
    """Open LAND, and run the commands that were waiting for it."""
    world = open_world(arguments.land, console.settings)
    start(console, world)
    return world


def start(console: Console, world: World) -> None:
    """Run the commands that were waiting for a land."""
    console.attach(LandCommands(console, lambda: world))
    console.start()


def check_files(arguments: Namespace, world: World, *outputs: Path | None) -> None:
    """Refuse outputs that cannot be written, or that would replace an input or another's file."""
    check_outputs(outputs, [*world.files, *_inputs(arguments)], arguments.overwrite)


def _inputs(arguments: Namespace) -> list[Path | None]:
    """Return the files that a command reads besides its land's."""
    return [arguments.config, arguments.path and Path(arguments.path), Path("terrain.cfg")]
