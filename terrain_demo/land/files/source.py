"""A file to read, on its own or inside a zip, and the files that lie beside it."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, NamedTuple

from terrain_demo.errors import UserError
from terrain_demo.land.files.raster import unreadable
from terrain_demo.text_file import TEXT_LIMIT, check_is_no_pipe, decode

CHUNK = 2**20  # bytes


class Source(NamedTuple):
    file: Path
    member: str | None = None

    def __str__(self) -> str:
        return f"{self.file}: {self.member}" if self.member else str(self.file)

    @property
    def path(self) -> PurePath:
        return PurePosixPath(self.member) if self.member else self.file

    @property
    def suffix(self) -> str:
        return ".hgt.gz" if self.path.name.lower().endswith(".hgt.gz") else self.path.suffix.lower()

    @property
    def for_gdal(self) -> str:
        """Absolute, so that it cannot pass for a URL."""
        file = str(self.file.parent.resolve() / self.file.name)
        path = f"/vsizip/{{{file}}}/{self.member}" if self.member else file
        return f"/vsigzip/{path}" if self.suffix == ".hgt.gz" else path

    def beside(self, *suffixes: str) -> "Source | None":
        """The first that exists of the files with this one's stem and these suffixes, in either case."""
        paths = [self.path.with_suffix(each) for suffix in suffixes for each in (suffix, suffix.upper())]
        if self.member:
            names = members(self.file)
            return next((Source(self.file, str(path)) for path in paths if str(path) in names), None)
        return next((Source(Path(path)) for path in paths if is_file(path)), None)

    def head(self, count: int) -> bytes:
        with self._stream() as stream:
            return stream.read(count)

    def chunks(self) -> Iterator[bytes]:
        with self._stream() as stream:
            while chunk := stream.read(CHUNK):
                yield chunk

    def check_unpacks(self) -> None:
        """GDAL does not look at a zip's checksum."""
        for _ in self.chunks() if self.member else ():
            pass

    def text(self) -> str:
        return decode(self.head(TEXT_LIMIT)).strip()

    @contextmanager
    def _stream(self) -> Iterator[IO[bytes]]:
        with _explained(self.file):
            if self.member:
                with zipfile.ZipFile(self.file) as archive, archive.open(self.member) as stream:
                    yield stream
            else:
                with self.file.open("rb") as stream:
                    yield stream


def is_file(path: PurePath) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - Path's own raises for a name that is too long or out of reach


def members(file: Path) -> list[str]:
    with _explained(file), zipfile.ZipFile(file) as archive:
        return archive.namelist()


def check_readable(file: Path) -> None:
    check_is_no_pipe(file)
    with _explained(file):
        if not file.is_file():
            raise UserError(f"{file}: there is no such file. Check the name and the folder.")
    if not Source(file).head(1):
        raise UserError(f"{file}: is empty. Download or export it again.")


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"{file}: cannot be read: {error.strerror}. Check its path and access.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError) as error:
        raise unreadable(file, "a zip with no password") from error
