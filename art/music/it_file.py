"""Writing an Impulse Tracker file, with OpenMPT's additions for names and for a reverb."""

import itertools
import struct
from dataclasses import dataclass

import numpy as np

from terrain_demo.base.geometry import Floats

NOTE_OFF = 255
_TICKS_A_ROW = 12  # twice the usual, for finer envelopes and fades
_MIX_VOLUME = 108
_DRY = ("bass", "drum")  # a hall makes some low notes boom and swallows others
_RISE, _FALL = (0, 12, 32, 52, 64), (64, 40, 22, 10, 3, 0)


@dataclass(frozen=True)
class Instrument:
    name: str
    wave: Floats  # frames by sides, at any scale
    rate: int  # frames a second for middle C
    level: float  # 0 to 1
    attack: float  # seconds
    release: float
    loops: bool = False
    vibrato: int = 0  # 64ths of a semitone


@dataclass(frozen=True)
class Cell:
    note: int | None = None
    instrument: int | None = None
    volume: int | None = None
    effect: str = ""
    amount: int = 0


@dataclass(frozen=True)
class Pattern:
    name: str
    rows: int
    cells: dict[tuple[int, int], Cell]  # by row and channel


def it_file(
    title: str,
    beats_a_minute: int,
    channels: list[str],
    instruments: list[Instrument],
    patterns: list[Pattern],
) -> bytes:
    """The patterns play in their order, at four rows a beat. Each instrument has one sample."""
    tempo, count = beats_a_minute * _TICKS_A_ROW // 6, len(instruments)
    orders = bytes([*range(len(patterns)), 255])
    stereo_instruments_linear_slides = 0b1101
    header = struct.pack(
        "<4s26s2B8H6BH8x64s64s",
        *(b"IMPM", title.encode(), 4, 16, len(orders), count, count, len(patterns), 0x214, 0x214),
        *(stereo_instruments_linear_slides, 0, 128, _MIX_VOLUME, _TICKS_A_ROW, tempo, 128, 0, 0),
        *(bytes([32] * len(channels)).ljust(64, b"\xa0"), bytes([64] * 64)),
    )
    additions = (
        _chunk(b"PNAM", b"".join(struct.pack("32s", pattern.name.encode()) for pattern in patterns))
        + _chunk(b"CNAM", b"".join(struct.pack("20s", name.encode()) for name in channels))
        + _reverb([name.split()[0] not in _DRY for name in channels])
    )
    voices = [_instrument(one, number, tempo / 2.5) for number, one in enumerate(instruments, 1)]
    packed, waves = [_pattern(one) for one in patterns], [_wave(one) for one in instruments]
    sizes = [*map(len, voices), *[80] * count, *map(len, packed), *map(len, waves)]
    listed = 2 * count + len(patterns)
    places = list(itertools.accumulate(sizes, initial=len(header + orders + additions) + 4 * listed))
    samples = [_sample(one, at) for one, at in zip(instruments, places[listed:-1], strict=True)]
    table = struct.pack(f"<{listed}I", *places[:listed])
    return b"".join([header, orders, table, additions, *voices, *samples, *packed, *waves])


def _chunk(tag: bytes, body: bytes) -> bytes:
    return tag + struct.pack("<I", len(body)) + body


def _reverb(is_wet: list[bool]) -> bytes:
    """DirectX's I3DL2 reverb on some channels. libopenmpt has its own copy; other players stay dry."""
    # Each as a share of its range: room, room at high frequencies, roll-off, decay time, that of the highs,
    # reflections and their delay, reverberation and its delay, diffusion, density, what is high, quality.
    hall = (1.0, 0.96, 0.0, 0.17, 0.3, 0.75, 0.08, 0.8, 0.3, 1.0, 1.0, 0.25, 1.0)
    dry_share = 0.5
    about = struct.pack("<2I4B20x32s64s", 0x44584D4F, 0xEF985E71, 0, 0, 10, 0, b"Hall", b"I3DL2Reverb")
    settings, mix = struct.pack(f"<I{len(hall)}f", 0, *hall), b"DWRT" + struct.pack("<f", dry_share)
    routes = struct.pack(f"<{len(is_wet)}I", *is_wet)
    return _chunk(b"FX00", about + _chunk(b"", settings) + _chunk(b"", mix)) + _chunk(b"CHFX", routes)


def _instrument(instrument: Instrument, number: int, ticks_a_second: float) -> bytes:
    rise = _RISE if instrument.attack else _RISE[-1:]
    attack, release = instrument.attack * ticks_a_second, instrument.release * ticks_a_second
    ticks = [*np.linspace(0, attack, len(rise)), *np.linspace(attack, attack + release, len(_FALL))[1:]]
    nodes = [
        struct.pack("<BH", level, round(tick)) for level, tick in zip(rise + _FALL[1:], ticks, strict=True)
    ]
    on_with_sustain, sustain = 0b101, len(rise) - 1
    envelope = struct.pack("<6B76s", on_with_sustain, len(nodes), 0, 0, sustain, sustain, b"".join(nodes))
    new_note_releases_old, no_pan = 2, 128 + 32
    return struct.pack(
        "<4s13x3BHbB4BHBx26s4BH240s82s168x",
        *(b"IMPI", new_note_releases_old, 0, 0, 0, 0, 60, round(128 * instrument.level), no_pan, 0, 0),
        *(0x214, 1, instrument.name.encode(), 0, 0, 0, 255, 0xFFFF),
        *(bytes(byte for note in range(120) for byte in (note, number)), envelope),
    )


def _sample(instrument: Instrument, place: int) -> bytes:
    frames, sides = instrument.wave.shape
    flags = 0b11 | 4 * (sides == 2) | 16 * instrument.loops  # it has data, of 16 bits
    vibrato = (21, instrument.vibrato, 5 * instrument.vibrato)  # about 5 Hz, growing over a second
    return struct.pack(
        "<4s13x3B26s2B7I3Bx",
        *(b"IMPS", 64, flags, 64, instrument.name.encode(), 1, 32),
        *(frames, 0, frames * instrument.loops, instrument.rate, 0, 0, place, *vibrato),
    )


def _wave(instrument: Instrument) -> bytes:
    wave = instrument.wave.T  # all of the left, then all of the right
    return bytes(np.rint(wave * (32000 / np.abs(wave).max())).astype("<i2").tobytes())


def _pattern(pattern: Pattern) -> bytes:
    rows = [b""] * pattern.rows
    for (row, channel), cell in sorted(pattern.cells.items()):
        columns = {1: [cell.note], 2: [cell.instrument], 4: [cell.volume]}
        if cell.effect:
            columns[8] = [ord(cell.effect) - ord("A") + 1, cell.amount]
        mask = sum(bit for bit, values in columns.items() if None not in values)
        values = [value for column in columns.values() for value in column if value is not None]
        rows[row] += bytes([channel + 1 | 128, mask, *values])
    packed = b"\0".join(rows) + b"\0"
    return struct.pack("<2H4x", len(packed), pattern.rows) + packed
