"""The menu's rows: what each shows, and what a change to it does. `menu_items` lists them."""

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from pathlib import Path

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.base.setting_kinds import Choice
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.pilot import Pilot
from terrain_demo.console.interpreter import Console
from terrain_demo.hud.clock import clock_text, day_colours
from terrain_demo.hud.menu import ListRow, SliderRow
from terrain_demo.settings import DECLARED, DEFAULT_PATH, Settings
from terrain_demo.sky.conditions import day_of
from terrain_demo.sky.live_sky import LiveSky
from terrain_demo.sky.weather import nearest_name
from terrain_demo.world.flight_files import SHIPPED_PATHS, is_shipped

_ROUND_NUMBERS = 1, 1.5, 2, 3, 4, 6, 8  # in each power of ten
_SOURCE = "the menu"


class Item:
    """A row of the menu."""

    def __init__(self, label: str, help: str) -> None:
        self.label, self.help = label, help

    def refresh(self) -> None:
        """Look again for what there is to choose from."""


class Slider(Item):
    """A setting's number, on stops that are evenly spaced along the slider and span its range."""

    def __init__(
        self, label: str, name: str, settings: Settings, form: str = "{:g}", step: float | None = None
    ) -> None:
        """`form` formats the number. With no `step` between stops, the steps grow with the number."""
        super().__init__(label, _help(name))
        self.setting, self._settings, self._form = name, settings, form
        kind = DECLARED[name].metadata["kind"]
        low, high = kind.low, kind.high
        if step:
            stops = np.linspace(low, high, round((high - low) / step) + 1)
        else:
            sizes = np.outer(10.0 ** np.arange(8), _ROUND_NUMBERS).ravel()
            stops = np.concatenate([-sizes, [0], sizes]).clip(low, high)
        self._stops: list[float] = np.unique(stops.round(6)).tolist()

    @property
    def value(self) -> float:
        return float(getattr(self._settings, self.setting.lower()))

    def row(self) -> SliderRow:
        return SliderRow(self.label, self._form.format(self.value), self._part(self.value), self._part(0))

    def nudge(self, way: int) -> None:
        """Go to the next stop: to the left for -1, and to the right for 1."""
        index = bisect_right(self._stops, self.value) if way > 0 else bisect_left(self._stops, self.value) - 1
        self._set(self._stops[min(max(index, 0), len(self._stops) - 1)])

    def slide(self, part: float) -> None:
        """Go to the stop that is nearest a part of the way along."""
        self._set(self._stops[round(min(max(part, 0), 1) * (len(self._stops) - 1))])

    def _part(self, value: float) -> float:
        return float(np.interp(value, self._stops, np.linspace(0, 1, len(self._stops))))

    def _set(self, value: float) -> None:
        self._settings.set(self.setting, repr(value + 0.0), source=_SOURCE)


class HourSlider(Slider):
    """The hour that the sky has reached, which TIME_SPEED or a path may have moved on from TIME_OF_DAY."""

    def __init__(self, settings: Settings, sky: LiveSky, pilot: Pilot) -> None:
        super().__init__("Hour", "TIME_OF_DAY", settings, step=1 / 12)
        self._sky, self._pilot = sky, pilot

    @property
    def value(self) -> float:
        hour = self._sky.wanted_hour
        return hour if hour == 24 else hour % 24

    def row(self) -> SliderRow:
        observer = self._pilot.world.observer
        colours = day_colours(day_of(self._settings, observer), observer)
        return SliderRow(self.label, clock_text(self.value), round(self.value / 24, 3), colours=colours)

    def nudge(self, way: int) -> None:
        """Go to the next stop, and on past midnight."""
        last = len(self._stops) - 1
        self._set(self._stops[(round(self.value / 24 * last) + way) % last])


class Options(Item, ABC):
    """A choice of one from a list."""

    @property
    @abstractmethod
    def options(self) -> tuple[str, ...]: ...

    @property
    @abstractmethod
    def chosen(self) -> int: ...

    @abstractmethod
    def choose(self, index: int) -> None: ...

    def row(self) -> ListRow:
        return ListRow(self.label, self.options, self.chosen)

    def nudge(self, way: int) -> None:
        """Choose the option before for -1, and the one after for 1."""
        self.choose((self.chosen + way) % len(self.options))


