"""Chooses a font for each character: the user's, the bundled one, or a usual one that is installed."""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from PIL import ImageFont

from terrain_demo.base.errors import UserError

JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"  # Persian and Indic spelling needs them
_NO_SUCH_CHARACTER = "\uffff"
_CJK = ("CJK", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH", "HALFWIDTH")
# Those that Linux, Windows and macOS often have, besides Noto's one for each script.
_SYSTEM_FONTS = (
    *("DroidSansFallbackFull.ttf", "wqy-microhei.ttc", "FreeSerif.ttf"),
    *("YuGothM.ttc", "msyh.ttc", "malgun.ttf", "Nirmala.ttf", "Nirmala.ttc", "LeelawUI.ttf", "ebrima.ttf"),
    *("himalaya.ttf", "segoeui.ttf", "Arial Unicode.ttf"),
)


@lru_cache(32)
def sized_font(file: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, size)


@lru_cache(8)
def given_fonts(setting: str) -> tuple[str, ...]:
    """Return the file that FONT names, if any, after checking that it can be drawn at any size."""
    if setting in ("auto", "none"):
        return ()
    if not Path(setting).is_file():
        raise UserError(f"{setting}: there is no such file, for FONT.")
    try:
        ImageFont.FreeTypeFont(setting, 101).getmask("Ag1")
    except (OSError, ValueError):
        raise UserError(f"{setting}: is not a font with outlines. FONT takes a .ttf, .otf or .ttc.") from None
    return (setting,)


def font_with(text: str, fonts: tuple[str, ...]) -> str | None:
    """Return the first of these fonts, or else an installed one, that has every character of the text."""
    if found := next((font for font in fonts if all(_has(font, each) for each in text)), None):
        return found
    lacking = next((each for each in text if not any(_has(font, each) for font in fonts)), None)
    if lacking is None or is_ornament(lacking):
        return None
    installed = filter(None, map(_installed, (noto_font(lacking), *_SYSTEM_FONTS)))
    return next((font for font in installed if all(_has(font, each) for each in text)), None)


@lru_cache(32)
def is_bold(font: str) -> bool:
    style = (_unshaped_font(font).getname()[1] or "").casefold()
    return any(word in style for word in ("bold", "black", "heavy"))


def is_ornament(character: str) -> bool:
    """Say whether a name can do without this, as it can without an emoji."""
    return unicodedata.category(character) in ("So", "Sk", "Me")


def noto_font(character: str) -> str:
    """Return the name of the file in the free Noto family that should have a character."""
    script = unicodedata.name(character, "CJK").split()[0]
    if script in _CJK:
        return "NotoSansCJK-Regular.ttc"
    if script == "TIBETAN":
        return "NotoSerifTibetan-Regular.ttf"
    return f"NotoSans{'' if script in ('LATIN', 'GREEK', 'CYRILLIC') else script.capitalize()}-Regular.ttf"


@cache
def _installed(name: str) -> str | None:
    """Pillow looks through the system's folders of fonts for a file that it is given by name."""
    try:
        return str(ImageFont.truetype(name).path)
    except OSError:
        return None


@lru_cache(16384)
def _has(font: str, character: str) -> bool:
    """Pillow does not say, but it draws the same box for every character that a font lacks."""
    return character in f" {JOINERS}" or _ink(font, character) != _ink(font, _NO_SUCH_CHARACTER)


@lru_cache(16)
def _ink(font: str, character: str) -> bytes:
    return bytes(_unshaped_font(font).getmask(character))


@lru_cache(16)
def _unshaped_font(file: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, 16, layout_engine=ImageFont.Layout.BASIC)
