"""Modules whose every note is known, and ways to measure what is played."""

import struct
import wave

import numpy as np

from terrain_demo.music.module import RATE

HERTZ = 8363 / 32  # of the tone below at C-4
ROW = 0.12  # seconds at speed 6 and tempo 125
C4, G4, C5, E5 = 0x40, 0x47, 0x50, 0x54
PITCH = {C4: HERTZ, G4: HERTZ * 2 ** (7 / 12), C5: 2 * HERTZ, E5: HERTZ * 2 ** (16 / 12)}


def write_s3m(file, *patterns, loudness=48):
    """Each pattern is {(row, channel): (note, effect, amount)}. The one instrument is an endless sine."""
    sine = (128 + 120 * np.sin(np.arange(256) * 2 * np.pi / 32)).round().astype(np.uint8).tobytes()
    bodies = []
    for cells in patterns:
        rows = [b""] * 64
        for (row, channel), (note, effect, amount) in cells.items():
            letter = ord(effect) - 64 if effect else 0
            rows[row] += bytes([0xA0 | channel, note or 255, bool(note), letter, amount])
        packed = b"\0".join(rows) + b"\0"
        bodies.append((struct.pack("<H", len(packed) + 2) + packed).ljust(1024, b"\0"))
    count = len(patterns)
    header = struct.pack(
        "<28s2B2x6H4s6B10x",
        b"test",
        26,
        16,
        count,
        1,
        count,
        0,
        0x3214,
        2,
        b"SCRM",
        64,
        6,
        125,
        loudness,
        0,
        0,
    )
    header += bytes(range(8)).ljust(32, b"\xff") + bytes(range(count))
    header += struct.pack(f"<{count + 1}H", 16, *range(21, 21 + 64 * count, 64))
    sample = struct.pack("<B13xH3IBx2BI12x28x4s", 1, 21 + 64 * count, 256, 0, 256, 64, 0, 1, 8363, b"SCRS")
    file.write_bytes(header.ljust(256, b"\0") + sample + b"".join(bodies) + sine)
    return file


def drone(*notes):
    return {(0, channel): (note, "", 0) for channel, note in enumerate(notes)}


def read_wav(file):
    with wave.open(str(file)) as wav:
        assert (wav.getnchannels(), wav.getsampwidth(), wav.getframerate()) == (2, 2, RATE)
        return np.frombuffer(wav.readframes(wav.getnframes()), "<i2").reshape(-1, 2) / 32768


def during(sound, start, end):
    return sound[round(start * RATE) : round(end * RATE)]


def rms(sound):
    return np.sqrt(np.mean(sound**2))


def levels(sound, hertz, seconds=0.05):
    """The amplitude of one frequency on the left, in each stretch of so many seconds."""
    size = round(seconds * RATE)
    window = np.hanning(size)
    probe = window * np.exp(2j * np.pi * hertz * np.arange(size) / RATE)
    return 2 * np.abs(sound[: len(sound) // size * size, 0].reshape(-1, size) @ probe) / window.sum()


def largest_step(sound):
    """The height of the largest step in the wave, which is what a click is. Loud tones hardly count."""
    return np.abs(np.diff(sound, n=8, axis=0)).max() / 35
