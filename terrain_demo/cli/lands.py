"""What the commands that take a LAND share."""

from argparse import Namespace
from pathlib import Path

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


def inputs(arguments: Namespace, world: World) -> list[Path | None]:
    given = [arguments.config, arguments.path and Path(arguments.path), Path("terrain.cfg")]
    textures = [file for material in world.materials.values() for file in material.files]
    return [*world.sources, *textures, *given]
