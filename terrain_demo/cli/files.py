"""The commands that only read and write files."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from terrain_demo.assets.textures.folders import build_folders, find_root
from terrain_demo.base.errors import UserError, counted, say
from terrain_demo.base.folders import SHIPPED
from terrain_demo.base.outputs import write_output
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.path_file import encode_path
from terrain_demo.camera.tour.planner import plan_tour
from terrain_demo.capture.export import export_heights, files_written
from terrain_demo.cli import values
from terrain_demo.cli.given_files import is_given
from terrain_demo.cli.lands import check_files, open_land, start
from terrain_demo.console.interpreter import Console
from terrain_demo.world.info import describe, describe_overrides
from terrain_demo.world.world import open_world


def info_options(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def info(arguments: Namespace, console: Console) -> None:
    world = open_land(arguments, console)
    print(json.dumps(world.facts, indent=2) if arguments.json else describe(world))


def export_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="F.npy|.tif|.png|.r16", help="first row north")
    add("--region", type=values.region, metavar="X0,Y0,X1,Y1", help="write it as --region=...")
    add("--step", type=values.step, metavar="M", help="metres between samples")


def export(arguments: Namespace, console: Console) -> None:
    world = open_world(arguments.land, console.settings, drains_sea=True)  # what is under a sea is data
    start(console, world)
    check_files(arguments, world, *files_written(arguments.output))
    region = world.bounds if arguments.region is None else arguments.region
    if world.land.samples and ((region[0] < -1e-6).any() or (region[1] > world.bounds[1] + 1e-6).any()):
        east, north = world.bounds[1]
        raise UserError(f"--region goes past the map, which is 0,0,{east:.10g},{north:.10g}.")
    print(
        export_heights(
            world.land,
            arguments.output,
            region,
            arguments.step,
            world.globe,
            world.holes,
            world.tile_folders,
            arguments.overwrite,
        )
    )
    for line in describe_overrides(world):
        print(f"The land was read with {line}")


def tour_options(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="F.pth", help="the path file")


def tour(arguments: Namespace, console: Console) -> None:
    file, settings = arguments.output, console.settings
    if file.suffix.lower() != ".pth":
        raise UserError(f"{file}: a path's name must end in .pth.")
    world = open_land(arguments, console)
    check_files(arguments, world, file)
    if world.track or is_given("PATH", arguments):
        path = path_for(world, settings.path, settings.path_folder)
    else:
        path = plan_tour(world.land, world.bounds)
    with write_output(file, arguments.overwrite) as stream:
        stream.write(encode_path(path, file))
    print(f"{file}: {counted(len(path.keys), 'key')}, {path.duration:.0f} s")


def textures_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, metavar="DIR", help="it holds LOD1; else here, or our own"
    )


def textures(arguments: Namespace, console: Console) -> None:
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
