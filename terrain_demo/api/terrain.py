"""The public class. It checks each call's arguments, and leaves the work to `studio.py`."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any, Self, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from terrain_demo.api import values
from terrain_demo.api.aiming import Aim
from terrain_demo.api.given_files import check_changed_files
from terrain_demo.api.keywords import file_name, land_source, naming_keywords, parsed, with_keywords
from terrain_demo.api.studio import Studio
from terrain_demo.api.worlds import Worlds
from terrain_demo.base.errors import UserError
from terrain_demo.capture.mesh_export import MeshOptions
from terrain_demo.capture.video import (
    DEFAULT_ANTIALIAS,
    DEFAULT_FPS,
    PREVIEW_FPS,
    Film,
    preview_size,
)
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.interpreter import Console
from terrain_demo.settings import Settings
from terrain_demo.world.info import describe_briefly, facts_of
from terrain_demo.world.location import ground_heights, locate
from terrain_demo.world.places import choose_land, parse_radius, settings_key
from terrain_demo.world.world import LandSource

FileName: TypeAlias = str | os.PathLike[str]
Camera: TypeAlias = Sequence[float | str] | NDArray[Any]


class Terrain:
    """A land to draw, film, edit, export or fly over.

    Space is in metres: x east, y north and z up, with a map's south-west sample at 0, 0. Any method may raise
    UserError, after which the Terrain is as it was. Calls from several threads take turns.

    `**settings` are those of terrain.cfg in lower case, and `size=(width, height)` in pixels. Those given to
    the constructor or to `set` stay, and those given to any other method last for that call.
    """

    def __init__(
        self,
        land: ArrayLike | FileName | Iterable[FileName] | None = None,
        *,
        place: str | Sequence[float] | None = None,
        radius: float | None = None,
        config: FileName | None = None,
        **settings: object,
    ) -> None:
        """Open a land: a 2D array of heights in metres with its first row north, files, or else our own.

        An array is copied, and its NaNs and masked samples are holes. `config` is a cfg file to read first.
        `place`, a name or (latitude, longitude), is downloaded instead, out to `radius` kilometres. So is the
        land round a track that is given with no other.
        """
        source, console = land_source(land), new_console(Settings(draw_stats=False))
        config_file = None if config is None else file_name("config", config)
        if config_file:
            console.run_cfg(config_file)
        text = None if place is None else parsed("place", place, str)
        kilometres = None if radius is None else parsed("radius", radius, parse_radius)
        console.lands.start(settings_key(text) if text else _files_of(source))
        self._prepare(Studio(worlds := Worlds(source), console, [config_file]), is_for_python=True)
        with self._call():
            chosen = with_keywords(console.settings, settings)
            if isinstance(source, list):
                worlds.source = choose_land(source, text, kilometres, chosen)
            elif text is not None or kilometres:
                raise UserError("`place` and `radius` are for a download, and this land is an array.")
            check_changed_files(console.settings, chosen, worlds.source)
            console.settings.take_all(chosen)
            self._studio.start()

    @classmethod
    def for_command(
        cls, land: LandSource, console: Console, inputs: list[Path | None], drains_sea: bool = False
    ) -> Self:
        """Open a land for the command line, whose options have filled a console that has not started.

        No output may replace one of `inputs`. With `drains_sea`, the Terrain is for export only.
        """
        terrain = cls.__new__(cls)
        terrain._prepare(Studio(Worlds(land, drains_sea), console, inputs), is_for_python=False)
        terrain._studio.start()
        return terrain

    def render(
        self,
        camera: Camera | None = None,
        *,
        at: float | None = None,
        look_at: Camera | None = None,
        fit: bool = False,
        heading: float | None = None,
        distance: float | None = None,
        **settings: object,
    ) -> Image.Image:
        """Return a view with all its detail, as an RGB image.

        `camera` is (x, y, z, heading, pitch), and perhaps roll, with angles in degrees. On a georeferenced
        map x and y may be a latitude and longitude. With no camera, the view is `at` seconds along the path.
        Or `look_at` is a point (x, y) to find a good view of, perhaps with the `heading` to face and the
        `distance` in metres. Or `fit` shows the whole map.
        """
        with self._call():
            aim = Aim(camera, at, look_at, bool(fit), heading, distance)
            return Image.fromarray(self._studio.draw(aim, settings).picture)

    def depth(
        self,
        camera: Camera | None = None,
        *,
        at: float | None = None,
        look_at: Camera | None = None,
        fit: bool = False,
        heading: float | None = None,
        distance: float | None = None,
        **settings: object,
    ) -> NDArray[np.float32]:
        """Return metres along the view axis for `render`'s view, shape (rows, columns), with inf for sky."""
        with self._call():
            aim = Aim(camera, at, look_at, bool(fit), heading, distance)
            return np.asarray(self._studio.draw(aim, settings, with_depth=True).depth, np.float32)

    def shot(
        self,
        file: FileName,
        camera: Camera | None = None,
        *,
        at: float | None = None,
        look_at: Camera | None = None,
        fit: bool = False,
        heading: float | None = None,
        distance: float | None = None,
        depth: FileName | None = None,
        overwrite: bool = False,
        **settings: object,
    ) -> None:
        """Save `render`'s view as the `shot` command does, and its depth if `depth` names a .npy file."""
        with self._call():
            picture_file = self._output("file", file)
            depth_file = None if depth is None else self._output("depth", depth)
            aim = Aim(camera, at, look_at, bool(fit), heading, distance)
            self._studio.shoot(aim, settings, picture_file, depth_file, overwrite)

    def video(
        self,
        file: FileName,
        *,
        fps: float | None = None,
        frames: int | None = None,
        seconds: float | None = None,
        range: tuple[int, int] | None = None,
        antialias: int | None = None,
        preview: bool = False,
        with_music: bool = False,
        overwrite: bool = False,
        **settings: object,
    ) -> str:
        """Film the path as an .mp4, a .webp or a folder of PNGs. Return a line that says what was written.

        The keywords are the `video` command's options. `range` is the first and the last frame, from 0.
        """
        with self._call():
            chosen = self._studio.settings_with(settings)
            usual_fps, usual_antialias = (PREVIEW_FPS, 1) if preview else (DEFAULT_FPS, DEFAULT_ANTIALIAS)
            film = Film(
                self._output("file", file),
                preview_size(chosen.size) if preview else chosen.size,
                usual_fps if fps is None else parsed("fps", fps, values.number),
                None if frames is None else parsed("frames", frames, values.frames),
                None if range is None else parsed("range", range, values.span),
                usual_antialias if antialias is None else parsed("antialias", antialias, values.whole_number),
                overwrite=overwrite,
                seconds=None if seconds is None else parsed("seconds", seconds, values.length),
            )
            written, quality = self._studio.film(film, chosen, preview, with_music, not self._is_for_python)
            return f'{written} (QUALITY "{quality}")' if self._is_for_python else written

    def export(
        self,
        file: FileName,
        *,
        region: Sequence[float] | NDArray[Any] | None = None,
        step: float | None = None,
        samples: int | None = None,
        error: float | None = None,
        texture: int | None = None,
        overwrite: bool = False,
        **settings: object,
    ) -> str:
        """Save the heights, with edits, as a .tif, .npy, .png, .r16 or .raw, or a textured mesh as a .glb.

        `region` is (x0, y0, x1, y1), and `step` is the distance between samples, all in metres. `samples`
        asks for a square grid of that side. A mesh is within `error` metres of them, and its texture is
        `texture` pixels long. The lines that are returned describe the file.
        """
        with self._call():
            output = self._output("file", file)
            corners = None if region is None else parsed("region", region, values.region)
            options = MeshOptions(
                None if step is None else parsed("step", step, values.step),
                None if samples is None else parsed("samples", samples, values.samples),
                None if error is None else parsed("error", error, values.error),
                None if texture is None else parsed("texture", texture, values.texture),
            )
            return self._studio.export(output, corners, options, settings, overwrite)

    def fly(self, commands: str = "", **settings: object) -> None:
        """Open the window, and return when it is closed. Console `commands` run in it first.

        Edits that are made in the window stay, and settings that are changed there do not.
        """
        with self._call():
            self._studio.fly(commands, settings)

    @overload
    def height(self, x: float, y: float) -> float: ...
    @overload
    def height(self, x: ArrayLike, y: ArrayLike) -> NDArray[np.float64]: ...
    def height(self, x: ArrayLike, y: ArrayLike) -> float | NDArray[np.float64]:
        """Return the height in metres of the ground, or of the water on it, at x and y in metres.

        Arrays are broadcast together. A point that is off a map gives NaN. This needs no OpenGL.
        """
        with self._call():
            heights = ground_heights(self._studio.world, x, y)
            return heights if heights.ndim else float(heights)

    def locate(self, latitude: float, longitude: float) -> tuple[float, float]:
        """Return x and y in metres for a place on a georeferenced map."""
        with self._call():
            north = parsed("latitude", latitude, values.number)
            east = parsed("longitude", longitude, values.number)
            return locate(self._studio.world, f"{north}N", f"{east}E")[:2]

    def set(self, **settings: object) -> None:
        """Change settings, all or none. One such as `cell_size` opens the land again, and keeps its edits."""
        with self._call():
            self._studio.set(settings)

    def run(self, commands: str) -> None:
        """Run console commands, such as "crater 900 900 120 40; save mine".

        If one fails, the settings and the edits go back to what they were before the first.
        """
        with self._call():
            self._studio.run(commands)

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The west, south, east and north edges in metres: of a map, or of an endless world's markers."""
        with self._call():
            (west, south), (east, north) = self._studio.world.bounds.tolist()
            return west, south, east, north

    @property
    def info(self) -> dict[str, Any]:
        """What was read and what was assumed, as `terrain-demo info --json` gives it."""
        with self._call():
            return deepcopy(facts_of(self._studio.world))

    @property
    def fingerprint(self) -> str:
        """A hash that is the same for the same heights, water, drape, biome and cover, whatever the edits."""
        with self._call():
            return self._studio.world.fingerprint

    @property
    def settings(self) -> dict[str, float | str]:
        """Every setting's value by its keyword, as a cfg file would give it."""
        with self._call():
            return {name.lower(): value for name, value in self._studio.settings.listing().items()}

    def close(self) -> None:
        """Free the heights and all that OpenGL holds. Closing twice does no harm."""
        with self._lock:
            self._is_closed = True
            self._studio.close()

    def __enter__(self) -> Self:
        with self._call():
            return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        world = self._studio.worlds.current  # with no lock, so that a debugger can show a busy Terrain
        return f"<Terrain {describe_briefly(world)}>" if world else "<Terrain, closed>"

    def _prepare(self, studio: Studio, is_for_python: bool) -> None:
        """Set the fields, for both constructors. The command line's messages keep its options' names."""
        self._studio, self._is_for_python, self._is_closed = studio, is_for_python, False
        self._lock: threading.RLock = threading.RLock()

    @contextmanager
    def _call(self) -> Iterator[None]:
        """Wrap one public call: wait for other threads' calls, and word its errors for Python."""
        with self._lock:
            if self._is_closed:
                raise UserError("this Terrain is closed. Open a new one.")
            try:
                yield
            except UserError as error:
                if self._is_for_python:
                    error.args = (naming_keywords(str(error)),)
                raise
            except OSError as error:  # such as a name that is too long
                raise UserError(
                    f"{error.filename}: {error.strerror}." if error.filename else error
                ) from error
            finally:
                self._studio.worlds.leave_path()

    def _output(self, keyword: str, name: FileName) -> Path:
        """Return an output's path. A command's stays as it was typed, for its messages."""
        return file_name(keyword, name) if self._is_for_python else Path(name)


def _files_of(source: LandSource) -> list[Path]:
    """Return the files that a land's own settings are kept under. No files would mean the built-in world."""
    return source if isinstance(source, list) else [Path("<array>")]
