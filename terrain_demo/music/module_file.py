"""Reading a module's bytes. libopenmpt plays half a file without a word, so its length is checked here."""

import re
import struct
from pathlib import Path

from terrain_demo.errors import UserError, counted
from terrain_demo.files import SHIPPED

OUR_MODULE = SHIPPED / "data" / "music" / "updraught.it"
MOST_MEGABYTES = 64
_FORGIVEN = 8  # bytes: many old modules lack the very end of their last sample


def read_module(file: Path) -> bytes:
    try:
        if not file.is_file():
            cause = "is not a file" if file.exists() else "there is no such file"
            raise UserError(f'{file}: {cause}. MUSIC takes an IT, XM, S3M or MOD file, "auto" or "none".')
        if file.stat().st_size > MOST_MEGABYTES * 1e6:
            raise UserError(
                f"{file}: is over {MOST_MEGABYTES} MB, the limit for a module. Give a smaller one."
            )
        data = file.read_bytes()
    except OSError as error:
        raise UserError(f"{file}: cannot be read: {error.strerror}.") from error
    if not data:
        raise UserError(f"{file}: is empty. Copy or download it again.")
    if _is_cut_short(data):
        raise UserError(f"{file}: is cut short, at {counted(len(data), 'byte')}. Copy or download it again.")
    return data


def _is_cut_short(data: bytes) -> bool:
    try:
        if data.startswith(b"IMPM"):
            end = _it_end(data)
        elif data.startswith(b"Extended Module: "):
            end = _xm_end(data)
        elif data[44:48] == b"SCRM":
            end = _s3m_end(data)
        elif tag := re.fullmatch(rb"M[.!]K[.!]|FLT4|(\d)CHN|(\d\d)CH", data[1080:1084]):
            end = _mod_end(data, channels=int(tag[1] or tag[2] or 4))
        else:
            return False  # for the library to judge
    except struct.error:  # a header lies past the end
        return True
    return end > len(data) + _FORGIVEN


def _it_end(data: bytes) -> int:
    orders, instruments, samples, patterns = struct.unpack_from("<4H", data, 32)
    places = struct.unpack_from(f"<{samples + patterns}I", data, 192 + orders + 4 * instruments)
    ends = [at + 8 + struct.unpack_from("<H", data, at)[0] for at in places[samples:] if at]
    bits = 0  # the least that the compressed samples so far can take
    for header in filter(None, places[:samples]):
        flags, coding, frames, at = struct.unpack_from("<18xB27xBxI20xI", data, header)
        if not (flags & 1 and frames) or coding & 0xC0:  # none, or kept in one of ModPlug's own ways
            continue
        size, sides = frames * (2 if flags & 2 else 1), 2 if flags & 4 else 1
        if flags & 8:  # compressed, in blocks of 32 kB that each begin with their length
            if (bits := bits + frames * sides) > 8 * (len(data) + _FORGIVEN):  # or the walk could take hours
                return int(bits) // 8 + 1
            for _ in range(-(-size // 0x8000) * sides):
                at += 2 + struct.unpack_from("<H", data, at)[0]
            ends.append(at)
        else:
            ends.append(at + size * sides)
    return max(ends, default=0)


def _xm_end(data: bytes) -> int:
    version, header, patterns, instruments = struct.unpack_from("<HI6xHH", data, 58)
    if version < 0x104:  # FastTracker's betas kept things in another order
        return 0
    at: int = 60 + header
    for _ in range(patterns):
        at += sum(struct.unpack_from("<I3xH", data, at))
    for _ in range(instruments):
        header, samples = struct.unpack_from("<I23xH", data, at)
        at += header
        sizes = [struct.unpack_from("<I13xB", data, at + 40 * sample) for sample in range(samples)]
        at += sum(40 + (_adpcm_size(size) if coding == 0xAD else size) for size, coding in sizes)
    return at


def _s3m_end(data: bytes) -> int:
    orders, samples, patterns = struct.unpack_from("<3H", data, 32)
    places = [16 * at for at in struct.unpack_from(f"<{samples + patterns}H", data, 96 + orders)]
    ends = [at + struct.unpack_from("<H", data, at)[0] for at in places[samples:] if at]
    for header in filter(None, places[:samples]):
        kind, high, low, frames, packing, flags = struct.unpack_from("<B12xBHI10xBB", data, header)
        if kind == 1 and frames and not packing:
            ends.append(16 * (high << 16 | low) + frames * (2 if flags & 2 else 1) * (2 if flags & 4 else 1))
    return max(ends, default=0)


def _mod_end(data: bytes, channels: int) -> int:
    # Only the patterns that the song plays: past its end, the list of orders can hold rubbish.
    at = 1084 + (max(data[952 : 952 + min(data[950], 128)], default=0) + 1) * 256 * channels
    sizes = [2 * words for (words,) in struct.iter_unpack(">22xH6x", data[20:950]) if words > 1]
    return at + sum(map(_adpcm_size, sizes) if b"ADPCM" in data else sizes)


def _adpcm_size(frames: int) -> int:
    return 16 + (frames + 1) // 2
