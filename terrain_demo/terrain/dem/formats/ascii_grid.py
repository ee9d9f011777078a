"""Checks and conversions for text grids. GDAL reads a word as 0, and wraps long rows, in silence."""

import re
from collections.abc import Iterator

from terrain_demo.base.errors import UserError
from terrain_demo.base.text_file import decode
from terrain_demo.terrain.dem.formats.source import CHUNK, Source

UTF16_LIMIT = 128 * 2**20  # bytes, as it is converted in memory
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s*(?!nan\s|null\s)[a-z][^\r\n]*)*+", re.IGNORECASE)
_IN_NUMBERS = b"0123456789+-.,eE \t\r\n"
_HOLES = {b"nan", b"NaN", b"null", b"inf", b"-inf"}  # the spellings that GDAL knows
_MAX_WORD = 500  # bytes
_UTF16 = re.compile(rb"\xff\xfe(?:[\s -~]\0){8}|\xfe\xff(?:\0[\s -~]){8}")
_BEFORE_TEXT = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?=ncols|nrows)|\xef\xbb\xbf(?=[\s -~]{8})", re.IGNORECASE)


def text_start(head: bytes) -> int:
    """Return the length of the byte order mark or blank lines that an editor put before a text grid."""
    return match.end() if (match := _BEFORE_TEXT.match(head)) else 0


def from_utf16(source: Source) -> bytes | None:
    """Return the file as UTF-8 if it is text that was saved as UTF-16, and otherwise None."""
    if not _UTF16.match(source.head(32)):
        return None
    if len(data := source.head(UTF16_LIMIT + 1)) > UTF16_LIMIT:
        raise UserError(
            f"{source}: is over the limit of {UTF16_LIMIT // 2**20} MB for UTF-16. Save it as UTF-8."
        )
    return decode(data).lstrip().encode()


def check_heights(source: Source, width: int, height: int) -> None:
    """Refuse an ESRI ASCII grid that holds anything but `width` x `height` numbers."""
    count = 0
    for text in _body(source):
        words = text.split()
        count += len(words)
        if text.translate(None, _IN_NUMBERS) and (
            odd := [word for word in set(words) - _HOLES if word.translate(None, _IN_NUMBERS)]
        ):
            raise UserError(
                f"{source}: has {min(odd).decode(errors='replace')!r:.40} where a height should be. "
                "Mend it, or mark holes with the NODATA_value."
            )
    if count != width * height:
        mend = "It may be cut short: export it again." if count < width * height else "Check ncols and nrows."
        raise UserError(f"{source}: has {count:,} heights, where its header says {width} x {height}. {mend}")


def _body(source: Source) -> Iterator[bytes]:
    """Yield what follows the header, in pieces that end between words."""
    chunks, rest = source.chunks(), b""
    if converted := from_utf16(source):
        chunks = (converted[at : at + CHUNK] for at in range(0, len(converted), CHUNK))
    for number, chunk in enumerate(chunks):
        text = rest + chunk if number else _HEADER.sub(b"", chunk, count=1)
        end = max(*map(text.rfind, b" \t\r\n"), len(text) - _MAX_WORD) + 1
        yield text[:end]
        rest = text[end:]
    yield rest.rstrip(b"\x1a\0")  # as DOS editors end a file
