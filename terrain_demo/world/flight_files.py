"""Finding the path or the track that a name stands for."""

import filecmp
from pathlib import Path

from terrain_demo.base.document import Value, read_document
from terrain_demo.base.errors import UserError, suggestion
from terrain_demo.base.folders import SHIPPED, as_path
from terrain_demo.base.text_file import TEXT_LIMIT, read_start
from terrain_demo.settings import Settings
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


def track_under(name: str, folder: Path = Path()) -> Path | None:
    """Return the track that a PATH is, or that its .pth file names. A .pth file need not exist."""
    if track := find_track(name, folder):
        return track
    try:
        file = find_path(name, folder)
    except UserError:
        return None
    # Most paths name none, and a long one is slow to parse.
    if not file.is_file() or b"track" not in read_start(file, TEXT_LIMIT).replace(b"\0", b"").lower():
        return None
    track = track_named_in(read_document(file)) if file.suffix.lower() == ".pth" else None
    if track and not track.is_file():
        raise UserError(
            f"{file}: its track, {track}, is not there. Put it back, or set TRACK to its new name or to none."
        )
    return track


def track_named_in(document: Value) -> Path | None:
    """Return the track of a .pth file, whose name is relative to that file."""
    value = document.entries().get("track")
    return document.file.parent / as_path(value.text()) if value else None


def shown_track(settings: Settings, own_path: Path | None = None) -> Path | None:
    """Return the track to draw: TRACK's, or else PATH's, or else that of the land's own path."""
    if settings.track != "auto":
        return None if settings.track == "none" else Path(settings.track)
    track = track_under(settings.path, settings.path_folder)
    return track or (track_under(str(own_path)) if own_path else None)


def is_flight_file(file: Path) -> bool:
    """Say whether a file is a path or a track, and so not a land."""
    return not file.is_dir() and (file.suffix.lower() == ".pth" or is_track(file))


def is_shipped(file: Path) -> bool:
    """Say whether this is a built-in path, or a copy: a checkout's own copies are found before ours."""
    return bool(filecmp.cmpfiles(file.parent, SHIPPED_PATHS, [file.name], shallow=False)[0])
