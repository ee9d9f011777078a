"""Renders the music for a film, following its flight."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from terrain_demo.base.errors import UserError
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.moods import module_file, mood_on_path
from terrain_demo.capture.video import Film
from terrain_demo.music.mood import Mood
from terrain_demo.music.soundtrack import render_soundtrack
from terrain_demo.settings import Settings
from terrain_demo.world.world import World


@contextmanager
def with_music(film: Film, flight: Flight, world: World, settings: Settings) -> Iterator[Film]:
    """Yield the film with a soundtrack, which is a temporary WAV file of MUSIC."""
    module, times = module_file(settings), film.times(flight.path)
    if module is None or film.kind != ".mp4":
        raise UserError('--music needs an output that ends in .mp4, and a MUSIC that is not "none".')

    def mood_at(seconds: float) -> Mood:
        return mood_on_path(flight, world, times[min(int(seconds * film.fps), len(times) - 1)])

    with TemporaryDirectory(prefix="terrain-demo-") as folder:
        sound = Path(folder) / "music.wav"
        render_soundtrack(module, mood_at, len(times) / film.fps, sound, settings.music_volume)
        yield replace(film, soundtrack=sound)
