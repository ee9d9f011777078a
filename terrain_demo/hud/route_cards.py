"""The type of a route's film: a title card at the top, and a panel of figures and profile at the bottom.

Sizes are in units of which a wide picture is 720 high. `Brief.stage` keeps the route between the two.
"""

from collections.abc import Sequence
from functools import lru_cache

from terrain_demo.camera.route.brief import TALL, WIDE
from terrain_demo.effects.route_line import ROUTE_COLOUR
from terrain_demo.hud.canvas import DARK, Canvas
from terrain_demo.hud.graphics import Box, TypeStyle
from terrain_demo.hud.profile import Profile
from terrain_demo.hud.typesetting import CAP_HEIGHT, set_line, settable

Figure = tuple[str, str, str]  # a caption, its value, and the widest that the value gets

_WHITE, _PALE, _SHADE = (255, 255, 255), (205, 212, 222), (10, 32, 78)
_MARGIN, _PADDING, _COLUMN_GAP = 30, 20, 30
_VALUE, _SYMBOL, _CAPTION, _FIGURE_HEIGHT = 33, 18, 14, 47
_PROFILE_WIDTH, _PROFILE_HEIGHT = 430, 62
_TITLE_SIZES = (56, 1), (44, 2), (38, 2), (32, 3)  # and the lines allowed at each
_SUBTITLE, _ROW_GAP = 22, 14
_TOTALS_ZOOM = 1.2


def unit_of(canvas: Canvas) -> float:
    """Return the pixels in a unit. A tall picture is seen on a phone, and gets larger type for its width."""
    return min(canvas.height / 720, canvas.width / 600)


def draw_marker(canvas: Canvas, x: float, y: float, radius: float, opacity: float) -> None:
    for share, colour, alpha, soft in ((1.2, DARK, 0.6, 0.7), (1, _WHITE, 1, 0), (0.66, ROUTE_COLOUR, 1, 0)):
        r = share * radius
        canvas.plate((x - r, y - r, 2 * r, 2 * r), colour, alpha * opacity, r, soft * radius)


def draw_title(canvas: Canvas, title: str, subtitle: str, opacity: float) -> None:
    """Set a title at the top left, on up to three lines, with a smaller one under it."""
    if not (title := settable(title, canvas.fonts)):
        return
    unit, aspect = unit_of(canvas), canvas.width / canvas.height
    left, top = (_MARGIN + 22) * unit, (_MARGIN + 12) * unit + (0.05 * canvas.height if aspect < TALL else 0)
    room = (0.77 * canvas.width if aspect > WIDE else canvas.width - _MARGIN * unit) - left
    size, lines = _fitted_title(title, max(round(room / unit), 100), canvas.fonts)
    style = TypeStyle(size * unit, is_bold=True, halo=0.28, edge_opacity=0.3)
    rows = [(line, style, 1.17 * style.size) for line in lines]
    if subtitle:
        small = TypeStyle(_SUBTITLE * unit, halo=0.28, edge_opacity=0.55)
        small = small._replace(size=small.size * min(1, room / canvas.measure(subtitle, small)))
        rows.append((subtitle, small, 0.36 * style.size + 1.05 * small.size))
    height = CAP_HEIGHT * style.size + sum(pitch for _, _, pitch in rows[1:])
    width = max(canvas.measure(text, look) for text, look, _ in rows)
    box = Box(left - 30 * unit, top - 16 * unit, width + 52 * unit, height + 36 * unit)
    soft = 230 * unit  # the top of the picture is shaded, or white would be lost on clouds
    shaded = -soft, -soft, canvas.width + 2 * soft, soft + top + height + 22 * unit
    canvas.shade(shaded, _SHADE, 0.46 * opacity, soft)
    canvas.plate((_MARGIN * unit, top, 6 * unit, height), ROUTE_COLOUR, opacity, 3 * unit)
    canvas.reserve(box, opacity)
    y = top + CAP_HEIGHT * style.size - rows[0][2]
    for text, look, pitch in rows:
        y += pitch
        canvas.write(left, y, text, look, opacity=opacity)


@lru_cache(8)
def _fitted_title(title: str, room: int, fonts: tuple[str, ...]) -> tuple[int, list[str]]:
    """Return the largest size at which a title fits, and its lines, which are of about one length."""
    for size, most in _TITLE_SIZES:
        if len(lines := _wrapped(title, room / size, fonts)) <= most:
            narrower = (_wrapped(title, share / 20 * room / size, fonts, False) for share in range(9, 20))
            return size, next((each for each in narrower if len(each) == len(lines) > 1), lines)
    return size, [*lines[: most - 1], lines[most - 1][:-2].rstrip() + "…"]


