"""The piece "Updraught": five sections that grow from one rising figure, the first bar of `flight`.

A phrase is eight bars of 4/4. A note is its pitch, or r for a rest, and its length in quavers.
"""

from dataclasses import dataclass, replace

TITLE = "Updraught"
BEATS_A_MINUTE = 76


@dataclass(frozen=True)
class Phrase:
    lead: str  # the instrument that has the tune
    chords: str
    tune: str
    octave: int = 0


@dataclass(frozen=True)
class Section:
    """The figures give a bar's sixteen semiquavers: a digit picks a note of the chord, from the lowest."""

    name: str
    harp: str
    marimba: str
    drum: str  # here a digit is a strength
    phrases: tuple[Phrase, ...]


QUESTION = Phrase(
    "flute",
    "Dadd9 | A/C# | Bm7 | Gmaj7 | D/F# | Em7 | Gadd9 | Asus A",
    "A4:2 D5:1 E5:1 F#5:4 | E5:3 F#5:1 E5:2 A4:2 | B4:2 D5:1 E5:1 F#5:2 A5:2 | F#5:6 r:2 |"
    "A5:3 F#5:1 E5:2 D5:2 | E5:3 D5:1 B4:4 | B4:2 D5:1 E5:1 D5:2 B4:2 | A4:6 r:2",
)
ANSWER = Phrase(
    "flute",
    "Dadd9 | A/C# | Bm7 | Gmaj7 | Em7 | D/F# G | Asus A | Dadd9",
    "A4:2 D5:1 E5:1 F#5:4 | E5:3 F#5:1 A5:4 | B5:3 A5:1 F#5:2 D5:2 | B4:2 D5:1 E5:1 F#5:3 r:1 |"
    "G5:3 F#5:1 E5:2 B4:2 | D5:2 A4:2 B4:2 D5:2 | E5:3 D5:1 C#5:2 E5:2 | D5:6 r:2",
)
BRIDGE = Phrase(
    "keys",
    "Gmaj7 | A/G | F#m7 | Bm7 | Em7 | F#m7 | Cadd9 | Asus A",
    "r:2 D5:1 G5:1 B5:4 | A5:3 E5:1 C#5:4 | r:2 C#5:1 E5:1 A5:4 | F#5:3 D5:1 B4:4 |"
    "r:2 B4:1 D5:1 G5:4 | A5:3 F#5:1 E5:2 C#5:2 | D5:2 E5:2 G5:4 | E5:6 r:2",
)
ORNAMENTED = Phrase(
    "flute",
    "Bm7 | F#m7 | Gadd9 | D/F# | Em7 | D/F# G | Asus A | Dadd9",
    "r:1 A4:1 D5:1 E5:1 F#5:3 E5:1 | E5:2 C#5:1 E5:1 A5:4 | B5:2 A5:1 B5:1 A5:2 G5:2 | F#5:3 E5:1 D5:3 r:1 |"
    "E5:1 F#5:1 G5:2 B5:2 G5:2 | A5:2 F#5:1 D5:1 B4:2 D5:2 | E5:2 D5:2 E5:3 C#5:1 | D5:6 r:2",
)
BREATH = Phrase(
    "keys",
    "Gmaj7 | Dadd9/F# | Em7 | Bm7 | Gmaj7 | Dadd9/F# | Em7 | Asus A",
    "r:4 B4:2 D5:2 | A4:8 | r:4 G4:2 B4:2 | F#4:8 | r:4 B4:2 D5:2 | A5:4 F#5:4 | E5:8 | r:8",
)
FANFARE = Phrase(
    "horn",
    "D | Cadd9 | G/B | D | Bm7 | G | Em7 | Asus A",
    "D4:3 D4:1 A4:4 | G4:3 A4:1 G4:2 E4:2 | D4:3 G4:1 B4:4 | A4:6 r:2 |"
    "B4:3 B4:1 D5:4 | D5:3 B4:1 G4:2 B4:2 | B4:3 A4:1 G4:2 E4:2 | A4:6 r:2",
)
BANNERS = Phrase(
    "flute",
    "D | Cadd9 | G/B | Gm/Bb | D/A | G | Asus A | D",
    "A4:2 D5:1 E5:1 F#5:4 | G5:3 E5:1 D5:4 | B4:2 D5:1 E5:1 G5:4 | G5:3 E5:1 D5:3 r:1 |"
    "F#5:3 E5:1 D5:2 A4:2 | B4:2 D5:2 G5:3 F#5:1 | E5:6 C#5:2 | D5:6 r:2",
)
FOOTHILLS = Phrase(
    "horn",
    "Gmaj7 | A/G | Gmaj7 | A/G | Bm7 | F#m7 | Em7 | Asus",
    "D4:2 G4:1 A4:1 B4:4 | C#5:6 A4:2 | B4:4 D5:4 | E5:6 r:2 |"
    "D5:4 B4:2 A4:2 | C#5:4 A4:4 | B4:4 G4:2 E4:2 | A4:6 r:2",
)
SNOW_LINE = Phrase(
    "flute",
    "Gadd9 | A/G | D/F# | Bm7 | Cmaj7 | G/B | Em7 | Asus",
    "D5:2 G5:1 A5:1 B5:4 | A5:6 E5:2 | F#5:4 A5:4 | D5:6 r:2 |"
    "E5:2 G5:1 A5:1 B5:4 | B5:2 A5:2 G5:2 D5:2 | E5:4 G5:2 F#5:2 | E5:6 r:2",
)
SUMMIT = Phrase(
    "flute",
    "Bbadd9 | C/Bb | Dadd9 | Dadd9 | Bbmaj7 | Cadd9 | Dsus | D",
    "F4:2 Bb4:1 C5:1 D5:4 | G4:2 C5:1 D5:1 E5:4 | A4:2 D5:1 E5:1 F#5:10 r:2 |"
    "F5:4 D5:2 F5:2 | G5:4 E5:2 G5:2 | A5:12 r:4",
)
RIVER = Phrase(
    "keys",
    "Bm7 | Gmaj7 | Dadd9 | A | Bm7 | Gmaj7 | Em7 | F#m7",
    "F#4:2 B4:1 C#5:1 D5:4 | D5:3 E5:3 B4:2 | A4:3 D5:3 F#5:2 | E5:6 r:2 |"
    "F#4:2 B4:1 C#5:1 D5:4 | F#5:3 E5:3 D5:2 | B4:3 D5:3 E5:2 | C#5:6 r:2",
)
WALLS = Phrase(
    "flute",
    "Em7 | Bm7 | Gmaj7 | D/F# | Em7 | Gmaj7 | F#sus | F#",
    "G5:3 E5:3 G5:2 | F#5:3 D5:3 B4:2 | B4:3 D5:3 B5:2 | A5:6 r:2 |"
    "G5:3 E5:3 B4:2 | D5:3 E5:3 B4:2 | C#5:3 B4:3 C#5:2 | A#4:6 r:2",
)
NARROWS = Phrase(
    "horn",
    "Bm7 | E/B | Gadd9 | A | Bm7 | E/G# | G A | Bm7",
    "F#4:2 B4:1 C#5:1 D5:4 | B4:3 G#4:3 E4:2 | D4:3 G4:3 B4:2 | A4:6 r:2 |"
    "F#4:2 B4:1 C#5:1 D5:4 | E5:3 B4:3 G#4:2 | B4:4 A4:2 C#5:2 | B4:6 r:2",
)
_LANE = "B4:1 D5:1 G5:2 D5:1 E5:1 D5:2 | A4:1 D5:1 F#5:2 E5:1 D5:1 A4:2 | G4:1 B4:1 E5:2 D5:1 E5:1 G5:2 |"
GOING_OUT = Phrase(
    "flute",
    "G | D/F# | Em7 | Cadd9 | G/B | Am7 | Cadd9 | Dsus D",
    _LANE + "E5:6 r:2 | D5:1 E5:1 G5:2 D5:2 B4:2 | C5:1 D5:1 E5:2 C5:2 A4:2 |"
    "G4:2 C5:1 D5:1 E5:2 G5:2 | D5:6 r:2",
)
COMING_HOME = Phrase(
    "flute",
    "G | D/F# | Em7 | Cadd9 | Am7 | G/B C | Dsus D | Gadd9",
    _LANE + "A5:2 G5:2 E5:3 r:1 | E5:1 G5:1 A5:2 G5:2 E5:2 | D5:2 B4:2 C5:2 E5:2 | D5:3 B4:1 A4:4 | G4:6 r:2",
)
ORCHARD = Phrase(
    "keys",
    "Cadd9 | G/B | Am7 | Em7 | Cadd9 | G/B | A/C# | Dsus D",
    "G4:2 C5:1 D5:1 E5:4 | D5:3 E5:1 D5:2 G4:2 | A4:2 C5:1 D5:1 E5:2 G5:2 | E5:6 r:2 |"
    "G5:3 E5:1 D5:2 C5:2 | D5:3 B4:1 G4:4 | A4:2 C#5:1 D5:1 E5:4 | D5:6 r:2",
)

