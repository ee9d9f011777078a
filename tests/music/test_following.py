"""What the flight does to the music, measured on decoded sound."""

import numpy as np
import pytest

from terrain_demo.base.errors import UserError
from terrain_demo.music.module import RATE
from terrain_demo.music.module_file import BUILT_IN_MODULE
from terrain_demo.music.mood import Cue, Mood, section_at
from terrain_demo.music.soundtrack import render_soundtrack
from tests.support.modules import (
    C4,
    C5,
    E5,
    G4,
    PITCH,
    ROW,
    drone,
    during,
    largest_step,
    levels,
    read_wav,
    rms,
    write_s3m,
)

HOVERING_HIGH, FAST_HIGH, HOVERING_LOW, FAST_LOW = Mood(0, 900), Mood(250, 900), Mood(0, 5), Mood(250, 5)


def switch(before, seconds, after):
    return lambda time: before if time < seconds else after


def test_no_mood_is_silent_or_clipped(any_module, render):
    quiet, loud = (render(any_module, mood, 3) for mood in (HOVERING_HIGH, FAST_LOW))
    assert rms(loud) > rms(quiet) > max(0.01, 0.3 * rms(loud))
    assert np.abs(loud).max() < 0.96


@pytest.mark.parametrize("after", [FAST_HIGH, HOVERING_LOW], ids=["faster", "lower"])
def test_a_change_is_heard_within_half_a_second(any_module, render, after):
    steady, changed = (
        render(any_module, switch(HOVERING_HIGH, 1.5, mood), 2) for mood in (HOVERING_HIGH, after)
    )
    assert np.array_equal(during(steady, 0, 1.5), during(changed, 0, 1.5))
    # Sizes of the spectrum, which a mere slip in time leaves alone. Buffers take the rest of the time.
    one, other = (np.abs(np.fft.rfft(during(sound, 1.6, 1.8), axis=0)) for sound in (steady, changed))
    assert np.linalg.norm(one - other) > 0.1 * np.linalg.norm(one)


def test_speed_and_nearness_bring_out_different_channels_and_lose_none(two_tones, render):
    def balance(mood):
        sound = render(two_tones, mood, 0.5)
        return np.array([levels(sound, PITCH[note])[-1] for note in (C4, E5)])

    full = balance(FAST_LOW)
    assert balance(FAST_HIGH) / full == pytest.approx([0.9, 0.5], abs=0.03)
    assert balance(HOVERING_LOW) / full == pytest.approx([0.5, 0.9], abs=0.03)
    assert balance(HOVERING_HIGH) / full == pytest.approx([0.4, 0.4], abs=0.03)


@pytest.mark.parametrize(("mood", "tempo"), [(HOVERING_LOW, 0.9), (FAST_LOW, 1.1)])
def test_the_tempo_leans_and_the_pitch_stays(tmp_path, render, mood, tempo):
    file = write_s3m(tmp_path / "a.s3m", {(0, 0): (C4, "", 0), (16, 0): (E5, "", 0)})
    heard = levels(render(file, mood, 3), PITCH[E5], 0.02)
    assert np.argmax(heard > heard[-1] / 2) * 0.02 == pytest.approx(16 * ROW / tempo, abs=0.03)
    assert heard[-1] > 0.03


def test_a_module_keeps_its_own_channel_volumes(tmp_path, render):
    cells = {
        (0, 0): (C4, "", 0),
        (4, 0): (None, "M", 16),
        (8, 0): (None, "N", 0x40),
        (9, 0): (None, "N", 0x40),
    }
    heard = levels(render(write_s3m(tmp_path / "a.s3m", cells), HOVERING_HIGH, 2), PITCH[C4], 0.1)
    assert heard[[8, 18]] / heard[3] == pytest.approx([16 / 64, (16 + 2 * 5 * 4) / 64], abs=0.04)


def test_a_module_that_would_clip_is_turned_down(tmp_path, render):
    sound = render(write_s3m(tmp_path / "a.s3m", drone(*[C4] * 8), loudness=127), FAST_LOW, 1)
    assert 0.9 < np.abs(sound).max() < 0.96
    assert rms(during(sound, 0.5, 1)) == pytest.approx(0.95 / np.sqrt(2), rel=0.03)  # still a sine


