"""The commands that only read and write files."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from terrain_demo.assets.textures.folders import build_folders, find_root
from terrain_demo.base.errors import UserError, counted, say
from terrain_demo.base.folders import SHIPPED
from terrain_demo.base.outputs import write_output
from terrain_demo.camera.choice import chosen_path, tour_of
from terrain_demo.camera.path_file import encode_path
from terrain_demo.capture.mesh_export import is_mesh_file
from terrain_demo.cli import values
from terrain_demo.cli.given_files import is_given
from terrain_demo.cli.lands import check_files, open_land, open_terrain
from terrain_demo.console.interpreter import Console
from terrain_demo.world.info import describe, facts_of

_EXPORTS = "heights as .npy, .tif, .png, .r16 or .raw, first row north; or a mesh as .glb"


def info_options(parser: ArgumentParser) -> None:
    """Add the options of `info` to its parser."""
    parser.add_argument("--json", action="store_true", help="print JSON")


def info(arguments: Namespace, console: Console) -> None:
    """Print what was read from the land, and what was assumed."""
    world = open_land(arguments, console)
    print(json.dumps(facts_of(world), indent=2) if arguments.json else describe(world))


def export_options(parser: ArgumentParser) -> None:
    """Add the options of `export` to its parser."""
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="FILE", help=_EXPORTS)
    add("--region", type=values.region, metavar="X0,Y0,X1,Y1", help="write it as --region=...")
    add("--step", type=values.step, metavar="M", help="metres between samples")
    add("--samples", type=values.samples, metavar="N", help="an N x N grid, such as 1025 for Unity")
    add("--error", type=values.error, metavar="M", help="metres that a mesh may be off")
    add("--texture", type=values.texture, metavar="PIXELS", help="a mesh's texture's longer side; 0 for none")


def export(arguments: Namespace, console: Console) -> None:
    """Save the land's heights, or its mesh."""
    names = "region", "step", "samples", "error", "texture", "overwrite"
    with open_terrain(arguments, console, drains_sea=not is_mesh_file(arguments.output)) as land:
        print(land.export(arguments.output, **{name: getattr(arguments, name) for name in names}))


def tour_options(parser: ArgumentParser) -> None:
    """Add the options of `tour` to its parser."""
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="F.pth", help="the path file")


def tour(arguments: Namespace, console: Console) -> None:
    """Save the planned tour, or the flight that the options name, as a path file."""
    file, settings = arguments.output, console.settings
    if file.suffix.lower() != ".pth":
        raise UserError(f"{file}: a path's name must end in .pth.")
    world = open_land(arguments, console)
    check_files(arguments, world, file)
    path = chosen_path(world, settings) if world.track or is_given("PATH", arguments) else tour_of(world)
    if world.track or settings.track == "none":
        path.track = world.track.file if world.track else None
    with write_output(file, arguments.overwrite) as stream:
        stream.write(encode_path(path, file))
    print(f"{file}: {counted(len(path.keys), 'key')}, {path.duration:.0f} s")


def textures_options(parser: ArgumentParser) -> None:
    """Add the options of `textures` to its parser."""
    parser.add_argument(
        "folder", nargs="?", type=Path, metavar="DIR", help="it holds LOD1; else here, or our own"
    )


def textures(arguments: Namespace, console: Console) -> None:
    """Build the texture LOD folders."""
    try:
        root = find_root(arguments.folder or Path())
    except UserError:
        if arguments.folder:
            raise
        root = find_root(SHIPPED)
    outcome = build_folders(root, arguments.overwrite)
    print(f"{root}: {outcome.made} scaled, {outcome.unchanged} up to date, {outcome.removed} removed")
    for file in outcome.kept:
        say(f"{file}: is kept, since this command did not make it. --overwrite replaces it.")
    if outcome.failures:
        raise UserError(f"{len(outcome.failures)} could not be scaled; each is named above.")
