"""The typefaces: DejaVu Sans Mono for the console and panels, and DejaVu Sans for titles and labels."""

from functools import cache
from importlib.metadata import distribution

from PIL import ImageFont

ATLAS_SIDE = 40  # glyphs along each side of the texture that holds them


@cache
def bundled_font(name: str) -> str:
    """Return the file of a font that matplotlib installs.

    It is found through package metadata, since importing matplotlib takes half a second.
    """
    return str(distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{name}.ttf"))


def typeface(size: int, name: str = "DejaVuSansMono") -> ImageFont.FreeTypeFont:
    """Load a bundled font at a size in pixels."""
    return ImageFont.truetype(bundled_font(name), size)
