"""The LOD folders: LOD1 holds the artist's files, and LOD2 to LOD5 hold them at half the size each.

Each file that we make ends in a line that names its source's time and hash. Image readers pass over it,
and it cannot be parted from the pixels, as an index could be by a build that is interrupted.
"""

import hashlib
import io
import os
import struct
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from PIL import Image

from terrain_demo.assets.textures.images import FORMATS, halvings, kind_of, read_image
from terrain_demo.base.atomic_write import atomic_write
from terrain_demo.base.errors import UserError, say
from terrain_demo.base.progress import progress_bar
from terrain_demo.base.text_file import open_regular

FINEST, COARSEST = 1, 5
_MADE_LEVELS = range(FINEST + 1, COARSEST + 1)
_MARK = b"\nterrain-demo LOD of "
_MARK_BYTES = 160


@dataclass(frozen=True)
class Source:
    """One texture in LOD1, and its scaled copies."""

    root: Path  # the folder that holds LOD1
    name: Path

    def file(self, level: int = FINEST) -> Path:
        """Return the path of the texture at a level."""
        return self.root / f"LOD{level}" / self.name

    def is_current(self, level: int) -> bool:
        """Return whether a level was made from the source as it is now.

        The source's size and time are compared first. Its hash covers files that were copied or installed.
        """
        try:
            stamp, _, digest = _mark_on(self.file(level)).partition(" ")
            now = _stamp(self.file())
            return bool(digest) and (stamp == now or digest == _digest(self.file(), now))
        except (OSError, UserError):
            return False


@dataclass
class Outcome:
    """What `build_folders` did. The counts are of source textures."""

    made: int = 0
    unchanged: int = 0
    removed: int = 0
    kept: list[Path] = field(default_factory=list)  # in the place of one of ours, but made by someone else
    failures: list[UserError] = field(default_factory=list)


def find_root(folder: Path) -> Path:
    """Return the folder that holds LOD1, given LOD1 itself or a folder above it."""
    above = [folder.absolute().parent] if folder.absolute().name == "LOD1" else []
    for root in (*above, folder, folder / "textures", folder / "data" / "textures"):
        if (root / "LOD1").is_dir():
            return root
    raise UserError(f"{folder}: holds no LOD1 folder. Put the full-size textures in {folder / 'LOD1'}.")


def build_folders(root: Path, overwrite: bool = False) -> Outcome:
    """Bring LOD2 to LOD5 up to date with LOD1. Files that others made stay, unless told to `overwrite`."""
    sources = [Source(root, name) for name in _images_in(root / "LOD1")]
    outcome, due = Outcome(removed=_remove_orphans(root)), {}
    for source in sources:
        stale = [level for level in _MADE_LEVELS if not source.is_current(level)]
        kept = [level for level in stale if not overwrite and _is_hand_made(source.file(level))]
        outcome.kept += map(source.file, kept)
        if levels := [level for level in stale if level not in kept]:
            due[source] = levels
    outcome.unchanged = len(sources) - len(due)
    originals = {each.file().resolve() for each in sources}
    pool = ThreadPoolExecutor(os.cpu_count())  # Pillow and numpy release the GIL
    try:
        with progress_bar("scaling", len(due), "textures") as progress:
            for job in as_completed([pool.submit(_build, *each, originals) for each in due.items()]):
                try:
                    job.result()
                    outcome.made += 1
                except UserError as error:
                    progress.clear()
                    say(error)
                    outcome.failures.append(error)
                progress.update()
    finally:
        pool.shutdown(cancel_futures=True)
    return outcome


def _images_in(folder: Path) -> list[Path]:
    """List a folder's images by relative path. Hidden files, such as macOS's ._NAME, are skipped."""
    files = (file for file in folder.rglob("[!.]*") if file.suffix.lower() in FORMATS and not file.is_dir())
    return sorted(file.relative_to(folder) for file in files)


def _build(source: Source, levels: list[int], originals: set[Path]) -> None:
    """Write these levels of a texture, each with its mark. `originals` are never written to."""
    try:
        stamp = _stamp(source.file())
        mark = _MARK + f"{stamp} {_digest(source.file(), stamp)}".encode()
        image = read_image(source.file())
        smaller = halvings(image, kind_of(source.name)) or [image]
        for level in levels:
            file = source.file(level)
            is_unmarked = file.exists() and not _mark_on(file)  # which refuses all but a regular file
            if file.resolve() in originals:
                raise UserError(f"{file}: is a link to a file in LOD1, which is never altered. Remove it.")
            if file.is_symlink() and is_unmarked:
                raise UserError(f"{file}: is a link to a file that this command did not make. Remove it.")
            file.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(file) as stream:
                stream.writelines([_encoded(smaller[min(level - 2, len(smaller) - 1)], file), mark])
    except OSError as error:
        raise UserError(f"{error.filename or source.file()}: {error.strerror or error}.") from error


def _encoded(image: Image.Image, file: Path) -> bytes:
    """Return an image's bytes in the format that the file's suffix names."""
    format = FORMATS[file.suffix.lower()]
    if image.mode.endswith("A") and format == "BMP":
        return _bitmap_with_alpha(image.convert("RGBA"))
    if image.mode.endswith("A") and format == "JPEG":  # a PNG under the wrong name
        format = "PNG"
    stream = io.BytesIO()
    image.save(stream, format, quality=94, subsampling=0)
    return stream.getvalue()


def _bitmap_with_alpha(image: Image.Image) -> bytes:
    """Encode RGBA as a BMP with a version 4 header. Under Pillow's older one, readers ignore alpha."""
    pixels = image.tobytes("raw", "BGRA", 0, -1)
    masks = 0xFF0000, 0xFF00, 0xFF, 0xFF000000
    header = struct.pack("<IiiHHII16x4I4s48x", 108, *image.size, 1, 32, 3, len(pixels), *masks, b"BGRs")
    return struct.pack("<2sI4xI", b"BM", 122 + len(pixels), 122) + header + pixels


def _remove_orphans(root: Path) -> int:
    """Delete the levels that we made from sources that are gone. Return the number of such sources."""
    removed = set()
    for level in _MADE_LEVELS:
        for source in (Source(root, name) for name in _images_in(root / f"LOD{level}")):
            with suppress(OSError, UserError):
                if not source.file().exists() and _mark_on(source.file(level)):
                    source.file(level).unlink()
                    removed.add(source.name)
    return len(removed)


def _is_hand_made(file: Path) -> bool:
    """Return whether this is a picture that someone made or retouched. Saving one again drops our mark."""
    try:
        return file.is_file() and not file.is_symlink() and file.stat().st_size > 0 and not _mark_on(file)
    except OSError:
        return True


def _mark_on(file: Path) -> str:
    """Return the source's stamp and hash from the end of a file that we made, or "" for any other."""
    with open_regular(file) as stream:
        stream.seek(max(stream.seek(0, os.SEEK_END) - _MARK_BYTES, 0))
        return stream.read().partition(_MARK)[2].decode("ascii", "replace")


def _stamp(file: Path) -> str:
    status = file.stat()
    return f"{status.st_size}@{status.st_mtime_ns}"


@lru_cache(4096)
def _digest(file: Path, _stamp: str) -> str:
    """Return a file's SHA-256. The stamp is there only to key the cache."""
    with open_regular(file) as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