def _wrapped(text: str, ems: float, fonts: tuple[str, ...], breaks_words: bool = True) -> list[str]:
    """Break text at its spaces, and elsewhere only where a word is longer than a line."""
    lines = [""]
    for word in text.split():
        if set_line(joined := f"{lines[-1]} {word}".lstrip(), True, fonts).width <= ems:
            lines[-1] = joined
            continue
        lines[len(lines) - (not lines[-1]) :] = [word]
        while breaks_words and (width := set_line(lines[-1], True, fonts).width) > ems and len(lines[-1]) > 1:
            fits = max(int(0.95 * len(lines[-1]) * ems / width), 1)
            lines[-1:] = lines[-1][:fits], lines[-1][fits:]
    return lines


def draw_panel(
    canvas: Canvas,
    figures: Sequence[Figure],
    profile: Profile | None,
    distance: float,
    footer: float,
    opacity: float,
    is_total: bool = False,
) -> None:
    """Set figures beside the profile in a wide picture, and over it in any other.

    The marker is `distance` metres along the profile, and `footer` pixels at the bottom are left clear.
    """
    if opacity <= 0 or not (figures or profile):
        return
    unit, aspect = unit_of(canvas), canvas.width / canvas.height
    room, is_wide = canvas.width - 2 * _MARGIN * unit, aspect > WIDE
    bottom, zoom = canvas.height - footer - _under_panel(canvas), _TOTALS_ZOOM if is_total else 1.0
    columns = [
        max(_value_width(widest, canvas.fonts), _CAPTION * set_line(caption, False, canvas.fonts).width)
        for caption, _, widest in figures
    ]
    across = sum(columns) + _COLUMN_GAP * (len(columns) - 1) if figures else 0.0
    beside = (_PROFILE_WIDTH + _COLUMN_GAP * bool(figures)) * bool(profile and is_wide)
    unit = min(unit * zoom, room / (across + beside + 2 * _PADDING))
    inner = across + beside if is_wide else room / unit - 2 * _PADDING
    heights = [_FIGURE_HEIGHT] * bool(figures) + [_PROFILE_HEIGHT] * bool(profile)
    high = max(heights) if is_wide else sum(heights) + _ROW_GAP * (len(heights) - 1)
    width, height = (inner + 2 * _PADDING) * unit, (high + 1.5 * _PADDING) * unit
    box = Box((canvas.width - width) / 2, bottom - height, width, height)
    canvas.plate(box, DARK, 0.8 * opacity, 16 * unit)
    canvas.reserve(box, opacity)

    x, top = box.left + _PADDING * unit, box.top + 0.75 * _PADDING * unit
    y = top + ((high - _FIGURE_HEIGHT) / 2 if is_wide else 2) * unit
    gap = _COLUMN_GAP + (inner - beside - across) / max(len(columns) - 1, 1)
    for (caption, value, _), column in zip(figures, columns, strict=True):
        canvas.write(
            x, y + CAP_HEIGHT * _CAPTION * unit, caption, TypeStyle(_CAPTION * unit, _PALE), "left", opacity
        )
        for word, indent, size in _value_words(value, canvas.fonts):
            style = TypeStyle(size * unit, _WHITE if size == _VALUE else _PALE, size == _VALUE)
            canvas.write(x + indent * unit, y + (_FIGURE_HEIGHT - 2) * unit, word, style, "left", opacity)
        x += (column + gap) * unit
    if profile:
        long, right = (_PROFILE_WIDTH if is_wide else inner) * unit, box.left + width - _PADDING * unit
        area = Box(right - long, top + (high - heights[-1]) * unit, long, heights[-1] * unit)
        draw_marker(canvas, *profile.draw(canvas, area, distance, unit, opacity), 7 * unit, opacity)


def panel_room(canvas: Canvas, has_profile: bool) -> int:
    """Return the most pixels that a panel takes at the bottom, so that what stands above it need not move."""
    rows = [_FIGURE_HEIGHT, _PROFILE_HEIGHT * has_profile]
    high = max(rows) if canvas.width / canvas.height > WIDE else sum(rows) + _ROW_GAP * has_profile
    return round(_under_panel(canvas) + (high + 1.5 * _PADDING) * _TOTALS_ZOOM * unit_of(canvas))


def _under_panel(canvas: Canvas) -> float:
    """A phone puts its own buttons at the foot of a tall film."""
    return 0.8 * _MARGIN * unit_of(canvas) + 0.05 * canvas.height * (canvas.width / canvas.height < TALL)


@lru_cache(64)
def _value_words(value: str, fonts: tuple[str, ...]) -> list[tuple[str, float, int]]:
    """Return each word of a value such as "5 h 07 min" with its indent and size, and last an empty one."""
    words, x = [], 0.0
    for word in value.split():
        size = _SYMBOL if word.isalpha() else _VALUE
        words.append((word, x, size))
        x += size * set_line(word, size == _VALUE, fonts).width + 5
    return [*words, ("", x - 5, _SYMBOL)]


def _value_width(value: str, fonts: tuple[str, ...]) -> float:
    return _value_words(value, fonts)[-1][1]
