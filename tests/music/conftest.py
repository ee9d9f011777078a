import pytest

from terrain_demo.music.module_file import BUILT_IN_MODULE
from terrain_demo.music.soundtrack import render_soundtrack
from tests.support.modules import C4, E5, drone, read_wav, write_s3m


@pytest.fixture
def render(tmp_path):
    """Decodes so many seconds of a module, without the fade at the end. `moods` may be one Mood."""

    def make(file, moods, seconds, volume=1.0):
        follow = moods if callable(moods) else lambda _: moods
        render_soundtrack(file, follow, seconds + 1.7, tmp_path / "out.wav", volume)
        return read_wav(tmp_path / "out.wav")[: round(seconds * 48000)]

    return make


@pytest.fixture
def two_tones(tmp_path):
    return write_s3m(tmp_path / "two tönes.s3m", drone(C4, E5))


@pytest.fixture(params=["ours", "s3m", "CV_BOSS.MOD", "bit_loader.xm", "libxmp_test.it"])
def any_module(request, two_tones):
    own = {"ours": BUILT_IN_MODULE, "s3m": two_tones}
    return own.get(request.param) or request.getfixturevalue("samples") / "music" / request.param
