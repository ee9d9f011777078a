"""Building the scene that the engine draws, and building it again when the world or a setting changes.

For live frames the new scene is built on a thread, and its GPU half a step each frame. It then loads unseen
beside the old one, which stays on screen until the new one is as sharp. A rebuild that fails frees all it
made.
"""

import time
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from terrain_demo.base.background import in_background
from terrain_demo.effects.builder import EffectBuilder
from terrain_demo.hud.instruments import Instruments
from terrain_demo.hud.route_film import RouteFilm
from terrain_demo.hud.statistics import Statistics
from terrain_demo.quality import QUALITIES, Quality, quality_for_renderer
from terrain_demo.render.renderer import Renderer
from terrain_demo.render.resources import SceneResources
from terrain_demo.render.scene_data import SceneData
from terrain_demo.render.surface_cache.cartography import Cartography
from terrain_demo.render.surface_cache.pages import PAGE_LAYERS
from terrain_demo.scene import Scene
from terrain_demo.settings import Settings
from terrain_demo.shadows.cascades import RADII
from terrain_demo.world.world import World

_STEP_SECONDS = 0.002  # of building in a frame, unless one step takes longer
_MAX_UNSEEN_SECONDS = 8.0  # a slow machine in flight may never have all the detail


class LoadedScene(NamedTuple):
    """A scene, and all else that lives as long as it does."""

    scene: Scene
    resources: SceneResources
    effects: EffectBuilder
    instruments: Instruments
    route: RouteFilm

    def wait(self, timeout: float) -> None:
        """Wait until a thread has something for the next pass of loading."""
        if self.scene.workers.is_busy or not self.resources.textures.jobs:
            self.scene.wait(timeout)
        else:
            wait(self.resources.textures.jobs, timeout, FIRST_COMPLETED)

    def close(self, waits: bool = True) -> None:
        _close(self.scene, waits)
        self.resources.close(waits)


_Steps = Generator[LoadedScene | bool, None, None]  # whether there is more to do at once, and last the result


