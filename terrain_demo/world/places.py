"""Decides whether a user has asked for a place to be downloaded, and finds that place."""

from contextlib import closing
from pathlib import Path

from terrain_demo.base.errors import UserError
from terrain_demo.download.fetcher import Fetcher
from terrain_demo.download.names import find_place
from terrain_demo.download.place import MAX_RADIUS, MIN_RADIUS, Place
from terrain_demo.download.services import Services
from terrain_demo.settings import Settings, Unasked
from terrain_demo.world.flight_files import find_track
from terrain_demo.world.tracks.formats import is_track, read_track


def parse_radius(text: str) -> float:
    """Return the kilometres from a place to the edges of its land."""
    try:
        if MIN_RADIUS <= (radius := float(text.lower().strip().removesuffix("km"))) <= MAX_RADIUS:
            return radius
    except ValueError:
        pass
    raise UserError(
        f"{text!r:.80} is not a radius in kilometres, from {MIN_RADIUS:g} to the limit of {MAX_RADIUS:g}"
    )


def choose_land(
    files: list[Path], text: str | None, radius: float | None, settings: Settings
) -> list[Path] | Place:
    """Return the place that `text` names, or the one round a track that has no land, or else the files."""
    track = files[0] if len(files) == 1 and not files[0].is_dir() and is_track(files[0]) else None
    if text is not None:
        if files:
            mend = "Put a track after --path." if track else "Give only one."
            raise UserError(f"{files[0]}: a place is downloaded instead of a land. {mend}")
        return named_place(text, radius, settings)
    if not files and not isinstance(settings.sources.get("PATH"), Unasked):
        track = find_track(settings.path, settings.path_folder)
    if track:
        return place_around(track, radius)
    if radius is not None:
        raise UserError("--radius is for a place, or for a track that has no land.")
    return files


def named_place(text: str, radius: float | None, settings: Settings) -> Place:
    """Return the place for a name or for coordinates, and say on the terminal which was found."""
    with closing(Fetcher(Services.of(settings))) as fetcher:
        return find_place(text, radius, fetcher)


def place_around(file: Path, radius: float | None = None) -> Place:
    """Return the land round a track. Nothing is sent anywhere to find it."""
    fixes = read_track(file, is_quiet=True).fixes  # it is read again with the land
    return Place.around_track(file, fixes["latitude"], fixes["longitude"], radius)


def settings_key(text: str) -> list[Path]:
    """Return what stands for a place among the files that each land's own settings are kept under."""
    return [Path(f"<{' '.join(text.casefold().replace('/', ' ').split())}>")]
