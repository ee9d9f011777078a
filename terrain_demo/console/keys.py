"""The names that `bind` knows keys by, and the default bindings."""

import string
import sys

from terrain_demo.base.errors import UserError, suggestion

_SIGNS = "GRAVE MINUS EQUAL BRACKETLEFT BRACKETRIGHT BACKSLASH SEMICOLON APOSTROPHE COMMA PERIOD SLASH"
_NAMED = f"""SPACE TAB ENTER ESCAPE BACKSPACE INSERT DELETE HOME END PAGEUP PAGEDOWN UP DOWN LEFT RIGHT PAUSE
    SHIFT CTRL ALT {_SIGNS} MOUSE1 MOUSE2 MOUSE3 MWHEELUP MWHEELDOWN"""
KEYS = [*string.ascii_uppercase, *string.digits, *(f"F{number}" for number in range(1, 13)), *_NAMED.split()]
_ALIASES = {
    **{f"{side}ARROW": side for side in ("UP", "DOWN", "LEFT", "RIGHT")},
    "ESC": "ESCAPE",
    "RETURN": "ENTER",
    "PGUP": "PAGEUP",
    "PGDN": "PAGEDOWN",
    "INS": "INSERT",
    "DEL": "DELETE",
    "OPTION": "ALT",
    **dict(zip("`-=[]\\;',./", _SIGNS.split(), strict=True)),
}

# Bindings that act while their key is held: the flight control that each one drives, and its sign.
MOTIONS = {
    "+forward": ("forward", 1), "+back": ("forward", -1),
    "+moveright": ("strafe", 1), "+moveleft": ("strafe", -1),
    "+moveup": ("lift", 1), "+movedown": ("lift", -1),
    "+right": ("turn", 1), "+left": ("turn", -1),
    "+lookup": ("pitch", 1), "+lookdown": ("pitch", -1),
    "+rollright": ("roll", 1), "+rollleft": ("roll", -1),
    "+speed": ("fast", 1),
    "+later": ("sun", 1), "+earlier": ("sun", -1),
}  # fmt: skip

# {action: {key: command}}, in the order that the key help lists them.
DEFAULTS: dict[str, dict[str, str]] = {
    "menu": {"TAB": "menu"},
    "this help": {"H": "showkeys"},
    "return to the tour": {"F1": "tour"},
    "take the controls": {"F2": "free"},
    "move": {"W": "+forward", "A": "+moveleft", "S": "+back", "D": "+moveright"},
    "look; also the mouse": {"UP": "+lookup", "LEFT": "+left", "DOWN": "+lookdown", "RIGHT": "+right"},
    "rise or jump, sink": {"SPACE": "+moveup", "C": "+movedown"},
    "roll": {"Q": "+rollleft", "E": "+rollright"},
    "go faster, or run": {"SHIFT": "+speed"},
    "walk, fly": {"G": "walk", "F": "fly"},
    "fire, undo": {"MOUSE1": "fire", "Z": "undo"},
    "free the mouse, until a click": {"ESCAPE": "freemouse"},
    "run the sun back, on": {"COMMA": "+earlier", "PERIOD": "+later"},
    "mute the music": {"M": "toggle MUTE"},
    "mark a view while recording": {"K": "key"},
    "console; also Shift+Escape": {"GRAVE": "toggleconsole"},
    "restart the path": {"F3": "play"},
    "map": {"F4": "toggle DRAW_MAP"},
    "frame-time graph": {"F5": "toggle DRAW_GRAPH"},
    "statistics": {"F6": "toggle DRAW_STATS"},
    "debug views": {"F7": "toggle DEBUG_VIEW"},
    "wireframe": {"F8": "toggle WIREFRAME"},
    "freeze culling and LOD": {"F9": "toggle FREEZE"},
    "fullscreen": {"F11": "toggle FULLSCREEN"},
    "screenshot": {"F12": "screenshot"},
}
EXIT_KEYS = "Cmd+Q" if sys.platform == "darwin" else "Alt+F4"
DEFAULT_BINDINGS = {key: line for bound in DEFAULTS.values() for key, line in bound.items()}


def key_named(word: str) -> str:
    """Return a key's name in KEYS, given any of its spellings, or raise UserError."""
    name = _ALIASES.get(word.upper(), word.upper())
    if name not in KEYS:
        raise UserError(f"there is no key {word!r:.60}.{suggestion(word, KEYS)} Tab lists them after `bind`.")
    return name


def key_help(bindings: dict[str, str]) -> dict[str, str]:
    """Return the rows of the key help, as {keys: action}: the default actions, then other bindings."""

    def shown(key: str) -> str:
        return {"GRAVE": "`", "MOUSE1": "Click"}.get(key, key.capitalize())

    rows = {
        " ".join(
            shown(key) for line in defaults.values() for key in bindings if bindings[key] == line
        ): action
        for action, defaults in DEFAULTS.items()
    }
    rows |= {shown(key): line[:40] for key, line in bindings.items() if line not in DEFAULT_BINDINGS.values()}
    return {keys: action for keys, action in rows.items() if keys} | {EXIT_KEYS: "exit"}
