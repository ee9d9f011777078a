"""Films a flight at a fixed time step. Each frame is settled, so it depends only on its number."""

import hashlib
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from terrain_demo import __version__
from terrain_demo.base.errors import UserError, say
from terrain_demo.base.geometry import Colours
from terrain_demo.base.outputs import check_outputs
from terrain_demo.base.progress import progress_bar
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.path import FlightPath, spread
from terrain_demo.capture import video_folder, video_mp4, video_webp
from terrain_demo.capture.video_frames import Runner, draw_frames
from terrain_demo.hud.font_choice import given_fonts
from terrain_demo.settings import Settings
from terrain_demo.world.world import World

if TYPE_CHECKING:
    from terrain_demo.engine import Engine

DEFAULT_FPS, MAX_FPS = 30, 240
DEFAULT_ANTIALIAS, MAX_ANTIALIAS = 2, 4
MAX_FRAMES = 1_000_000
_MIN_PACED_SECONDS = 5.0
PREVIEW_FPS, PREVIEW_SIDE, PREVIEW_QUALITY = 15, 640, "low"


@dataclass(frozen=True)
class Film:
    """What to film and where to write it. `size` is the width and height in pixels."""

    output: Path
    size: tuple[int, int]
    fps: float = DEFAULT_FPS
    frames: int | None = None  # spread over the path; without it, the path runs at its own speed
    part: tuple[int, int] | None = None  # the first and last frame to render, counting from 0
    antialias: int = DEFAULT_ANTIALIAS  # pixels drawn along each side of one in the film
    soundtrack: Path | None = None
    overwrite: bool = False
    seconds: float | None = None  # the length into which the whole path is fitted, in place of `frames`

    @property
    def kind(self) -> str:
        """The output's suffix in lower case, or an empty string for a folder."""
        return "" if self.output.is_dir() else self.output.suffix.lower()

    def times(self, path: FlightPath) -> list[float]:
        """Return the seconds along the path for every frame of the whole film."""
        if self.frames:
            return spread(path, self.frames)
        if (count := max(round((self.seconds or path.duration) * self.fps), 1)) > MAX_FRAMES:
            mend = "fewer --seconds" if self.seconds else "--seconds or --frames"
            raise UserError(
                f"{path.name} makes {count:,} frames, and the limit is {MAX_FRAMES:,}. Give {mend}."
            )
        if self.seconds:
            return spread(path, count)
        return [number / self.fps for number in range(count)]

    def pace(self, path: FlightPath) -> float:
        """Return the path's seconds to one of the film's. A few frames are stills, and get the path's own."""
        length = self.frames / self.fps if self.frames else self.seconds or path.duration
        return path.duration / length if length >= _MIN_PACED_SECONDS else 1.0


def preview_size(size: tuple[int, int]) -> tuple[int, int]:
    """Return a small size of the same shape, with the even sides that an MP4 wants."""
    shrink = min(PREVIEW_SIDE / max(size), 1)
    width, height = (max(2 * round(side * shrink / 2), 2) for side in size)
    return width, height


def check_film(film: Film) -> None:
    """Refuse a film whose options or output are wrong, before the flight is planned."""
    _check(film, film.frames)
    if film.kind == ".mp4" and not video_mp4.plays_everywhere(film.size):
        say(
            f"{film.output}: many players cannot show an MP4 with an odd width or height. Even ones are safe."
        )


