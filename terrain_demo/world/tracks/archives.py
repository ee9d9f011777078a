"""Reading a track's bytes from a plain file, a gzip or a zip, with a limit on how far it may expand."""

import gzip
import zipfile
import zlib
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from typing import IO, Any

from terrain_demo.base.text_file import open_regular
from terrain_demo.world.tracks.track import TrackError

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


def read_unpacked(file: Path, count: int, member: str | None = None) -> bytes:
    """Return the first `count` bytes of a file or of a zip's member, decompressing no more than is needed."""
    with ExitStack() as stack:
        try:
            stream: Any = stack.enter_context(open_regular(file))
        except OSError as error:
            raise TrackError(f"cannot be read: {error.strerror}.") from error
        try:
            if stream.peek().startswith(_ZIP):
                stream = stack.enter_context(_open_member(zipfile.ZipFile(stream), file.name, member))
            if stream.peek(len(_GZIP)).startswith(_GZIP):  # Strava's archives are zips of gzipped files
                stream = stack.enter_context(gzip.GzipFile(fileobj=stream))
            return bytes(stream.read(count))
        except _DAMAGE as error:
            raise TrackError(f"cannot be unpacked ({error!s:.200}). Export it again.") from error


def _open_member(archive: zipfile.ZipFile, name: str, wanted: str | None) -> IO[bytes]:
    """Open the wanted file, or a zip's only one, or a KMZ's first KML of those nearest the top."""
    files = [
        member
        for member in archive.infolist()
        if not (member.filename.endswith("/") or PurePosixPath(member.filename).name.startswith("."))
        and wanted in (None, member.filename)
    ]
    documents = [member for member in files if member.filename.lower().endswith(".kml")]
    # Elevation files are often zipped with a KML of their outline.
    if documents and (not name.lower().endswith(".zip") or documents[0].filename == "doc.kml"):
        files = [min(documents, key=lambda member: member.filename.count("/"))]
    if len(files) != 1:
        raise TrackError(f"holds {len(files):,} files, and a track must be alone in its zip. Unzip it.")
    if files[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile puts no bound on what one read of the other methods expands to.
        raise TrackError("is compressed by a method other than Deflate. Unzip it.")
    return archive.open(files[0])
