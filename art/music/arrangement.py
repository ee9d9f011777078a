"""Who plays what: a section's tune and chords, spread over the parts and then over their channels."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from art.music.harmony import BAR, PHRASE, Chord, Tone, Voicing, lead_voices, read_chords, read_tune, rubs
from art.music.it_file import NOTE_OFF, Cell
from art.music.score import Section

# Each part, and its channels. A tag makes it a layer that the flight fades. A note follows its channel's
# fader only until the next one takes the channel, so layers have enough for their notes to ring out.
PARTS = {
    "tune": 1,
    "tune echo": 2,
    "pad": 4,
    "bass": 1,
    "harp [speed]": 6,
    "harp echo [speed]": 4,
    "marimba [ground]": 3,
    "drum [ground]": 1,
    "shaker [ground]": 1,
    "choir [sky]": 4,
    "bell [sky]": 3,
    "bell echo [sky]": 3,
}
CHANNELS = [part for part, count in PARTS.items() for _ in range(count)]
_SHAKER = "3.6.3.6.3.6.3.64"
_SWELL = (0.86, 0.9, 0.96, 0.92, 0.96, 1.0, 0.95, 0.86)  # each phrase breathes in and out, bar by bar


@dataclass(frozen=True)
class Note:
    part: str
    instrument: str
    row: int
    rows: int
    pitch: int
    strength: float  # 0 to 1
    pan: float  # -1 to 1


def arrange(section: Section) -> list[Note]:
    tunes = [read_tune(phrase, PHRASE * number) for number, phrase in enumerate(section.phrases)]
    tune = [tone for tones in tunes for tone in tones]
    chords = [chord for n, phrase in enumerate(section.phrases) for chord in read_chords(phrase, PHRASE * n)]
    voiced = list(zip(chords, lead_voices(chords, tune), strict=True))

    lead = [
        Note("tune", phrase.lead, tone.row, tone.rows, tone.pitch, 0.84 + 0.02 * min(tone.rows, 8), 0.0)
        for phrase, tones in zip(section.phrases, tunes, strict=True)
        for tone in tones
    ]
    harp = list(_figure("harp [speed]", section.harp, voiced, tune, side=-0.3))
    bells = list(_bells(voiced, tune))
    notes = [
        *lead,
        *_echo(lead, "tune echo", 3, 0.2, -0.7),
        *_echo(lead, "tune echo", 6, 0.09, 0.7),
        *_held("bass", [Tone(chord.row, chord.rows, chord.bass) for chord in chords], 0.0),
        *harp,
        *_echo(harp, "harp echo [speed]", 3, 0.3, 0.75),
        *_figure("marimba [ground]", section.marimba, voiced, tune, side=0.3),
        *_beat("drum [ground]", section.drum, len(tunes), 0.0),
        *_beat("shaker [ground]", _SHAKER, len(tunes), -0.25),
        *bells,
        *_echo(bells, "bell echo [sky]", 3, 0.35, -0.7),
    ]
    for voice, pan in enumerate((-0.2, 0.45, -0.45, 0.2)):
        line = [Tone(chord.row, chord.rows, voicing[voice]) for chord, voicing in voiced]
        notes += _held("pad", line, pan)
        if voice >= 2:
            above = [replace(tone, pitch=tone.pitch + 12) for tone in line]
            clear = [tone for tone in above if rubs(tone.pitch, tone.row, tone.rows, tune) <= 2]
            notes += _held("choir [sky]", clear, 0.6 if voice == 2 else -0.6)
    return [
        replace(note, strength=note.strength * _SWELL[note.row % PHRASE // BAR])
        for note in notes
        if note.row < PHRASE * len(tunes)
    ]


def write_cells(notes: list[Note], rows: int, instruments: list[str]) -> dict[tuple[int, int], Cell]:
    """The notes by row and channel. Each takes the channel of its part that has been free the longest."""
    cells: dict[tuple[int, int], Cell] = {}
    free_from = [0] * len(CHANNELS)
    ending: dict[int, tuple[int, int]] = {}
    for note in sorted(notes, key=lambda note: note.row):
        channel = min((n for n, part in enumerate(CHANNELS) if part == note.part), key=free_from.__getitem__)
        if free_from[channel] > note.row:  # the new note releases the old one, whose own end would hit it
            cells.pop(ending[channel], None)
        free_from[channel] = note.row + note.rows
        ending[channel] = min(free_from[channel], rows - 1), channel
        cells[ending[channel]] = Cell(NOTE_OFF)
        volume, pan = round(64 * note.strength), round(127.5 * (1 + note.pan))
        cells[note.row, channel] = Cell(note.pitch, instruments.index(note.instrument) + 1, volume, "X", pan)
    return cells


def _echo(notes: list[Note], part: str, delay: int, strength: float, pan: float) -> list[Note]:
    return [
        replace(
            note,
            part=part,
            row=note.row + delay,
            rows=min(note.rows, 6),
            strength=note.strength * strength,
            pan=pan,
        )
        for note in notes
    ]


def _held(part: str, line: list[Tone], pan: float) -> list[Note]:
    """A voice that ties its common tones, but never into a new phrase: the music may come in there."""
    notes: list[Note] = []
    for tone in line:
        last = notes[-1] if notes else None
        if last and (last.pitch, last.row + last.rows) == (tone.pitch, tone.row) and tone.row % PHRASE:
            notes[-1] = replace(last, rows=last.rows + tone.rows)
        else:
            notes.append(Note(part, part.split()[0], tone.row, tone.rows, tone.pitch, 1.0, pan))
    return notes


def _figure(
    part: str, figure: str, voiced: list[tuple[Chord, Voicing]], tune: list[Tone], side: float
) -> Iterator[Note]:
    for chord, voicing in voiced:
        pitches = sorted({*voicing, *(pitch + 12 for pitch in voicing)})
        for row in range(chord.row, chord.row + chord.rows):
            if (mark := figure[row % BAR]) == ".":
                continue
            # It steps aside for the tune, and is damped when the chord changes.
            pitch = next(
                (pitch for pitch in pitches[int(mark) :: -1] if not rubs(pitch, row, 4, tune)), pitches[0]
            )
            rows = min(8, chord.row + chord.rows - row + 1)
            strength = 1.0 if row % 8 == 0 else 0.8 if row % 2 == 0 else 0.66
            yield Note(part, part.split()[0], row, rows, pitch, strength, side + 0.12 * (int(mark) - 2))


def _beat(part: str, figure: str, phrases: int, pan: float) -> Iterator[Note]:
    for row in range(phrases * PHRASE):
        if (mark := figure[row % BAR]) != ".":
            yield Note(part, part.split()[0], row, 4, 60, int(mark) / 8, pan)


def _bells(voiced: list[tuple[Chord, Voicing]], tune: list[Tone]) -> Iterator[Note]:
    """Glints above the tune, off the beat, falling through the chord."""
    for chord, _ in voiced:
        high = [pitch for pitch in range(91, 78, -1) if pitch % 12 in chord.classes]
        for count, row in enumerate(range(chord.row + 2, chord.row + chord.rows - 2, 4)):
            pitch = high[(count + chord.row // BAR % 2) % len(high)]
            if not rubs(pitch, row, 4, tune):
                rows = chord.row + chord.rows - row
                yield Note("bell [sky]", "bell", row, rows, pitch, 1 - 0.18 * count, 0.35 - 0.35 * count)
