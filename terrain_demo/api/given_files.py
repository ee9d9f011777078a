"""Checks the files that settings name, so that a mistake shows even where the file would not be used."""

from collections.abc import Collection
from pathlib import Path

from terrain_demo.base.document import read_document
from terrain_demo.base.errors import UserError
from terrain_demo.base.setting_kinds import OptionalFile
from terrain_demo.camera.path_file import read_path
from terrain_demo.hud.font_choice import given_fonts
from terrain_demo.settings import DECLARED, Settings
from terrain_demo.terrain.dem.formats.cover_array import CoverArray
from terrain_demo.world.flight_files import find_path
from terrain_demo.world.tracks.formats import is_track
from terrain_demo.world.world import LandSource


def check_named_files(settings: Settings, given: Collection[str], land: LandSource) -> None:
    """Refuse a missing file, or a drape or cover with no map, among the settings named in `given`."""
    for name, field in DECLARED.items():
        kind, value = field.metadata["kind"], getattr(settings, field.name)
        is_file_name = isinstance(kind, OptionalFile) and value not in kind.words and name != "LAYERS"
        if is_file_name and name in given and not isinstance(value, CoverArray) and not Path(value).exists():
            raise UserError(f"{value}: there is no such file, for {name}.")
    for entry in settings.layer_entries if "LAYERS" in given else ():
        if isinstance(entry, Path) and not entry.exists():
            raise UserError(f"{entry}: there is no such file, for LAYERS.")
    if "FONT" in given:
        given_fonts(settings.font)
    if "DRAPE" in given and settings.drape not in ("none", "height") and not _has_map(land):
        raise UserError(f"{settings.drape}: a drape needs a map to lie on. Give an elevation file as LAND.")
    if "COVER" in given and settings.cover not in ("auto", "none") and not _has_map(land):
        raise UserError(f"{settings.cover}: a cover needs a map to lie on. Give an elevation file as LAND.")


def check_changed_files(before: Settings, after: Settings, land: LandSource) -> None:
    """Check the settings that differ as `check_named_files` does, and that a new PATH can be read."""
    changed = [name for name in DECLARED if getattr(before, name.lower()) != getattr(after, name.lower())]
    check_named_files(after, changed, land)
    if "PATH" in changed and not is_track(file := find_path(after.path, after.path_folder)):
        read_path(file)  # a track is read with the land


def _has_map(land: LandSource) -> bool:
    return not isinstance(land, list) or any(
        file.suffix.lower() not in (".yaml", ".yml") or "map" in read_document(file).entries()
        for file in land
    )
