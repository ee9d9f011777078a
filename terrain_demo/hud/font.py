"""The typeface: DejaVu Sans Mono, which has Latin, Greek and Cyrillic letters."""

from importlib.metadata import distribution

from PIL import ImageFont

ATLAS_SIDE = 40  # glyphs along each side of the texture that holds them


def typeface(size: int, name: str = "DejaVuSansMono") -> ImageFont.FreeTypeFont:
    """Load the typeface at a size in pixels, from the copy that matplotlib installs.

    The file is found through package metadata, since importing matplotlib takes half a second.
    """
    file = distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{name}.ttf")
    return ImageFont.truetype(str(file), size)
