"""Draws, films, exports and edits one open land, for `Terrain`.

Modules that load OpenGL, pyglet or the music are imported only when they are needed.
"""

import weakref
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from copy import copy, deepcopy
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from terrain_demo.api import values
from terrain_demo.api.aiming import Aim
from terrain_demo.api.given_files import check_changed_files
from terrain_demo.api.keywords import parsed, with_keywords
from terrain_demo.api.worlds import Worlds
from terrain_demo.base.errors import UserError, say
from terrain_demo.base.geometry import Floats, Pose
from terrain_demo.base.outputs import check_outputs
from terrain_demo.base.pictures import check_picture_file
from terrain_demo.camera.flight import Flight
from terrain_demo.capture.export import export_world, files_written
from terrain_demo.capture.mesh_export import MeshOptions, is_mesh_file
from terrain_demo.capture.shot import Shot, draw_shot, write_shot
from terrain_demo.capture.video import (
    PREVIEW_QUALITY,
    Film,
    check_film,
    render_film,
)
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.interpreter import Console, Origin
from terrain_demo.console.land_commands import LandCommands
from terrain_demo.quality import BEST, quality_for_film
from terrain_demo.settings import Settings
from terrain_demo.world.location import camera_pose
from terrain_demo.world.world import World

if TYPE_CHECKING:
    from terrain_demo.capture.offscreen import Offscreen

Keywords = Mapping[str, object]  # settings for one call