class SceneLoader:
    """Holds the scene on screen, and the one that is to follow it."""

    def __init__(
        self,
        renderer: Renderer,
        world: World,
        settings: Settings,
        statistics: Statistics,
        auto_quality: str | None,
    ) -> None:
        self._renderer, self._settings, self._statistics, self.world = renderer, settings, statistics, world
        self.auto_quality = auto_quality or quality_for_renderer(renderer.is_software)
        self._builder = ThreadPoolExecutor(1, thread_name_prefix="scene")  # so rebuilds cannot pile up
        self._steps: _Steps | None = None
        self._coming: LoadedScene | None = None
        self._coming_since = 0.0
        self.shown = self._built_now(world)
        self._aim = self._shown_aim = self._wanted()  # what the newest scene is for, and the one on screen

    @property
    def is_busy(self) -> bool:
        return self._wanted() != self._shown_aim

    @property
    def quality_name(self) -> str:
        return self.auto_quality if self._settings.quality == "auto" else self._settings.quality

    def change_world(self, world: World, is_live: bool) -> None:
        """Go over to a world: now, or with `is_live` over the next frames. If it fails, the old stays."""
        self._drop_coming()
        if not is_live:
            self._show(self._built_now(world))
        self.world = world
        self._aim = self._shown_aim = self._shown_aim if is_live else self._wanted()

    def finish(self) -> LoadedScene:
        """Return a scene for the world and the settings as they are, after building it if need be."""
        if self.is_busy:
            self.change_world(self.world, is_live=False)
        return self.shown

    def advance(self) -> LoadedScene | None:
        """Go on with any rebuild for one live frame. Return the new scene, once it is ready to load tiles."""
        if self._aim != (wanted := self._wanted()):
            self._drop_coming()
            self._aim = wanted
            self._steps = None if wanted == self._shown_aim else self._build(self.world, waits=False)
        if self._steps:
            deadline = time.perf_counter() + max(_STEP_SECONDS, 0.2 / (self._statistics.recent.fps or 100))
            with self.dropping_on_error():
                while (step := next(self._steps)) is True and time.perf_counter() < deadline:
                    pass
            if isinstance(step, LoadedScene):
                self._steps, self._coming, self._coming_since = None, step, time.perf_counter()
        return self._coming

    def offer(self, is_sharp: bool, can_draw: bool) -> None:
        """Put the coming scene on screen if it is sharp, or has had time enough to be."""
        assert self._coming
        if is_sharp or (can_draw and time.perf_counter() > self._coming_since + _MAX_UNSEEN_SECONDS):
            self._show(self._coming, waits=False)
            self._coming, self._shown_aim = None, self._aim

    @contextmanager
    def dropping_on_error(self) -> Iterator[None]:
        """Give up the rebuild if the block fails, and go back to the world that is on screen."""
        try:
            yield
        except BaseException:
            self._drop_coming()
            self.world = self.shown.scene.world
            raise

    def close(self) -> None:
        self._drop_coming()
        self._builder.shutdown(wait=False)
        self.shown.close()

    def _wanted(self) -> tuple[int, str, list[object]]:
        return id(self.world), self.quality_name, self._settings.those_needing("scene")

    def _show(self, loaded: LoadedScene, waits: bool = True) -> None:
        old, self.shown = self.shown, loaded
        old.close(waits)

    def _drop_coming(self) -> None:
        steps, coming = self._steps, self._coming
        self._steps, self._coming, self._aim = None, None, self._shown_aim
        if steps:
            steps.close()
        if coming:
            coming.close(waits=False)

    def _built_now(self, world: World) -> LoadedScene:
        return next(step for step in self._build(world, True) if isinstance(step, LoadedScene))

    def _build(self, world: World, waits: bool) -> _Steps:
        settings, renderer = self._settings, self._renderer
        built_with, quality = copy(settings), self._quality()
        with ExitStack() as made:
            if waits:
                scene = _new_scene(world, quality, settings, built_with)
            else:
                with ExitStack() as unfinished:
                    job = self._builder.submit(_new_scene, world, quality, settings, built_with)
                    unfinished.callback(job.add_done_callback, _discard)
                    unfinished.callback(job.cancel)
                    while not wait([job], 0).done:
                        yield False
                    unfinished.pop_all()
                scene = job.result()
            made.callback(_close, scene, waits)
            data = SceneData(
                world.land,
                scene.materials,
                world.materials["sky"],
                scene.textures,
                scene.props,
                world.site,
                world.facts.get("sea_level") is not None,
                bool(world.lamps),
                scene.caster.squares if scene.caster else None,
                quality,
                world.shows_plants(built_with) and world.land.has_trees,
                Cartography.of(world, built_with),
            )
            resources = SceneResources(renderer.device, data, settings, built_with)
            made.callback(resources.close, waits)
            for _ in resources.build():
                yield True
            for _ in renderer.compile(resources):
                yield True
            effects = EffectBuilder(world, scene, settings)
            instruments = Instruments(scene, resources.textures, self._statistics, settings)
            made.pop_all()
        yield LoadedScene(scene, resources, effects, instruments, RouteFilm(world, settings))

    def _quality(self) -> Quality:
        renderer, quality = self._renderer, QUALITIES[self.quality_name]
        # llvmpipe takes a minute a frame over anisotropic filtering.
        anisotropy = 1 if renderer.is_software else quality.anisotropy
        return replace(
            quality,
            anisotropy=anisotropy,
            shadow_texels=min(quality.shadow_texels, renderer.max_size // (len(RADII) + 1)),
            page_slots=min(quality.page_slots, renderer.max_layers // PAGE_LAYERS),
        )


def _new_scene(world: World, quality: Quality, settings: Settings, built_with: Settings) -> Scene:
    scene = Scene(world, quality, settings, built_with)
    _ = world.site
    for texture in scene.textures:
        _ = texture.coarsest  # decoded here, so that the frame thread has only to upload it
    return scene


def _close(scene: Scene, waits: bool) -> None:
    if waits:
        scene.close()
    else:
        in_background(scene.close)


def _discard(job: Future[Scene]) -> None:
    if not (job.cancelled() or job.exception()):
        job.result().close()
