"""Finding what is wrong with the music before the flight starts."""

from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from terrain_demo.base.errors import say
from terrain_demo.music.library import NoLibrary
from terrain_demo.music.module import Module
from terrain_demo.music.module_file import BUILT_IN_MODULE
from terrain_demo.music.mood import Cue


def check_module(file: Path, cues: Iterable[Cue] = ()) -> None:
    """Raise UserError for a file that cannot be played, and warn of cues that will do nothing.

    A missing library is left for whatever plays the file to report.
    """
    with suppress(NoLibrary), closing(Module(file)) as module:
        names = ", ".join(dict.fromkeys(filter(None, module.orders.values())))
        for section in dict.fromkeys(cue.section for cue in cues):
            if module.order_of(section) is not None:
                continue
            if isinstance(section, int):
                say(f"{file}: has no order {section}. Its last is {max(module.orders)}.")
            elif file == BUILT_IN_MODULE:  # nobody expects their own module to know our places
                say(f"the music has no section called {section!r}. It has {names}.")
