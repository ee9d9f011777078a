"""Reading the score's notation, and leading four voices through its chords. Pitches are MIDI numbers."""

import itertools
import re
from dataclasses import dataclass

import numpy as np

from art.music.score import Phrase

BAR = 16  # rows, each a semiquaver
PHRASE = 8 * BAR
_LETTERS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
_QUALITIES = {
    "": (0, 4, 7),
    "m": (0, 3, 7),
    "sus": (0, 5, 7),
    "add9": (0, 4, 7, 2),
    "maj7": (0, 4, 7, 11),
    "m7": (0, 3, 7, 10),
}
_NAME = "[A-G][#b]?"
_VOICES = range(52, 72)
_LOWEST_BASS = 34

Voicing = tuple[int, ...]


@dataclass(frozen=True)
class Tone:
    row: int
    rows: int
    pitch: int


@dataclass(frozen=True)
class Chord:
    row: int
    rows: int
    classes: tuple[int, ...]  # the root, the third or fourth, the fifth, and perhaps a colour
    bass: int


def read_tune(phrase: Phrase, start: int) -> list[Tone]:
    tones, row = [], start
    for bar in phrase.tune.split("|"):
        assert row % BAR == 0, f"a bar line is out of place before {bar!r}"
        for name, quavers in (word.split(":") for word in bar.split()):
            if name != "r":
                pitch = _pitch_class(name[:-1]) + 12 * (int(name[-1]) + 1 + phrase.octave)
                tones.append(Tone(row, 2 * int(quavers), pitch))
            row += 2 * int(quavers)
    assert row == start + PHRASE, f"{phrase.tune!r} is not eight bars"
    return tones


def read_chords(phrase: Phrase, start: int) -> list[Chord]:
    chords = []
    for number, bar in enumerate(phrase.chords.split("|")):
        rows = BAR // len(bar.split())
        for place, symbol in enumerate(bar.split()):
            parts = re.fullmatch(rf"({_NAME})(\w*)(?:/({_NAME}))?", symbol)
            assert parts, f"{symbol!r} is not a chord"
            classes = tuple((_pitch_class(parts[1]) + step) % 12 for step in _QUALITIES[parts[2]])
            bass = _LOWEST_BASS + (_pitch_class(parts[3] or parts[1]) - _LOWEST_BASS) % 12
            chords.append(Chord(start + number * BAR + place * rows, rows, classes, bass))
    return chords


def lead_voices(chords: list[Chord], tune: list[Tone]) -> list[Voicing]:
    """The voicings that move least and rub least against the tune, over the whole section."""
    options = [_voicings(chord) for chord in chords]
    costs, choices = np.zeros(len(options[0])), []
    for index, chord in enumerate(chords):
        if index:
            before = np.array([(chords[index - 1].bass, *voicing) for voicing in options[index - 1]])
            after = np.array([(chord.bass, *voicing) for voicing in options[index]])
            totals = costs[:, None] + _motion(before[:, None], after[None])
            choices.append(totals.argmin(axis=0))
            costs = totals.min(axis=0)
        costs = costs + [_roughness(voicing, chord, tune) for voicing in options[index]]
    picks = [int(costs.argmin())]
    for choice in reversed(choices):
        picks.append(int(choice[picks[-1]]))
    return [option[pick] for option, pick in zip(options, reversed(picks), strict=True)]


def rubs(pitch: int, row: int, rows: int, tune: list[Tone]) -> int:
    """For how many rows a note lies a semitone or a minor ninth from the tune."""
    near = (tone for tone in tune if abs(tone.pitch - pitch) in (1, 13))
    return sum(max(0, min(tone.row + tone.rows, row + rows) - max(tone.row, row)) for tone in near)


def _pitch_class(name: str) -> int:
    return _LETTERS[name[0]] + name.count("#") - name.count("b")


def _voicings(chord: Chord) -> list[Voicing]:
    pitches = [pitch for pitch in _VOICES if pitch % 12 in chord.classes]
    return [
        voicing
        for voicing in itertools.combinations(pitches, 4)
        if chord.classes[1] in {pitch % 12 for pitch in (chord.bass, *voicing)}
        and not any(high - low in (1, 13) for low, high in itertools.combinations(voicing, 2))
    ]


def _roughness(voicing: Voicing, chord: Chord, tune: list[Tone]) -> int:
    classes = [pitch % 12 for pitch in (chord.bass, *voicing)]
    missing = len(set(chord.classes) - set(classes))
    doubled_third = classes.count(chord.classes[1]) > 1
    muddy = sum(high - low < 3 and low < 60 for low, high in itertools.pairwise(voicing))
    against_bass = sum((pitch - chord.bass) % 12 == 1 for pitch in voicing)
    against_tune = sum(rubs(pitch, chord.row, chord.rows, tune) for pitch in voicing)
    return 8 * missing + 3 * doubled_third + 5 * muddy + 10 * against_bass + 2 * against_tune


def _motion(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Semitones that the upper voices move, and a fine for each pair that moves in fifths or octaves."""
    steps = after - before
    cost: np.ndarray = np.abs(steps[..., 1:]).sum(axis=-1)
    for low, high in itertools.combinations(range(steps.shape[-1]), 2):
        is_perfect = np.isin((after[..., high] - after[..., low]) % 12, (0, 7))
        cost += 6 * (is_perfect & (steps[..., low] == steps[..., high]) & (steps[..., low] != 0))
    return cost