def test_a_song_repeats_without_a_gap(tmp_path, render):
    file = write_s3m(tmp_path / "a.s3m", {(0, 0): (C4, "", 0), (3, 0): (None, "C", 0)})
    heard = levels(render(file, HOVERING_HIGH, 3), PITCH[C4], 0.1)[2:]
    assert 0.6 * np.median(heard) < heard.min() <= heard.max() < 1.2 * np.median(heard)


@pytest.mark.parametrize("asked", [0.1, 0.5, 1.0])
def test_a_section_comes_in_on_the_next_half_bar_and_leaves_again(tmp_path, render, asked):
    file = write_s3m(tmp_path / "a.s3m", drone(C4) | {(8, 0): (C4, "", 0)}, drone(G4), drone(C5))
    sound = render(file, lambda time: Mood(250, 5, 2 if asked <= time < 3.5 else None), 6.5)
    heard, half_bar = levels(sound, PITCH[C5], 0.01), 8 * ROW / 1.1
    came = np.argmax(heard > heard.max() / 2) * 0.01
    assert came == pytest.approx(np.ceil(asked / half_bar) * half_bar, abs=0.02)
    home = levels(sound, PITCH[C4], 0.1)
    assert home[round(came * 10) + 2] > 0.5 * home[1]  # it rings on
    assert home[34] < 0.01 * home[1] and home[-1] > 0.9 * home[1] and heard[-5] < 0.05 * heard.max()


def test_a_slow_module_does_not_keep_a_section_waiting(tmp_path, render):
    file = write_s3m(tmp_path / "a.s3m", {(0, 0): (C4, "A", 48)}, drone(C5))
    assert levels(render(file, switch(FAST_LOW, 0.1, Mood(250, 5, 1)), 4), PITCH[C5])[-1] > 0.03


@pytest.mark.parametrize("section", ["castle", "", 1, 99, -1])
def test_a_section_that_a_module_lacks_changes_nothing(two_tones, render, section):
    assert np.array_equal(render(two_tones, Mood(0, 5, section), 1), render(two_tones, HOVERING_LOW, 1))


def test_wild_flying_makes_no_click(render):
    rng = np.random.default_rng(1)
    places = [None, "castle", "mountains", "canyon", "farm"]
    moods = [Mood(rng.choice([0, 1e9]), rng.choice([-5, 1e9]), places[turn // 3 % 5]) for turn in range(40)]
    moods[7] = Mood(np.nan, np.nan)
    sound = render(BUILT_IN_MODULE, lambda time: moods[int(time * 2)], 16)
    assert largest_step(sound) < 0.002 < largest_step(np.delete(sound, range(RATE, RATE + 50), 0))
    assert min(rms(during(sound, time, time + 0.25)) for time in np.arange(0.25, 15, 0.25)) > 0.02


def test_the_smallest_cue_wins():
    cues = [Cue((0, 0), 1000, "valley"), Cue((100, 0), 50, 0), Cue((0, 0), 500, "woods")]
    places = [(100, 50), (0, -499), (600, 800), (800, 800)]
    assert [section_at(cues, *place) for place in places] == [0, "woods", "valley", None]


def test_a_soundtrack_is_exact_repeatable_and_fades_out(tmp_path):
    def track(name, volume=1.0, start=0.0):
        moods = switch(HOVERING_HIGH, start + 0.975, Mood(250, 5, "farm"))
        render_soundtrack(BUILT_IN_MODULE, moods, 101 / 30, tmp_path / name, volume, start)
        return read_wav(tmp_path / name)

    sound = track("a.wav")
    assert len(sound) == 101 * RATE // 30
    assert np.array_equal(sound, track("b.wav", start=40.0))
    assert rms(track("c.wav", volume=0.25)) == pytest.approx(rms(sound) / 4, rel=0.02)
    assert not track("d.wav", volume=0).any()
    assert np.abs(sound[-100:]).max() < 0.002


def test_a_soundtrack_that_fails_leaves_the_old_file(tmp_path):
    (old := tmp_path / "a.wav").write_bytes(b"old")

    def moods(time):
        if time > 0.5:
            raise KeyboardInterrupt
        return FAST_LOW

    with pytest.raises(KeyboardInterrupt):
        render_soundtrack(BUILT_IN_MODULE, moods, 2, old, 1)
    with pytest.raises(UserError, match="6 hours"):
        render_soundtrack(BUILT_IN_MODULE, moods, 1e6, old, 1)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
