"""The player process of `Sound`. It reads moods from stdin, and if it cannot play says why on stdout."""

import json
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import pyglet

from terrain_demo.base.errors import UserError
from terrain_demo.music.conductor import Conductor
from terrain_demo.music.module import RATE
from terrain_demo.music.mood import Mood

_BUFFER_SECONDS = 0.22  # pyglet's own 0.9 would make every change late
_HOW_TO_GET_A_DEVICE = "Connect a speaker or headphones" + (
    ", and install OpenAL: sudo apt-get install libopenal1." if sys.platform == "linux" else "."
)


class Requests:
    """The latest mood and volume that the main process has sent."""

    def __init__(self) -> None:
        self.latest, self.have_begun = (Mood(0, 0), 0.0), threading.Event()

    def read(self) -> None:
        """Read lines of JSON from stdin, and end the process when it closes."""
        try:
            for line in sys.stdin:
                with suppress(ValueError):  # on Windows, a full pipe can take half a line
                    speed, clearance, section, volume = json.loads(line)
                    self.latest = Mood(speed, clearance, section), volume
                    self.have_begun.set()
        finally:
            os._exit(0)  # a plain exit could wait for a stuck audio driver


def play(file: Path, requests: Requests) -> None:
    """Play a module for ever, starting at the first request."""
    requests.have_begun.wait()
    conductor = Conductor(file, requests.latest[0])

    # Importing these opens the device.
    from pyglet.media.codecs.base import AudioData, AudioFormat, StreamingSource
    from pyglet.media.drivers.base import AbstractAudioPlayer
    from pyglet.media.drivers.silent.adaptation import SilentDriver

    if isinstance(pyglet.media.get_audio_driver(), SilentDriver):  # type: ignore[no-untyped-call]
        raise UserError(f"no music, because no sound device could be opened. {_HOW_TO_GET_A_DEVICE}")

    class Music(StreamingSource):
        """An endless stream of 16-bit stereo samples from the conductor."""

        audio_format = AudioFormat(channels=2, sample_size=16, sample_rate=RATE)  # type: ignore[assignment]

        def is_precise(self) -> bool:
            return True  # otherwise pyglet reads further ahead

        def get_audio_data(self, num_bytes: int, compensation_time: float = 0.0) -> AudioData:
            data = conductor.play(num_bytes // 4, *requests.latest).tobytes()
            return AudioData(data, len(data))

    AbstractAudioPlayer.audio_buffer_length = _BUFFER_SECONDS
    # pyglet drops and repeats samples to keep to its clock, for the sake of videos. That clicks.
    AbstractAudioPlayer.audio_desync_time_minor = AbstractAudioPlayer.audio_desync_time_critical = 1e9
    player = pyglet.media.Player()
    player.queue(Music())
    player.play()
    while True:
        time.sleep(0.2)
        pyglet.clock.tick()  # on Windows, this is how a change of device is noticed


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process handles Ctrl+C
    requests = Requests()
    threading.Thread(target=requests.read, daemon=True).start()
    try:
        play(Path(sys.argv[1]), requests)
    except UserError as error:
        os.write(sys.stdout.fileno(), str(error).encode(errors="replace"))
        os._exit(2)


if __name__ == "__main__":
    main()