class SettingOptions(Options):
    """The values that a setting takes."""

    def __init__(self, label: str, name: str, settings: Settings) -> None:
        super().__init__(label, _help(name))
        self._name, self._settings = name, settings
        self._kind: Choice = DECLARED[name].metadata["kind"]

    @property
    def options(self) -> tuple[str, ...]:
        return tuple({"0": "off", "1": "on"}.get(each, each) for each in self._kind.options)

    @property
    def chosen(self) -> int:
        return list(map(self._kind.parse, self._kind.options)).index(
            getattr(self._settings, self._name.lower())
        )

    def choose(self, index: int) -> None:
        self._settings.set(self._name, self._kind.options[index], source=_SOURCE)


class Weathers(SettingOptions):
    """The weather that the sky has or is blending into, which a path may have chosen."""

    def __init__(self, settings: Settings, sky: LiveSky) -> None:
        super().__init__("Weather", "WEATHER", settings)
        self._sky = sky

    @property
    def chosen(self) -> int:
        return self.options.index(nearest_name(self._sky.wanted_weather))


class Flights(Options):
    """The paths that suit the land: its default, ours over a world like ours, and those in this folder."""

    def __init__(self, console: Console, pilot: Pilot, is_busy: Callable[[], bool]) -> None:
        super().__init__("Flight", _help("PATH"))
        self._console, self._settings, self._pilot, self._is_busy = console, console.settings, pilot, is_busy
        # By file name: what to set PATH to, and its folder. None is a path that `play` loaded from elsewhere.
        self._files: dict[str, tuple[str, Path] | None] = {}

    def refresh(self) -> None:
        settings, world = self._settings, self._pilot.world
        folders = SHIPPED_PATHS, Path("paths"), Path()
        found = [file for folder in folders for file in folder.glob("*.[pP][tT][hH]")]
        suits = (each.name for each in found if world.is_procedural or not is_shipped(each))
        self._files = {name: (name, Path()) for name in (DEFAULT_PATH, *sorted(suits, key=str.casefold))}
        self._files[self._find(settings.path) or Path(settings.path).name] = (
            settings.path,
            settings.path_folder,
        )
        playing = self._pilot.flight.path.name
        if Path(playing).suffix and not self._find(playing) and playing != (world.own_path or Path()).name:
            self._files[playing] = None

    @property
    def options(self) -> tuple[str, ...]:
        return tuple(name.removesuffix(".pth").replace("_", " ") for name in self._files)

    @property
    def chosen(self) -> int:
        # `play` and `tour` fly a path and leave PATH as it is.
        name = self._find(self._settings.path if self._is_busy() else self._pilot.flight.path.name)
        return list(self._files).index(name or DEFAULT_PATH)

    def choose(self, index: int) -> None:
        if (chosen := list(self._files.values())[index]) is None:
            self._pilot.restart()
        elif chosen != (self._settings.path, self._settings.path_folder):
            self._settings.set("PATH", *chosen, _SOURCE)
        else:
            try:
                self._pilot.play(path_for(self._pilot.world, *chosen))
            except UserError as error:
                self._console.print(error, is_error=True)

    def _find(self, name: str) -> str | None:
        """Return the file that a name means, which may differ in its letter case or lack its .pth."""
        wanted = Path(name).name.casefold()
        return next((each for each in self._files if each.casefold() in (wanted, f"{wanted}.pth")), None)


class Travel(Options):
    """Whether the camera is on its path, in free flight or on foot."""

    def __init__(self, pilot: Pilot) -> None:
        super().__init__("Camera", "play, fly, walk: Follow the flight, fly freely, or go on foot.")
        self._pilot = pilot

    @property
    def options(self) -> tuple[str, ...]:
        return "on the path", "fly", "walk"

    @property
    def chosen(self) -> int:
        return 0 if self._pilot.on_path else 1 + self._pilot.on_foot

    def choose(self, index: int) -> None:
        if index != self.chosen:
            (self._pilot.restart, self._pilot.fly, self._pilot.walk)[index]()


def menu_items(
    console: Console, sky: LiveSky, pilot: Pilot, is_busy: Callable[[], bool]
) -> list[Slider | Options]:
    """Return the rows from the top down. `is_busy` says that a path may be loading."""
    settings = console.settings
    return [
        HourSlider(settings, sky, pilot),
        Slider("Time speed", "TIME_SPEED", settings, "{:g} h/min"),
        Weathers(settings, sky),
        Slider("Wind", "WIND", settings, "{:g} m/s"),
        Slider("Exposure", "EXPOSURE", settings, "{:g} stops", step=0.25),
        Flights(console, pilot, is_busy),
        Travel(pilot),
        Slider("Field of view", "FOV", settings, "{:g}°", step=1),
        SettingOptions("Labels", "LABELS", settings),
        SettingOptions("Quality", "QUALITY", settings),
    ]


def _help(name: str) -> str:
    return f"{name}: {DECLARED[name].metadata['help']}."
