"""Text is drawn with whole glyphs at every size of window."""

import numpy as np
from PIL import Image, ImageDraw

from terrain_demo.hud.canvas import Canvas
from terrain_demo.hud.font import typeface
from terrain_demo.render.passes.overlay import OverlayPass

AWKWARD = "_gjpqyQ,;[]{}()|@W%ÉÅÑÇçąỖἫЙЩψ↓●■°"


def inked(device, overlay_pass, font_size, text):
    """Which pixels one line of white text lights, in a window whose height gives that size of font."""
    canvas = Canvas((4 * font_size * len(text), 48 * font_size))
    assert canvas.font_size == font_size
    canvas.height = 3 * font_size
    canvas.text(font_size, font_size, "    ".join(text), (255, 255, 255))
    colour = device.own(device.context.renderbuffer((canvas.width, canvas.height)))
    target = device.own(device.context.framebuffer(colour))
    target.use()
    target.clear()
    overlay_pass.draw(canvas)
    return np.frombuffer(target.read(components=1), np.uint8) > 0


def test_no_glyph_is_cut_off_at_any_size(device):
    overlay_pass = OverlayPass(device)
    for font_size in range(10, 65):
        unbounded = Image.new("L", (3 * font_size * len(AWKWARD), 3 * font_size))
        for index, letter in enumerate(AWKWARD):
            place = (3 * index + 1) * font_size, 1.06 * font_size
            ImageDraw.Draw(unbounded).text(place, letter, fill=255, font=typeface(font_size))
        assert inked(device, overlay_pass, font_size, AWKWARD).sum() == np.count_nonzero(unbounded), font_size


def test_line_separators_in_a_text_are_drawn_as_spaces(device):
    assert not inked(device, OverlayPass(device), 12, "\r\n\x1c\x85\u2029").any()
