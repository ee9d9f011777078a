"""A file to read, which may be gzipped or inside a zip."""

import gzip
import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, cast

from terrain_demo.base.errors import UserError
from terrain_demo.base.text_file import open_regular
from terrain_demo.terrain.dem.formats.raster import unreadable

CHUNK = 2**20  # bytes
MAX_BYTES_IN_MEMORY = 2**30  # for formats that cannot be read in parts while they are compressed
MAX_UNPACKED_BYTES = 2**35
_GZIP, _ZIP = b"\x1f\x8b\x08", (b"PK\3\4", b"PK\5\6")
_BOUNDED_METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED  # one read of any other may expand to gigabytes


class _Reopened(io.RawIOBase):
    """A file that is open only during each read. A folder may hold more zips than a program may have open."""

    def __init__(self, file: Path) -> None:
        self._file, self._size, self._position = file, file.stat().st_size, 0

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        if (position := offset + (0, self._position, self._size)[whence]) < 0:
            raise OSError
        self._position = position
        return position

    def read(self, size: int = -1, /) -> bytes:
        with open_regular(self._file) as stream:
            left = max(self._size - self._position, 0)
            stream.seek(self._size - left)
            data = stream.read(left if size < 0 else min(size, left))
        self._position += len(data)
        return data


@dataclass(frozen=True)
class Source:
    """A file on disk or a member of a zip. Reading it undoes any gzip compression."""

    file: Path
    member: str | None = None
    # Members share it, since reading a zip's directory for each would take quadratic time.
    archive: zipfile.ZipFile | None = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.file}: {self.member}" if self.member else str(self.file)

    @cached_property
    def path(self) -> PurePath:
        """Its path on disk or within its zip, as it would be named uncompressed."""
        path = self._stored_path
        unpacked = {".gz": "", ".hfz": ".hf2"}.get(path.suffix.lower())
        return path if unpacked is None else path.with_suffix(unpacked)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def is_compressed(self) -> bool:
        return bool(self.member) or self._is_gzipped

    @property
    def gdal_path(self) -> str:
        """The name by which GDAL can read its bytes. It is absolute, so it cannot pass for a URL."""
        file = str(self.file.parent.resolve() / self.file.name)
        path = f"/vsizip/{{{file}}}/{self.member}" if self.member else file
        return f"/vsigzip/{path}" if self._is_gzipped else path

    @cached_property
    def size(self) -> int:
        """Its length in bytes, uncompressed. Measuring it verifies any checksum, which GDAL does not."""
        if not self.is_compressed:
            return self.file.stat().st_size
        size = 0
        for chunk in self.chunks():
            if (size := size + len(chunk)) > MAX_UNPACKED_BYTES:
                raise UserError(f"{self}: unpacks to over the limit of {MAX_UNPACKED_BYTES // 2**30} GB.")
        return size

    def sibling(self, name: str) -> "Source | None":
        """Return the file of this name in the same folder, if there is one."""
        path = self.path.with_name(name)
        if self.archive:
            return replace(self, member=str(path)) if str(path) in self.archive.NameToInfo else None
        return Source(Path(path)) if os.path.isfile(path) else None  # noqa: PTH113 - Path's own can raise

    def members(self) -> list["Source"] | None:
        """Return the files in this zip, or None if it is not a zip."""
        if self.is_compressed or not self.head(4).startswith(_ZIP):
            return None
        with _explained(self.file):
            archive = zipfile.ZipFile(_Reopened(self.file))
        return [
            Source(self.file, name, archive) for name in sorted(archive.NameToInfo) if name[-1:] not in "/"
        ]

    def head(self, count: int) -> bytes:
        with self.open() as stream:
            return stream.read(count)

    def chunks(self) -> Iterator[bytes]:
        with self.open() as stream:
            while chunk := stream.read(CHUNK):
                yield chunk

    def contents(self) -> bytes:
        """Return all its bytes, or refuse it if they would not fit in memory."""
        data = bytearray()
        for chunk in self.chunks():
            data += chunk
            if len(data) > MAX_BYTES_IN_MEMORY:
                raise UserError(
                    f"{self}: is over the limit of {MAX_BYTES_IN_MEMORY // 2**20:,} MB for a file that must "
                    "be read into memory. Unpack it, or convert it to GeoTIFF."
                )
        return bytes(data)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self._open_stored() as stream:
            yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if self._is_gzipped else stream

    @property
    def _stored_path(self) -> PurePath:
        return PurePosixPath(self.member) if self.member else self.file

    @cached_property
    def _is_gzipped(self) -> bool:
        with self._open_stored() as stream:
            return stream.read(len(_GZIP)) == _GZIP

    @contextmanager
    def _open_stored(self) -> Iterator[IO[bytes]]:
        with _explained(self.file), ExitStack() as stack:
            if self.member and self.archive:
                if self.archive.getinfo(self.member).compress_type not in _BOUNDED_METHODS:
                    raise UserError(f"{self}: is compressed by a method other than Deflate. Unzip it.")
                yield stack.enter_context(self.archive.open(self.member))
            else:
                yield stack.enter_context(open_regular(self.file))


def check_readable(file: Path) -> None:
    """Refuse a path that is not a regular file with something in it."""
    with _explained(file):
        if not file.exists():
            raise UserError(f"{file}: there is no such file. Check the name and the folder.")
    if not Source(file).head(1):
        raise UserError(f"{file}: is empty. Download or export it again.")


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        gzip.BadGzipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        UnicodeDecodeError,
    ) as error:
        raise unreadable(file, "a gzip file or a zip with no password") from error
    except OSError as error:
        reason = error.strerror or "it is damaged"
        raise UserError(f"{file}: cannot be read: {reason}. Check its path and access.") from error
