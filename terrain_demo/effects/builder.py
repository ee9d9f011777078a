"""What each frame adds to the draw list: shadows, lamps, decals, glows, debug lines and others' craft."""

import math
from collections.abc import Sequence

from terrain_demo.base.geometry import View
from terrain_demo.effects import craft, debug_views
from terrain_demo.effects.decals import Decals
from terrain_demo.effects.depth_mask import DepthMask
from terrain_demo.effects.effect_list import Effects
from terrain_demo.effects.glows import halos, sun_flare
from terrain_demo.effects.layers import LayerRibbons
from terrain_demo.effects.night import darkness, nearest_lamps
from terrain_demo.scene import Scene
from terrain_demo.settings import Settings
from terrain_demo.sky.conditions import Conditions
from terrain_demo.visibility.draw_list import DrawList
from terrain_demo.world.visitor import Visitor
from terrain_demo.world.world import World


class EffectBuilder:
    """Gathers the effects of one scene, frame by frame."""

    def __init__(self, world: World, scene: Scene, settings: Settings) -> None:
        self._world, self._builder, self._settings = world, scene.builder, settings
        self._decals = Decals(world.land, world.solids)
        self._craft = craft.Craft(world.land)
        self._caster = scene.caster
        self._layers = LayerRibbons(scene) if world.layers else None

    def effects(
        self, view: View, lod_view: View, seconds: float, conditions: Conditions, is_live: bool
    ) -> Effects:
        """Return a frame's effects. `lod_view` is the view that was culled to, which FREEZE leaves behind."""
        settings, world, effects = self._settings, self._world, Effects(DepthMask(view), seconds, conditions)
        if self._caster:
            effects.shadows = self._caster.shadows(lod_view.pose.position, conditions.key_light, is_live)
        effects.decals, lamps = self._decals.flashes(world.history.blasts)
        if settings.draw_props:
            effects.decals[:0] = self._decals.marks(world.land.edits)
            lamps += world.lamps
            if darkness(conditions):
                effects.lights = nearest_lamps(world.lamps, view.pose.position)
        if self._layers:
            effects.ribbons += self._layers.draws(view, is_live)
        if settings.flares:
            effects.glows = halos(effects.mask, lamps, seconds, darkness(conditions))
            effects.glows += sun_flare(effects.mask, conditions.heavens.sun) if settings.draw_sky else []
        if settings.draw_octree:
            for octree in (self._builder.tile_octree, self._builder.prop_octree):
                effects.lines += debug_views.octree_lines(octree, view.eye)
        if lod_view.pose != view.pose:
            effects.lines.append(debug_views.frustum_lines(lod_view, view.eye))
        return effects

    def add_visitors(
        self, visitors: Sequence[Visitor], listed: DrawList, effects: Effects
    ) -> tuple[DrawList, list[Visitor]]:
        """Return the list with their craft, and those who are drawn. Their shadows go into `effects`."""
        view = effects.mask.view
        gaps = {each: math.dist(each.pose.position, view.pose.position) - craft.RADIUS for each in visitors}
        apart = [each for each, gap in gaps.items() if gap > 1]  # everyone starts in the same place
        if not apart:
            return listed, apart
        light = effects.conditions.key_light
        is_cast = self._caster and light[2] > 0 and effects.conditions.weather.cloud < 0.8
        batch, shadows = self._craft.drawn(apart, view.eye, light if is_cast else None)
        effects.decals += shadows
        near = min(listed.near, *(gaps[each] / view.corner_secant for each in apart))
        return listed._replace(near=near, batches=[batch, *listed.batches]), apart
