"""The music of a flight as a WAV file, to lay under a film."""

import wave
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from terrain_demo.base.atomic_write import atomic_write
from terrain_demo.base.errors import UserError
from terrain_demo.music.conductor import Conductor
from terrain_demo.music.module import RATE
from terrain_demo.music.mood import Mood

_MOODS_A_SECOND = 20
_FADE_OUT_SECONDS = 1.5
_MAX_HOURS = 6  # a WAV file holds 4 GB


def render_soundtrack(
    file: Path,
    moods: Callable[[float], Mood],
    seconds: float,
    wav_file: Path,
    volume: float,
    start: float = 0.0,
) -> None:
    """Write `seconds` of the module in `file` to `wav_file`, fading out at the end.

    `moods` returns the mood at a time in the flight. The soundtrack begins at the time `start`.
    """
    if seconds > _MAX_HOURS * 3600:
        raise UserError(f"a soundtrack can last {_MAX_HOURS} hours at most. Make a shorter film.")
    frames, stride = round(seconds * RATE), RATE // _MOODS_A_SECOND
    fade_frames = min(_FADE_OUT_SECONDS * RATE, frames / 4)
    with (
        closing(Conductor(file, moods(start))) as conductor,
        atomic_write(wav_file) as stream,
        wave.open(stream, "wb") as wav,
    ):
        wav.setparams((2, 2, RATE, frames, "NONE", ""))
        for done in range(0, frames, stride):
            fade = min(1.0, (frames - done - 2 * stride) / fade_frames) if frames > 8 * stride else 1.0
            sound = conductor.play(min(stride, frames - done), moods(start + done / RATE), volume * fade)
            wav.writeframesraw(sound.tobytes())
