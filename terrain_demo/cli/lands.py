"""What the commands that take a LAND share."""

from argparse import Namespace
from pathlib import Path

from terrain_demo.base.outputs import check_outputs
from terrain_demo.console.interpreter import Console
from terrain_demo.console.land_commands import LandCommands
from terrain_demo.world.world import World, open_world


def open_land(arguments: Namespace, console: Console) -> World:
    world = open_world(arguments.land, console.settings)
    start(console, world)
    return world


def start(console: Console, world: World) -> None:
    """Run the commands that were waiting for a land."""
    console.attach(LandCommands(console, lambda: world))
    console.start()


def check_files(arguments: Namespace, world: World, *outputs: Path | None) -> None:
    """Refuse outputs that cannot be written, or that would replace an input or another's file."""
    given = [arguments.config, arguments.path and Path(arguments.path), Path("terrain.cfg")]
    check_outputs(outputs, [*world.files, *given], arguments.overwrite)
