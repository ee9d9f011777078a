"""What each frame adds to the planned world: decals, glows, debug lines and other players' craft."""

import math
from collections.abc import Sequence
from dataclasses import replace

from terrain_demo.base.geometry import View
from terrain_demo.effects import craft, debug_views
from terrain_demo.effects.daylight import Daylight
from terrain_demo.effects.decals import Decals
from terrain_demo.effects.depth_mask import DepthMask
from terrain_demo.effects.effect_list import Effects
from terrain_demo.effects.glows import halos, sun_flare
from terrain_demo.scene import Scene
from terrain_demo.settings import Settings
from terrain_demo.visibility.draw_list import DrawList
from terrain_demo.world.visitor import Visitor
from terrain_demo.world.world import World


class EffectBuilder:
    def __init__(self, world: World, scene: Scene, light: Daylight, settings: Settings) -> None:
        self._world, self._builder, self._light, self._settings = world, scene.builder, light, settings
        self._decals = Decals(world.land, world.solids)
        self._craft = craft.Craft(world.land, scene.shadowing_sun)

    def effects(self, view: View, judge: View, seconds: float) -> Effects:
        """`judge` is the view that was culled to, which FREEZE leaves behind."""
        settings, world, effects = self._settings, self._world, Effects(DepthMask(view))
        effects.decals, lamps = self._decals.flashes(world.history.blasts)
        if settings.draw_props:
            effects.decals[:0] = self._decals.marks(world.land.edits)
            lamps += world.lamps
        if settings.flares:
            effects.glows = halos(effects.mask, lamps, seconds)
            effects.glows += sun_flare(effects.mask, self._light) if settings.draw_sky else []
        if settings.draw_octree:
            effects.lines += debug_views.octree_lines(self._builder.octree, view.eye)
        if judge.pose != view.pose:
            effects.lines.append(debug_views.frustum_lines(judge, view.eye))
        return effects

    def receive(
        self, visitors: Sequence[Visitor], listed: DrawList, effects: Effects
    ) -> tuple[DrawList, list[Visitor]]:
        """The list with their craft, and those who are drawn. Their shadows go into `effects`."""
        view = effects.mask.view
        gaps = {each: math.dist(each.pose.position, view.pose.position) - craft.RADIUS for each in visitors}
        apart = [each for each, gap in gaps.items() if gap > 1]  # everyone starts in the same place
        if not apart:
            return listed, apart
        batch, shadows = self._craft.drawn(apart, view.eye)
        effects.decals += shadows
        near = min(listed.near, *(gaps[each] / view.corner_secant for each in apart))
        return replace(listed, near=near, batches=[batch, *listed.batches]), apart