class Studio:
    """A land, with the console that edits it and the engines that draw it. It serves one call at a time."""

    def __init__(self, worlds: Worlds, console: Console, inputs: list[Path | None]) -> None:
        """No output may replace one of `inputs`."""
        self.worlds, self.settings, self._console, self._inputs = worlds, console.settings, console, inputs
        self._offscreens: dict[bool, Offscreen] = {}  # by whether it draws the standing scene
        weakref.finalize(self, worlds.close).atexit = False

    def start(self) -> None:
        """Open the land, and run the commands that were waiting for it."""
        # The console must not refer to this Studio, or dropping it would not free it at once.
        world = partial(self.worlds.standing, self.settings)
        world()
        self._console.attach(LandCommands(self._console, world))
        self._console.start()
        world()

    @property
    def world(self) -> World:
        """The land under the standing settings, which holds the edits."""
        return self.worlds.standing(self.settings)

    def settings_with(self, keywords: Keywords) -> Settings:
        """Return the settings for one call, checked."""
        chosen = with_keywords(self.settings, keywords)
        check_changed_files(self.settings, chosen, self.worlds.source)
        return chosen

    def set(self, keywords: Keywords) -> None:
        """Change the standing settings, unless the land cannot be opened with them."""
        chosen = self.settings_with(keywords)
        self.worlds.standing(chosen)
        self.settings.take_all(chosen)

    def run(self, commands: str) -> None:
        """Run console commands, all or none."""
        settings, edits = self.settings, self.world.history.own
        before, self._console.has_quit = copy(settings), False
        try:
            self._console.run_script(commands, "run", Origin(folder=Path.cwd()))
            check_changed_files(before, settings, self.worlds.source)
            self.worlds.standing(settings)
        except BaseException:
            settings.take_all(before)
            self.world.history.replace(edits)
            raise

    def draw(self, aim: Aim, keywords: Keywords, with_depth: bool = False) -> Shot:
        """Return one settled frame."""
        settings = self.settings_with(keywords)
        aim.check()
        seconds = 0.0 if aim.at is None else parsed("at", aim.at, values.seconds)
        words = None if aim.camera is None else parsed("camera", aim.camera, values.camera)
        world = self.worlds.for_call(settings)
        view: Pose | Flight
        if aim.is_framed:
            view, settings = aim.framed(world, settings)
        else:
            view = camera_pose(world, words) if words else self.worlds.flight(world, settings)
        offscreen = self._offscreen(world, settings)
        engine = offscreen.load(world, settings, auto_quality=BEST)
        return offscreen.run(partial(draw_shot, engine, view, seconds, settings.size, with_depth))

    def shoot(self, aim: Aim, keywords: Keywords, file: Path, depth: Path | None, overwrite: bool) -> None:
        """Save one settled frame, and perhaps its depth."""
        check_picture_file(file)
        settings = self.settings_with(keywords)
        self._check_outputs(self.worlds.for_call(settings), settings, [file, depth], overwrite)
        write_shot(self.draw(aim, keywords, bool(depth)), file, depth, overwrite)

    def film(
        self, film: Film, settings: Settings, is_preview: bool, has_music: bool, says_quality: bool
    ) -> tuple[str, str]:
        """Write a film. Return a line that says what was written, and the QUALITY that it was drawn at."""
        from terrain_demo.capture.video_music import with_music

        if film.frames and film.seconds:
            raise UserError("--frames and --seconds each give the film's length. Give only one.")
        world = self.worlds.for_call(settings)
        self._check_outputs(world, settings, [film.output if film.kind else None], film.overwrite)
        check_film(film)
        flight = self.worlds.flight(world, settings, film.seconds)
        with with_music(film, flight, world, settings) if has_music else nullcontext(film) as film:
            offscreen = self._offscreen(world, settings)
            auto_quality = PREVIEW_QUALITY if is_preview else quality_for_film(offscreen.is_software)
            if says_quality and settings.quality == "auto" and not is_preview:
                say(f'filming at QUALITY "{auto_quality}", which suits this OpenGL.')
            engine = offscreen.load(world, settings, auto_quality)
            return render_film(film, engine, flight, offscreen.settings, offscreen.run), engine.quality_name

    def export(
        self, file: Path, region: Floats | None, options: MeshOptions, keywords: Keywords, overwrite: bool
    ) -> str:
        """Save heights or a mesh, and return lines that describe the file."""
        settings = self.settings_with(keywords)
        world = self.worlds.for_call(settings, drains_sea=not is_mesh_file(file))
        self._check_outputs(world, settings, files_written(file), overwrite)
        return export_world(world, file, region, options, settings, overwrite)

    def fly(self, commands: str, keywords: Keywords) -> None:
        """Run the window until it is closed, and keep the edits that were made there."""
        from terrain_demo.api.window import fly_in_window

        chosen = self.settings_with(keywords)
        chosen.draw_stats |= "DRAW_STATS" not in chosen.sources  # only pictures leave them out unasked
        # A copy, whose settings still say which of them belong to this land and not to one opened there.
        settings_there, lands = deepcopy((self.settings, self._console.lands))
        settings_there.take_all(chosen)
        console = new_console(settings_there)
        console.lands = lands
        console.aliases, console.bindings = dict(self._console.aliases), dict(self._console.bindings)
        console.run_script(commands, "fly", Origin(folder=Path.cwd()))
        world = last = self.worlds.for_call(chosen)
        try:
            last = fly_in_window(world, self.worlds.flight(world, chosen).path, console)
        finally:
            self.world.history.replace((last if last.given == world.given else world).history.own)

    def close(self) -> None:
        for offscreen in self._offscreens.values():
            offscreen.close()
        self.worlds.close()

    def _check_outputs(
        self, world: World, settings: Settings, outputs: Iterable[Path | None], overwrite: bool
    ) -> None:
        font = Path(settings.font)
        check_outputs(outputs, [*world.files, *self._inputs, font if font.suffix else None], overwrite)

    def _offscreen(self, world: World, settings: Settings) -> "Offscreen":
        """Return where to draw. Keywords that remake the scene get a second one, to spare the first."""
        from terrain_demo.capture.offscreen import Offscreen

        scene = self.settings.those_needing("scene")
        is_standing = world is self.world and settings.those_needing("scene") == scene
        if is_standing not in self._offscreens:
            self._offscreens[is_standing] = offscreen = Offscreen()
            weakref.finalize(self, offscreen.stop).atexit = False
        return self._offscreens[is_standing]
