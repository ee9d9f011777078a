"""What covers a map: its biome's plants, fitted to its slopes, and over those any cover raster."""

from dataclasses import dataclass
from typing import Protocol

from numpy import float32 as f32

from terrain_demo.base.geometry import Floats, Floats32
from terrain_demo.base.kernels import Records, kernel
from terrain_demo.terrain.biome import TEMPERATE, Habit, patchiness, spread_plants
from terrain_demo.terrain.cover import Parcels, Patch, forest_noise
from terrain_demo.terrain.procedural.farmland import open_fields
from terrain_demo.terrain.procedural.noise import Noise, clamp, smoothstep

_WOODS = Noise(0)
_MAX_WATER_SLOPE = 0.45  # a coarse map's gorge is steep even under its river, but water is never on a cliff


class Survey(Protocol):
    """A record of what really covers the ground."""

    kinds: set[str]  # those that it holds anywhere

    def shares(self, x: Floats, y: Floats) -> Records:
        """Return `cover_legend.SHARES` records for the points (n,)."""


@dataclass(frozen=True)
class MapCover:
    """Fills in the cover masks of a map's patches, as a pure function of position."""

    biome: str
    habit: Habit
    survey: Survey | None = None
    pole: float = 1.0  # 1 if the north side of a hill is the shady one, and otherwise -1
    has_water: bool = True

    @property
    def is_farmed(self) -> bool:
        return self.habit.farms > 0 or bool(self.survey and "fields" in self.survey.kinds)

    def fill(self, patch: Patch, slope: Floats32, rise_north: Floats32) -> None:
        """Set the masks of a patch that has its heights, water and ridges. The gradients have shape (n,)."""
        patches = patchiness(patch.x, patch.y)
        patch.forest[:] = forest_noise(_WOODS, patch.x, patch.y)
        patch.rugged[:] = self.is_farmed
        spread_plants(self.habit, patch.points, slope, rise_north * f32(-self.pole), patches)
        if self.survey:
            shares, habit = self.survey.shares(patch.x, patch.y), self.habit
            _lay_survey(shares, slope, patches, habit.cliff, habit.wood_line, self.has_water, patch.points)

    def parcels(self, x: Floats, y: Floats) -> Parcels | None:
        """Return fields at every point, since `rugged` masks them. Only temperate ones have hedges."""
        return open_fields(x, y, self.biome == TEMPERATE) if self.is_farmed else None


@kernel
def _lay_survey(
    surveyed: Records,
    slope: Floats32,
    patches: Floats32,
    cliff_slope: float,
    wood_line: float,
    has_water: bool,
    points: Records,
) -> None:
    """Replace the biome's masks as far as the SHARES records have data."""
    one, half = f32(1), f32(0.5)
    for i in range(len(points)):
        point, share, patch = points[i], surveyed[i], patches[i]
        loose = share.sand + share.dirt + share.snow
        known = share.forest + share.scrub + share.grass + share.fields + share.town + share.rock + loose
        guessed = clamp(one - known - share.marsh - share.water, f32(0), one)
        # A survey from above misses walls, which take up so little of a map.
        cliff = smoothstep((slope[i] / f32(1.3 * cliff_slope) - one + f32(0.25) * patch) * f32(3) + half)
        # What counts as forest in dry country is open woodland.
        openness = clamp(
            f32(wood_line + 250 - point.height) * f32(1 / 900) + f32(0.2) * patch, f32(0), f32(0.62)
        )
        forest = share.forest * (one - openness * (wood_line > -1e8)) + f32(0.2) * share.town
        water = share.water * (one - smoothstep(slope[i] * f32(3 / _MAX_WATER_SLOPE) - f32(2)))
        bed = f32(0) if has_water else smoothstep(f32(4) * water - f32(1.5))
        free = (one - cliff) * smoothstep(f32(-0.8) - point.water) * (one - smoothstep(f32(4) * water - one))

        scrub = share.scrub * (f32(0.55) - f32(0.2) * patch) + share.forest * openness * half
        point.forest = point.forest * guessed + forest * free
        point.scrub = point.scrub * guessed + scrub * free
        point.marsh = point.marsh * guessed + share.marsh
        bare = share.rock + loose + f32(0.8) * share.town + bed
        point.bare = min(point.bare * guessed + max(bare, cliff * (one - guessed)), one)
        point.rugged = one - (one - point.rugged) * guessed - share.fields * (one - cliff)
        # Surveys do not tell sand from rock, so there the biome still does.
        point.sand = min(point.sand * (guessed + share.rock) + share.sand + bed, one)
        point.town, point.ice, point.dirt = share.town, share.snow, share.dirt
        point.lake = water * has_water
