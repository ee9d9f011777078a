"""The typeface: DejaVu Sans Mono, which has Latin, Greek and Cyrillic letters."""

from importlib.metadata import distribution

from PIL import ImageFont


def typeface(size: int) -> ImageFont.FreeTypeFont:
    """matplotlib carries it. Importing that to ask where would take half a second."""
    file = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/DejaVuSansMono.ttf")
    return ImageFont.truetype(str(file), size)
