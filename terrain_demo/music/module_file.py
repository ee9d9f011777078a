"""Reading a tracker module's file. libopenmpt judges what is in it."""

from pathlib import Path

from terrain_demo.base.errors import UserError
from terrain_demo.base.folders import SHIPPED

BUILT_IN_MODULE = SHIPPED / "data" / "music" / "updraught.it"
MAX_MEGABYTES = 64


def read_module(file: Path) -> bytes:
    """Return the file's bytes. Raise UserError if it is missing, empty or too large."""
    try:
        if not file.is_file():
            cause = "is not a file" if file.exists() else "there is no such file"
            raise UserError(f'{file}: {cause}. MUSIC takes an IT, XM, S3M or MOD file, "auto" or "none".')
        if file.stat().st_size > MAX_MEGABYTES * 1e6:
            raise UserError(
                f"{file}: is over {MAX_MEGABYTES} MB, the limit for a module. Give a smaller one."
            )
        data = file.read_bytes()
    except OSError as error:
        raise UserError(f"{file}: cannot be read: {error.strerror}.") from error
    if not data:
        raise UserError(f"{file}: is empty. Copy or download it again.")
    return data
