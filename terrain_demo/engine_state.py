"""What an engine holds from one frame to the next, and what callers may ask of it between frames."""

from dataclasses import dataclass

from terrain_demo.assets.textures.cache import TextureCache
from terrain_demo.base.geometry import Colours, Floats32, Pose
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.playhead import Playhead
from terrain_demo.compiling import compile_kernels
from terrain_demo.hud.statistics import Statistics
from terrain_demo.labels.labeller import Labeller
from terrain_demo.render.gl.context import Context
from terrain_demo.render.renderer import Renderer
from terrain_demo.scene_loader import LoadedScene, SceneLoader
from terrain_demo.settings import Settings
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.visibility.draw_list import DrawList
from terrain_demo.world.world import World


@dataclass
class FrameReport:
    """What a frame drew, and what that cost."""

    draw_list: DrawList
    full_detail: bool  # nothing in sight lacks a finer tile, mesh, page or texture
    settled: bool  # and the picture is the one that a settled frame would give
    stages: dict[str, float]  # seconds, with any waiting left out
    loading_seconds: float = 0.0  # spent waiting
    draw_calls: int = 0
    texture_loads: int = 0  # a frame that waits may take several turns at loading; this is the most in one

    @property
    def cpu_seconds(self) -> float:
        """Our own work before the driver's."""
        return sum(self.stages.values()) - self.stages["draw"] - self.stages["present"]


class EngineState:
    """The renderer, the scene on screen and the last frame. `engine.py` draws with them."""

    def __init__(
        self, context: Context, world: World, settings: Settings, auto_quality: str | None = None
    ) -> None:
        """`auto_quality` is what QUALITY "auto" means. Without it, that suits the renderer."""
        self._settings, self.statistics = settings, Statistics(settings)
        self.playhead = Playhead()
        compile_kernels()
        self.renderer = Renderer(context, settings)
        try:
            self._loader = SceneLoader(self.renderer, world, settings, self.statistics, auto_quality)
        except BaseException:
            self.renderer.close()
            raise
        self._labeller = Labeller(settings)
        self._frozen: Pose | None = None  # where FREEZE left the eye
        self._last: FrameReport | None = None

    @property
    def world(self) -> World:
        return self._loader.world

    @property
    def land(self) -> EditedLand:
        return self._loader.world.land

    @property
    def loaded(self) -> LoadedScene:
        """The scene that is on screen."""
        return self._loader.shown

    @property
    def is_rebuilding(self) -> bool:
        """Whether live frames still show the scene from before a change."""
        return self._loader.is_busy

    @property
    def view_distance(self) -> float:
        return self.loaded.scene.far

    @property
    def tile_count(self) -> int:
        return len(self.loaded.scene.tree.by_key)

    @property
    def renderer_name(self) -> str:
        return self.renderer.name

    @property
    def is_software(self) -> bool:
        return self.renderer.is_software

    @property
    def quality_name(self) -> str:
        """QUALITY, with "auto" worked out."""
        return self._loader.quality_name

    def set_auto_quality(self, name: str) -> str:
        """Change what QUALITY "auto" means, and return what it meant."""
        old, self._loader.auto_quality = self._loader.auto_quality, name
        return old

    @property
    def has_drawn(self) -> bool:
        """Whether there is a picture of this land yet."""
        return self._last is not None

    @property
    def textures(self) -> TextureCache:
        return self.loaded.resources.textures

    @property
    def max_size(self) -> int:
        """The most pixels a side that this OpenGL can draw."""
        return self.renderer.max_size

    def change_world(self, world: World, keeps_picture: bool = False) -> None:
        """Draw another world. With `keeps_picture`, live frames show the old one until the new is sharp."""
        self._frozen = self._frozen if world.given == self.world.given else None
        self._loader.change_world(world, keeps_picture)
        if not keeps_picture:
            self._labeller.forget()
        self._last = self._last if keeps_picture else None

    def follow_settings(self) -> None:
        """Rebuild the scene now, if a setting has changed that needs it."""
        self._loader.finish()

    def follow(self, flight: Flight, seconds: float, pace: float = 1.0) -> Pose:
        """Bring a path's events up to a time, and show it on the map. Return the camera's pose then.

        `pace` is the path's seconds to one of a film's.
        """
        path = flight.path
        on_path = seconds % path.duration if path.loop else seconds
        self.playhead = Playhead(path, on_path, flight, pace)
        self.world.history.play(path.events, on_path)
        return flight.pose(seconds)

    def picture(self) -> Colours:
        """Return the last frame as RGB, shape (rows, columns, 3), top row first."""
        return self.renderer.picture()

    def depth(self, report: FrameReport) -> Floats32:
        """Return the last frame's depth in metres, shape (rows, columns), top row first, with inf for sky."""
        return self.renderer.depth(self.loaded.resources, report.draw_list)

    def present(self, size: tuple[int, int]) -> None:
        """Put the last frame into the window's back buffer, which has this size."""
        self.renderer.present(size)

    def finish(self) -> None:
        """Wait until the GPU has drawn all that was asked for."""
        self.renderer.finish()

    def finish_off_screen(self) -> None:
        """Do what `present` and a swap would: scale the last frame to its size, and wait for the GPU."""
        self.renderer.compose()
        self.renderer.finish()

    def wait_for_workers(self) -> None:
        """Wait until no thread is loading. Even a settled frame may leave work on its way."""
        self.loaded.scene.workers.pause()
        self.loaded.scene.wait_for_surroundings()
        self.loaded.resources.wait_for_decoders()

    def close(self) -> None:
        self._labeller.forget()
        self._loader.close()
        self.renderer.close()
