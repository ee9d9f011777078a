"""Colours that stand for numbers: heights, or the values of a raster."""

from typing import NamedTuple

import numpy as np

from terrain_demo.base.errors import UserError, suggestion
from terrain_demo.base.geometry import Colours

HEIGHT = "height"  # the value of DRAPE that colours the land by its own heights
STEPS = 256
# Hypsometric tints. The hue changes all the way up, so that shading cannot pass for height, and none is blue.
ATLAS = "atlas"
_ATLAS_TINTS = "#3d8a68", "#74b06a", "#c2d283", "#f0de94", "#e3ac62", "#c4734b", "#9b6470", "#e9e2ea"
_FOR_DATA = "viridis"


class Colouring(NamedTuple):
    """What DRAPE_COLOURS, DRAPE_RANGE and DRAPE_TITLE ask for."""

    colours: str = "auto"
    range: str | None = None
    title: str = "auto"

    @property
    def ends(self) -> tuple[float, float] | None:
        low, _, high = (self.range or "").partition(",")
        return (float(low), float(high)) if high else None

    def scale(self, least: float, most: float, usual: tuple[float, float], name: str | None) -> "ColourScale":
        """Return the scale for values from `least` to `most`, which are heights if they have no `name`."""
        low, high = self.ends or usual
        if not low < high:  # all the values are the same
            low, high = low - (margin := max(1, abs(low) / 100)), high + margin
        colours = self.colours if self.colours not in ("auto", "none") else _FOR_DATA if name else ATLAS
        title = {"auto": name or "Height", "none": ""}.get(self.title, self.title)
        return ColourScale(colour_map(colours), low, high, (least < low, most > high), title, name is None)


class ColourScale(NamedTuple):
    """A colour map, and the values at its two ends. Heights are in metres, before any HEIGHT_SCALE."""

    colours: Colours  # sRGB, shape (STEPS, 3)
    low: float
    high: float
    is_exceeded: tuple[bool, bool]  # whether some values lie past each end
    title: str
    is_height: bool

    def describe(self) -> str:
        """Return the range, to finish a sentence for `info`."""
        return f"from {self.low:.6g} to {self.high:.6g}{' m' * self.is_height}. DRAPE_RANGE sets that."


def colour_map(name: str) -> Colours:
    """Return one of matplotlib's colour maps, our own, or a blend of colours that have commas between."""
    from matplotlib import colormaps, colors  # which takes half a second

    known = {each.lower(): colormaps[each] for each in colormaps}
    known[ATLAS] = atlas = colors.LinearSegmentedColormap.from_list(ATLAS, _ATLAS_TINTS)
    known[f"{ATLAS}_r"] = atlas.reversed()
    if "," in name:
        listed = [each.strip().lower() for each in name.split(",")]
        if (odd := next((each for each in listed if not colors.is_color_like(each)), None)) is not None:
            raise UserError(f'DRAPE_COLOURS: {odd!r:.40} is not a colour such as "navy" or "#ff8800".')
        chosen: colors.Colormap = colors.LinearSegmentedColormap.from_list("listed", listed)
    elif name.lower() in known:
        chosen = colormaps[name] if name in colormaps else known[name.lower()]
    else:
        raise UserError(
            f'DRAPE_COLOURS cannot be "{name:.60}". It takes a colour map of matplotlib\'s, such as '
            f'"viridis", or colours such as "white,navy".{suggestion(name, list(known))}'
        )
    return np.array(255 * chosen((np.arange(STEPS) + 0.5) / STEPS)[:, :3] + 0.5, np.uint8)
