"""The score, the arrangement and the instruments, put together as one module."""

import numpy as np

from art.music.arrangement import CHANNELS, arrange, write_cells
from art.music.harmony import PHRASE
from art.music.instruments import instruments
from art.music.it_file import Cell, Pattern, it_file
from art.music.score import BEATS_A_MINUTE, SECTIONS, TITLE


def module(rng: np.random.Generator) -> bytes:
    band = instruments(rng)
    patterns: list[Pattern] = []
    for section in SECTIONS:
        rows = PHRASE * len(section.phrases)
        cells = write_cells(arrange(section), rows, [instrument.name for instrument in band])
        cells[rows - 1, len(CHANNELS)] = Cell(effect="B", amount=len(patterns))  # back to its own start
        for start in range(0, rows, PHRASE):
            own = {(row - start, n): cell for (row, n), cell in cells.items() if 0 <= row - start < PHRASE}
            patterns.append(Pattern("" if start else section.name, PHRASE, own))
    return it_file(TITLE, BEATS_A_MINUTE, [*CHANNELS, "repeats"], band, patterns)
