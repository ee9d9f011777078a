"""Finding the path or the track that a name stands for."""

import filecmp
from pathlib import Path

from terrain_demo.base.errors import UserError, suggestion
from terrain_demo.base.folders import SHIPPED, as_path
from terrain_demo.world.tracks.formats import has_track_suffix, is_track

SHIPPED_PATHS = SHIPPED / "paths"


def find_path(name: str, folder: Path = Path()) -> Path:
    """Find a .pth file or a track: as named, or else in `folder`, in paths/ or among the built-in paths.

    Letter case does not matter, and .pth may be left off.
    """
    named = as_path(name)
    places = [folder / named.parent, folder / "paths" / named.parent, named.parent, "paths" / named.parent]
    if named.parent in (Path(), Path("paths")):
        places.append(SHIPPED_PATHS)
    try:
        for file in (folder / name, folder / named):
            if file.exists() and not file.is_dir():
                return file
        pattern = "*.*" if has_track_suffix(named) else "*.[pP][tT][hH]"
        files = [file for place in places for file in sorted(place.glob(pattern))]
    except OSError as error:
        raise UserError(f"{name}: cannot be read: {error.strerror}.") from error
    for file in files:
        if named.name.casefold() in (file.name.casefold(), file.stem.casefold()):
            return file
    nearest = suggestion(named.name, [file.name for file in files])
    if has_track_suffix(named):
        raise UserError(f"{name}: there is no such track file.{nearest}")
    shipped = ", ".join(file.name for file in sorted(SHIPPED_PATHS.glob("*.pth")))
    raise UserError(f"{name}: there is no such path file.{nearest} Built in: {shipped}.")


def find_track(name: str, folder: Path = Path()) -> Path | None:
    """Return the track that a PATH names, or None if it names a .pth file, whether or not that exists."""
    try:
        file = find_path(name, folder)
    except UserError:
        if has_track_suffix(Path(name)):
            raise
        return None
    return file if is_track(file) else None


def is_flight_file(file: Path) -> bool:
    """Say whether a file is a path or a track, and so not a land."""
    return not file.is_dir() and (file.suffix.lower() == ".pth" or is_track(file))


def is_shipped(file: Path) -> bool:
    """Say whether this is a built-in path, or a copy: a checkout's own copies are found before ours."""
    return bool(filecmp.cmpfiles(file.parent, SHIPPED_PATHS, [file.name], shallow=False)[0])
