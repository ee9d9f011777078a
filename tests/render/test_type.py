"""Proportional type, plates and sprites, as they come out of OpenGL."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, features

from terrain_demo.base.errors import UserError
from terrain_demo.hud import font_choice, typesetting
from terrain_demo.hud.canvas import Canvas
from terrain_demo.hud.font import bundled_font, typeface
from terrain_demo.hud.graphics import TypeStyle
from terrain_demo.hud.typesetting import set_line, settable
from terrain_demo.render.passes.overlay import OverlayPass
from tests.support.program import eventually

SIZE = 640, 200


@pytest.fixture
def drawn(device):
    """Draws a canvas over a grey level, and returns the red channel."""
    overlay, colour = OverlayPass(device), device.own(device.context.renderbuffer(SIZE))
    target = device.own(device.context.framebuffer(colour))

    def draw(canvas, ground=0.0):
        target.use()
        target.clear(ground)
        overlay.draw(canvas)
        return np.frombuffer(target.read(components=1), np.uint8).reshape(SIZE[::-1])[::-1].astype(int)

    return draw


@pytest.fixture
def fresh(monkeypatch):
    """Forgets what has been set and said, and hides this machine's own fonts."""

    def forget():
        for each in (*vars(typesetting).values(), *vars(font_choice).values()):
            getattr(each, "cache_clear", bool)()

    monkeypatch.setattr(font_choice, "_installed", lambda name: None)
    monkeypatch.setattr(typesetting, "_told", set())
    forget()
    yield
    forget()


def written(text, size=40, x=20, is_live=False, **options):
    canvas = Canvas(SIZE, is_live=is_live)
    canvas.write(x, 140, text, size if isinstance(size, TypeStyle) else TypeStyle(size), **options)
    return canvas


@pytest.mark.parametrize(("text", "size"), [("AVATAR, Zürich", 48), ("Wag", 150), ("جبل موسى", 60)])
def test_type_has_the_shapes_and_places_that_pillow_gives_it(drawn, text, size):
    if not features.check("raqm"):
        pytest.skip("Pillow can neither kern nor shape here")
    wanted = Image.new("L", (4 * SIZE[0], 4 * SIZE[1]))
    ImageDraw.Draw(wanted).text((80, 560), text, 255, typeface(4 * size, "DejaVuSans"), anchor="ls")
    wanted, got = np.asarray(wanted.reduce(4)) > 128, drawn(written(text, size)) > 146
    assert (wanted & got).sum() > 0.88 * (wanted | got).sum()


def test_alignment_opacity_and_edges(drawn):
    width = Canvas(SIZE).measure("HIGH", TypeStyle(40))
    plain = drawn(written("HIGH", x=300))
    assert np.abs(drawn(written("HIGH", x=300 + width, align="right")) - plain).max() <= 1
    assert np.abs(drawn(written("HIGH", x=300 + width / 2, align="centre")) - plain).max() <= 1
    assert drawn(written("HIGH", opacity=0.5)).max() == pytest.approx(128, abs=1)
    styles = TypeStyle(40), TypeStyle(40, outline=0.06), TypeStyle(40, halo=0.3)
    none, outline, halo = ((drawn(written("HIGH", each), 0.5) < 120).sum() for each in styles)
    assert none == 0 < outline < halo


def test_figures_keep_their_width_in_a_font_whose_digits_do_not():
    fonts = (bundled_font("cmmi10"),), (bundled_font("STIXGeneralItalic"),), ()
    assert all(len({set_line(f"{n}{n}.{n} km", False, each).width for n in range(10)}) == 1 for each in fonts)


def test_type_is_kerned_even_where_pillow_has_no_raqm(fresh, monkeypatch):
    def basic(file, size):
        return ImageFont.FreeTypeFont(file, size, layout_engine=ImageFont.Layout.BASIC)

    monkeypatch.setattr(typesetting, "sized_font", basic)
    assert set_line("AV").width - set_line("A").width - set_line("V").width == pytest.approx(
        -0.064, abs=0.004
    )
    assert settable("جبل موسى") == "" and typesetting._told == {"shaping"}


def test_a_live_frame_gets_new_words_from_a_thread_and_digits_before_it_needs_them(drawn):
    eventually(lambda: drawn(written("7 Peaks", is_live=True))[:, 60:].any())
    assert drawn(written("3", is_live=True)).any()


def test_words_outlast_a_full_atlas(drawn):
    before, crowd = drawn(written("Kept")), written("Kept")
    for number in range(14):
        crowd.write(0, -500, "Wide" + chr(65 + number) * 6, TypeStyle(100))
    assert before.any() and np.abs(drawn(crowd) - before).max() <= 1


def test_sprites_are_cropped_and_faded_in_order_with_plates(drawn):
    canvas = Canvas(SIZE)
    canvas.sprite(Image.new("RGBA", (4, 4), (200, 0, 0, 255)), (100, 50, 200, 100), 0.5, (0, 0, 0.25, 1))
    canvas.plate((100, 50, 20, 20), (255, 0, 0), radius=10)
    red = drawn(canvas)
    assert [red[100, 140], red[100, 160], red[60, 110], red[50, 100]] == pytest.approx(
        [100, 0, 255, 100], abs=1
    )


def test_a_name_is_only_text(fresh, capsys):
    assert settable("<b>$x^2$</b> {0} %s; quit") == "<b>$x^2$</b> {0} %s; quit"
    assert settable(" Hu\u0308tte\n\x1b\u202e\t2 🥾\ufe0f") == "Hütte 2"
    assert len(settable("e" + "\u0321" * 99)) == 4 and not capsys.readouterr().err


def test_a_script_that_no_font_has_is_reported_once_and_a_given_font_mends_it(fresh, capsys):
    assert settable("富士山") == settable("北岳") == ""
    said = capsys.readouterr().err
    assert said.count("FONT=") == 1 and "富士山" in said and "NotoSansCJK" in said
    fonts = font_choice.given_fonts(bundled_font("STIXGeneral"))
    assert settable("Zone ⓐ\u210a") != settable("Zone ⓐ\u210a", fonts) == "Zone ⓐ\u210a"
    with pytest.raises(UserError, match="is not a font"):
        font_choice.given_fonts(__file__)
