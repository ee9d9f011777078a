"""The instruments, each a sum of sines that stays well under its sample rate, so nothing aliases."""

import numpy as np

from art.music.it_file import Instrument
from terrain_demo.base.geometry import Floats

_MIDDLE_C = 440 * 2 ** (-9 / 12)


def instruments(rng: np.random.Generator) -> list[Instrument]:
    def held(
        name: str, wave: Floats, period: int, level: float, attack: float, release: float, vibrato: int = 0
    ) -> Instrument:
        return Instrument(name, wave, round(_MIDDLE_C * period), level, attack, release, True, vibrato)

    def struck(name: str, wave: Floats, period: int, level: float, release: float) -> Instrument:
        return Instrument(name, wave, round(_MIDDLE_C * period), level, 0.0, release)

    strings = [0.85**number / (number + 1) ** 1.05 for number in range(14)]
    flute = _ensemble(rng, [1, 0.3, 0.16, 0.05, 0.025, 0.008], 40, 800, chorus=0.03, breath=0.03)
    horn = _ensemble(rng, [1, 0.7, 0.42, 0.24, 0.13, 0.07, 0.035, 0.015], 48, 600, chorus=0.09, breath=0.008)
    pad = _ensemble(rng, strings, 64, 960, chorus=0.34, sides=2)
    choir = _ensemble(rng, [1, 0.25, 0.12, 0.03, 0.02], 24, 1400, chorus=0.32, breath=0.025)
    bass = _ensemble(rng, [1, 0.55, 0.22, 0.09, 0.03], 128, 8, chorus=0)
    # Each partial's ratio to the fundamental, its strength, and its seconds of decay.
    keys = [(1, 1, 1.3), (2, 0.36, 0.8), (3, 0.13, 0.5), (4, 0.08, 0.3), (5, 0.025, 0.2), (7, 0.015, 0.08)]
    harp = [(n, abs(np.sin(0.9 * n)) / n**1.25, 0.8 / n**0.7) for n in range(1, 13)]
    marimba = [(1, 1, 0.3), (2, 0.1, 0.15), (4, 0.3, 0.09), (10, 0.04, 0.03)]
    bell = [(1, 1, 0.8), (2, 0.16, 0.45), (3, 0.04, 0.25), (4, 0.035, 0.12)]
    return [
        held("flute", flute, 40, 0.5, 0.09, 0.25, vibrato=7),
        held("horn", horn, 48, 0.68, 0.13, 0.3, vibrato=3),
        struck("keys", _struck(keys, 32, 550, 3.2, 0.006), 32, 0.72, 0.6),
        held("pad", pad, 64, 0.3, 0.7, 1.1),
        held("bass", bass, 128, 0.2, 0.12, 0.3),
        struck("harp", _struck(harp, 56, 300, 2.2, 0.005), 56, 0.42, 0.5),
        struck("marimba", _struck(marimba, 56, 260, 1.1, 0.004), 56, 0.7, 0.4),
        struck("drum", _drum(round(_MIDDLE_C * 32)), 32, 0.4, 0.5),
        struck("shaker", _shaker(rng, round(_MIDDLE_C * 128)), 128, 0.3, 0.3),
        held("choir", choir, 24, 0.16, 0.8, 1.1),
        struck("bell", _struck(bell, 20, 1100, 2.2, 0.005), 20, 0.24, 0.7),
    ]


def _ensemble(
    rng: np.random.Generator,
    harmonics: list[float],
    period: int,
    cycles: int,
    chorus: float,
    breath: float = 0.0,
    sides: int = 1,
) -> Floats:
    """A held tone, made as a spectrum: every sine fits the loop a whole number of times, so it has no seam.

    `chorus` is the strength of the players who are a few cents sharp and flat.
    """
    spectrum = np.zeros((period * cycles // 2 + 1, sides), complex)

    def turn(count: int) -> np.ndarray:
        return np.asarray(np.exp(2j * np.pi * rng.random(count)))

    for number, strength in enumerate(harmonics, 1):
        centre = number * cycles
        spectrum[centre] += strength * turn(1)
        for cents in (rng.uniform(2, 5), rng.uniform(6, 10)):
            apart = max(1, round(centre * (2 ** (cents / 1200) - 1)))
            # Less on the fundamental, whose beating would be heard as the note coming and going.
            for line in (centre - apart, centre + apart):
                spectrum[line] += strength * chorus * min(1.0, 0.25 + 0.25 * number) * turn(sides)
    ratio = np.arange(len(spectrum)) / cycles
    air = ratio**2 * np.exp(-((ratio / 2.6) ** 2))
    spectrum += (breath * air / np.linalg.norm(air) * turn(len(air)))[:, None]
    return np.fft.irfft(spectrum, axis=0)


def _struck(
    partials: list[tuple[int, float, float]], period: int, hertz: float, seconds: float, attack: float
) -> Floats:
    """The times are true when it is played at `hertz`."""
    time = np.arange(round(seconds * hertz * period)) / (hertz * period)
    ratio, strength, decay = np.array(partials).T[..., None]
    wave = (strength * np.exp(-time / decay) * np.sin(2 * np.pi * hertz * ratio * time)).sum(axis=0)
    return _rounded_off(wave, time, attack)


def _drum(rate: int) -> Floats:
    """A soft, low skin whose pitch falls too quickly to be heard as a note."""
    time = np.arange(round(0.45 * rate)) / rate
    phase = 2 * np.pi * np.cumsum(58 + 70 * np.exp(-time / 0.04)) / rate
    wave = np.sin(phase) * np.exp(-time / 0.1) + 0.3 * np.sin(2.3 * phase) * np.exp(-time / 0.04)
    return _rounded_off(wave, time, 0.006)


def _shaker(rng: np.random.Generator, rate: int) -> Floats:
    time = np.arange(round(0.2 * rate)) / rate
    hertz = np.fft.rfftfreq(len(time), 1 / rate)
    band = np.exp(-(((hertz - 4800) / 1900) ** 2))
    noise = np.fft.irfft(np.fft.rfft(rng.normal(size=len(time))) * band, len(time))
    return _rounded_off(noise * np.exp(-time / 0.035), time, 0.025)


def _rounded_off(wave: Floats, time: Floats, attack: float) -> Floats:
    """Starts from nothing and comes to nothing, so neither end clicks."""
    rise, fall = np.minimum(time / attack, 1), np.minimum((1 - time / time[-1]) / 0.35, 1)
    shaped: Floats = wave * (np.sin(rise * np.pi / 2) * np.sin(fall * np.pi / 2)) ** 2
    return shaped[:, None]