def render_film(
    film: Film,
    engine: "Engine",
    flight: Flight,
    settings: Settings,
    run: Runner = lambda job: job(lambda: None),
) -> str:
    """Draw and write a film, and return a line that says what was written.

    `settings` is the object that the engine reads. `run` runs a job where the engine's context is current.
    """
    times = film.times(flight.path)
    _check(film, len(times))
    _check_drawn_size(film, engine)
    first, last = film.part or (0, len(times) - 1)

    def rendered() -> Generator[Colours, None, None]:
        part, pace = times[first : last + 1], film.pace(flight.path)
        drawn = draw_frames(engine, flight, settings, part, film.size, film.antialias, run, pace)
        with closing(drawn), progress_bar("filming", last - first + 1, "frames") as bar:
            for frame in drawn:
                yield frame
                bar.update()

    with closing(rendered()) as pictures:
        if film.kind == ".mp4":
            video_mp4.write(
                film.output, pictures, film.size, film.fps, film.soundtrack, first, film.overwrite
            )
        elif film.kind == ".webp":
            video_webp.write(film.output, pictures, film.fps, film.overwrite)
        else:
            identity = _identity(film, times, flight.path, settings, engine.world)
            video_folder.write(film.output, pictures, first, identity)
    width, height = film.size
    return f"{film.output}: frames {first}-{last} of {len(times)}, {width}x{height}, {film.fps:g} a second"


def _identity(film: Film, times: list[float], path: FlightPath, settings: Settings, world: World) -> str:
    """Return a hash of all that the film's pixels depend on, which is the same on any machine."""
    shown = settings.listing(picture_only=True)
    shown |= {"DRAPE": Path(settings.drape).name, "COVER": Path(settings.cover).name}
    shown["TRACK"] = Path(settings.track).name
    shown["LAYERS"] = " ".join(world.layer_fingerprints)
    shown["FONT"] = "".join(_content_hash(Path(each)) for each in given_fonts(settings.font))
    keys = path.times.tolist(), path.values.round(2).tolist(), path.loop, *path.sky.identity(settings)
    keys += (path.progress.keys,) if path.progress else ()
    options = (
        __version__,
        world.fingerprint,
        sorted(map(_content_hash, set(world.files))),
        world.history.own,
        path.events,
        keys,
        len(times),
        times[-1],
        film.size,
        film.antialias,
        shown,
        film.pace(path),
        world.download and world.download.files.names,
    )
    return hashlib.sha256(repr(options).encode()).hexdigest()


def _content_hash(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _check(film: Film, frames: int | None) -> None:
    """Check the options and the output. `frames` is the whole film's length, if that is known yet."""
    for option, value, limit in (
        ("--fps", film.fps, MAX_FPS),
        ("--frames", film.frames, MAX_FRAMES),
        ("--antialias", film.antialias, MAX_ANTIALIAS),
    ):
        if value is not None and not 1 <= value <= limit:
            raise UserError(f"{option} cannot be {value:.12g}. It takes 1 to {limit:,}.")
    if film.part:
        first, last = film.part
        if not 0 <= first <= last:
            raise UserError(f"--range {first}-{last} runs backwards. Give the lower number first.")
        if frames and last >= frames:
            raise UserError(f"--range {first}-{last} goes past the film, whose frames are 0-{frames - 1}.")
        frames = last - first + 1

    if film.kind not in ("", ".mp4", ".webp"):
        raise UserError(
            f"{film.output}: a film's name must end in .mp4 or .webp, or be a folder's for PNGs. "
            "A folder with a dot in its name must be made first."
        )
    if film.soundtrack and film.kind != ".mp4":
        raise UserError(f"{film.output}: only an MP4 can hold sound. Give a name that ends in .mp4.")
    if not film.kind:
        video_folder.check(film.output)
        return
    check_outputs([film.output], [film.soundtrack], film.overwrite)
    if film.kind == ".mp4":
        video_mp4.check(film.output, film.size, film.soundtrack)
    else:
        video_webp.check(film.output, film.size, frames or 1)


def _check_drawn_size(film: Film, engine: "Engine") -> None:
    largest = engine.max_size
    if (fits := largest // max(film.size)) < film.antialias:
        either = f"--antialias {fits} or " if fits else ""
        raise UserError(
            f"this OpenGL draws at most {largest} pixels a side, and --antialias {film.antialias} needs "
            f"{max(film.size) * film.antialias}. Give {either}a smaller --size."
        )