SECTIONS = (
    Section(
        "flight",
        harp="0.1.2.3.4.3.2.3.",
        marimba="0..2..1.0..2.1..",
        drum="8.........5.....",
        phrases=(
            QUESTION,
            ANSWER,
            BRIDGE,
            ORNAMENTED,
            BREATH,
            replace(QUESTION, lead="horn", octave=-1),
            replace(ANSWER, lead="keys"),
            replace(BRIDGE, lead="flute"),
        ),
    ),
    Section(
        "castle",
        harp="0123..4.2.3.4.2.",
        marimba="0...2..20...2.1.",
        drum="8......36.......",
        phrases=(
            FANFARE,
            BANNERS,
            replace(FANFARE, lead="keys", octave=1),
            replace(BANNERS, lead="horn", octave=-1),
        ),
    ),
    Section(
        "mountains",
        harp="0.1.2345..4.3.2.",
        marimba="0...2...1...2.3.",
        drum="8...............",
        phrases=(FOOTHILLS, SNOW_LINE, SUMMIT, replace(FOOTHILLS, lead="keys", octave=1)),
    ),
    Section(
        "canyon",
        harp="0.24.13.0.24.53.",
        marimba="0..1..2.0..1..3.",
        drum="8.....5.....6...",
        phrases=(RIVER, WALLS, NARROWS, replace(WALLS, lead="keys")),
    ),
    Section(
        "farm",
        harp="0.2.3.2.1.3.4.3.",
        marimba="0.2...2.1.3...2.",
        drum="7.......5.......",
        phrases=(GOING_OUT, COMING_HOME, ORCHARD, replace(COMING_HOME, lead="keys")),
    ),
)
