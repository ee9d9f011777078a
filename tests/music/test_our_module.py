"""The shipped module is what its generator makes, in tune, and clean."""

from contextlib import closing

import numpy as np
import pytest

from art.music.instruments import instruments
from art.music.it_file import NOTE_OFF, Cell, Pattern, it_file
from art.music.score import SECTIONS
from terrain_demo.music.module import RATE, Module
from terrain_demo.music.module_file import BUILT_IN_MODULE
from terrain_demo.music.mood import Mood
from tests.support.modules import during, largest_step, rms
from tests.support.program import run

PITCHED = [one for one in instruments(np.random.default_rng(0)) if one.name not in ("drum", "shaker")]


def test_the_generator_makes_the_shipped_file(tmp_path):
    assert run(tmp_path, "music/updraught", "--out", tmp_path, module="art").returncode == 0
    made, shipped = (
        np.fromfile(file, np.uint8) for file in (tmp_path / "music/updraught.it", BUILT_IN_MODULE)
    )
    assert len(made) == len(shipped) < 1e6
    assert np.count_nonzero(made != shipped) < 20  # another processor may round a sample the other way


@pytest.mark.parametrize("instrument", PITCHED, ids=lambda instrument: instrument.name)
def test_an_instrument_is_in_tune_and_has_no_click(tmp_path, instrument):
    """Held for longer than its loop, and then let go."""
    cells = {(0, 0): Cell(69, 1, 64), (16, 0): Cell(NOTE_OFF)}
    (tmp_path / "a.it").write_bytes(it_file("", 76, ["bass"], [instrument], [Pattern("", 64, cells)]))
    with closing(Module(tmp_path / "a.it")) as module:
        sound = module.read(5 * RATE)
    power, hertz = np.abs(np.fft.rfft(sound[:, 0])) ** 2, np.fft.rfftfreq(len(sound), 1 / RATE)
    near = np.abs(hertz - 440) < 40
    assert abs(1200 * np.log2(np.average(hertz[near], weights=power[near]) / 440)) < 2
    assert largest_step(sound) < 0.005 * np.abs(sound).max()  # the mixer's own rounding reaches 0.0035
    assert not sound[-100:].any()


def test_each_section_is_its_own_music_wide_and_soft(render):
    sounds = [render(BUILT_IN_MODULE, Mood(120, 100, section.name), 4) for section in SECTIONS]
    for sound in sounds:
        power = np.abs(np.fft.rfft(sound[:, 0])) ** 2
        assert power[5000 * 4 :].sum() < 0.001 * power.sum()
        assert 0.2 < np.corrcoef(sound.T)[0, 1] < 0.9
        assert 0.06 < rms(sound) < 0.16
    assert np.abs(np.corrcoef([sound[:, 0] for sound in sounds]) - np.eye(len(sounds))).max() < 0.7


def test_each_section_repeats_itself():
    with closing(Module(BUILT_IN_MODULE)) as module:
        module.set_tempo_factor(4)
        for section in SECTIONS:
            first = module.order_of(section.name)
            module.jump(first + len(section.phrases) - 1)
            assert rms(during(module.read(7 * RATE), 6.5, 7)) > 0.03
            assert module.order == first
