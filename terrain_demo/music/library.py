"""Loading libopenmpt, and the C signatures of the calls that we make."""

import ctypes
import ctypes.util
import sys
from ctypes import CFUNCTYPE, c_char_p, c_double, c_int, c_size_t, c_void_p
from functools import cache
from typing import Any

from terrain_demo.base.errors import UserError

_HOW_TO_INSTALL = {
    "win32": "put the DLLs from lib.openmpt.org in a folder on PATH",
    "darwin": "brew install libopenmpt",
}.get(sys.platform, "sudo apt-get install libopenmpt0 libopenal1, or your system's libopenmpt and OpenAL")

# The result, then the arguments that follow the module.
_CALLS: dict[str, tuple[Any, ...]] = {
    "ext_destroy": (None,),
    "ext_get_module": (c_void_p,),
    "ext_get_interface": (c_int, c_char_p, c_void_p, c_size_t),
    "read_interleaved_float_stereo": (c_size_t, c_int, c_size_t, c_void_p),
    "set_repeat_count": (c_int, c_int),
    "set_position_order_row": (c_double, c_int, c_int),
    "get_num_channels": (c_int,),
    "get_num_orders": (c_int,),
    "get_order_pattern": (c_int, c_int),
    "get_pattern_num_rows": (c_int, c_int),
    "get_current_order": (c_int,),
    "get_current_pattern": (c_int,),
    "get_current_row": (c_int,),
    "get_current_speed": (c_int,),
    "get_current_tempo": (c_int,),
    "get_channel_name": (c_void_p, c_int),
    "get_pattern_name": (c_void_p, c_int),
    "format_pattern_row_channel_command": (c_void_p, c_int, c_int, c_int, c_int),
}


class NoLibrary(UserError):
    """libopenmpt is not installed. The message says how to get it."""

    def __init__(self) -> None:
        super().__init__(f"no music, because libopenmpt is missing. To get it: {_HOW_TO_INSTALL}.")


class Interactive(ctypes.Structure):
    """The library's table of calls that change a module as it plays."""

    _fields_ = (
        ("set_current_speed", CFUNCTYPE(c_int, c_void_p, c_int)),
        ("_tempo", c_void_p),
        ("set_tempo_factor", CFUNCTYPE(c_int, c_void_p, c_double)),
        ("_pitch_and_global_volume", c_void_p * 5),
        ("set_channel_volume", CFUNCTYPE(c_int, c_void_p, c_int, c_double)),
        ("get_channel_volume", CFUNCTYPE(c_double, c_void_p, c_int)),
        ("_mutes_and_notes", c_void_p * 6),
    )


@cache
def libopenmpt() -> ctypes.CDLL:
    """Load the library and declare its functions, or raise NoLibrary."""
    try:
        library = ctypes.CDLL(_file_name())
    except OSError as error:
        raise NoLibrary from error
    for name, (result, *arguments) in _CALLS.items():
        call = getattr(library, f"openmpt_module_{name}")
        call.restype, call.argtypes = result, [c_void_p, *arguments]
    create = library.openmpt_module_ext_create_from_memory
    create.restype, create.argtypes = c_void_p, [c_char_p, c_size_t, *[c_void_p] * 7]
    library.openmpt_free_string.restype, library.openmpt_free_string.argtypes = None, [c_void_p]
    return library


def _file_name() -> str:
    if sys.platform == "win32":
        return ctypes.util.find_library("libopenmpt") or "libopenmpt.dll"
    if sys.platform == "darwin":  # only Homebrew's own Python looks in Homebrew's folder
        return ctypes.util.find_library("openmpt") or "/opt/homebrew/lib/libopenmpt.dylib"
    return "libopenmpt.so.0"
