"""Every setting, declared once: its type, range, default and help."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, get_args

from terrain_demo.base.errors import UserError, say, suggestion
from terrain_demo.base.setting_kinds import (
    Addresses,
    Bearing,
    Choice,
    Date,
    FileList,
    FileName,
    Files,
    Hour,
    Interval,
    Kind,
    Level,
    Number,
    OptionalFile,
    PlayerName,
    Range,
    Text,
)

DEFAULT_PATH = "Default.pth"
_SERIALS = itertools.count()


@dataclass(frozen=True)
class InMenu:
    """Puts a setting in the menu: a number as a slider over its range, and any other as a list."""

    row: int
    label: str
    form: str = "{:g}"  # of a slider's number
    step: float | None = None  # between a slider's stops. With none, the steps grow with the number


class Unasked(str):
    """The source of a setting, when that is a terrain.cfg that was read unasked and so is not trusted."""


URL = Addresses("an http or https address")
SWITCH = Choice(False, True)
PIXELS = Number(1, 16384, whole=True)
AXIS = Choice(*(sign + axis for axis in ("x", "y", "z", "rx", "ry", "rz") for sign in ("", "-")), "none")


# What must be made again for a change to show. All other settings are read afresh every frame.
Remade = Literal["nothing", "scene", "land", "window", "program"]


def _setting(
    default: object,
    kind: Kind,
    help: str,
    picture: bool = True,
    remakes: Remade = "nothing",
    menu: InMenu | None = None,
) -> Any:
    """`picture` marks the settings that change what a timedemo draws."""
    metadata = {"kind": kind, "help": help, "picture": picture, "remakes": remakes, "menu": menu}
    return field(default=default, metadata=metadata)


@dataclass(slots=True)
class Settings:
    """The current value of every setting. Each field is a setting's name in lower case."""

    screen_width: int = _setting(1280, PIXELS, "Width of the picture in pixels", remakes="window")
    screen_heigth: int = _setting(
        720, PIXELS, "Height of the picture in pixels; also spelled SCREEN_HEIGHT", remakes="window"
    )
    screen_depth: int = _setting(32, Choice(16, 32), "Bits of colour in a pixel")
    z_depth: int = _setting(24, Choice(16, 24), "Bits in the depth buffer")
    fullscreen: bool = _setting(
        False, SWITCH, "Fill the screen, at the desktop's size", False, remakes="window"
    )
    vsync: bool = _setting(True, SWITCH, "Wait for the display's refresh", False, remakes="window")
    max_fps: int = _setting(240, Number(0, 10000, whole=True), "Cap on the frame rate; 0 for none", False)

    auto_fly: bool = _setting(True, SWITCH, "Play PATH at start", False, remakes="program")
    path: str = _setting(DEFAULT_PATH, FileName(), "The flight to play", False, menu=InMenu(6, "Flight"))
    time_demo: bool = _setting(
        False, SWITCH, "Play PATH as a fixed set of frames, report and exit", False, remakes="program"
    )

    cva: bool = _setting(True, SWITCH, "1 keeps geometry in GPU buffers; 0 sends it every frame", False)
    v_shading: bool = _setting(True, SWITCH, "Lighting", remakes="scene")
    texture_0: bool = _setting(True, SWITCH, "The base texture", remakes="scene")
    draw_sky: bool = _setting(True, SWITCH, "The sky; 0 gives a plain clear")
    draw_stats: bool = _setting(True, SWITCH, "The statistics")
    stats_frames: int = _setting(60, Number(1, 100000, whole=True), "Frames in their average", False)
    fog: bool = _setting(True, SWITCH, "Haze, which also hides the far limit")
    shadows: bool = _setting(True, SWITCH, "Shadows of the land, of buildings and of trees", remakes="scene")
    draw_props: bool = _setting(True, SWITCH, "Buildings, models, trees and hedges", remakes="scene")
    draw_water: bool = _setting(True, SWITCH, "Lakes and rivers; 0 drains them", remakes="land")
    time_of_day: float | str = _setting(
        16.6, Hour(), "The hour by the sun, which is highest at 12", menu=InMenu(1, "Hour", step=1 / 12)
    )
    date: str | None = _setting(None, Date(), "The day, which sets the sun's course; auto is late summer")
    time_speed: float = _setting(
        0.0, Number(-1440, 1440), "Hours that pass in a minute", menu=InMenu(2, "Time speed", "{:g} h/min")
    )
    sun: str | None = _setting(None, Bearing(), "A fixed place for the sun, clockwise from north and up")
    weather: str = _setting(
        "fair",
        Choice("clear", "fair", "overcast", "rain", "snow", "fog"),
        "Clouds, rain, snow and fog",
        menu=InMenu(3, "Weather"),
    )
    wind: float = _setting(
        6.0,
        Number(0, 200),
        "Metres a second, which move the clouds, rain and waves",
        menu=InMenu(4, "Wind", "{:g} m/s"),
    )
    cloud_base: float | None = _setting(
        None, Number(-1e6, 1e6, auto=True), "The height at which the clouds begin"
    )
    exposure: float = _setting(
        0.0,
        Number(-8, 8),
        "Stops brighter than the exposure that suits the hour",
        menu=InMenu(5, "Exposure", "{:g} stops", 0.25),
    )
    wireframe: bool = _setting(False, SWITCH, "Draw the edges of triangles only")
    cull: bool = _setting(True, SWITCH, "Leave out what is outside the frustum")
    occlusion: bool = _setting(True, SWITCH, "Leave out what is behind nearer ground")
    quality: str = _setting(
        "auto",
        Choice("auto", "low", "medium", "high"),
        "Sharpness and anti-aliasing",
        remakes="scene",
        menu=InMenu(8, "Quality"),
    )
    render_scale: float | None = _setting(
        None, Number(0.25, 2, auto=True), "The world's pixels for each of the picture's, along a side"
    )
    fov: float = _setting(
        60.0, Number(5, 140), "Vertical field of view in degrees", menu=InMenu(7, "Field of view", "{:g}°", 1)
    )
    view_distance: float | None = _setting(
        None, Number(10, 1e8, auto=True), "The far limit in metres", remakes="scene"
    )

    flares: bool = _setting(True, SWITCH, "The sun's lens flare, and the glow of lights")

    units: str = _setting("metric", Choice("metric", "imperial"), "Of the heights and distances on screen")
    track: str = _setting(
        "auto", OptionalFile("auto"), "A track to draw under any path; auto is the path's own", remakes="land"
    )
    title: str = _setting("auto", Text(), "The title with which a flight opens; auto is its track's name")
    track_line: bool = _setting(True, SWITCH, "The track's line")
    track_marker: bool = _setting(True, SWITCH, "The marker that moves along it")
    track_figures: bool = _setting(True, SWITCH, "Its distance, height, climb and time so far")
    track_profile: bool = _setting(True, SWITCH, "Its elevation profile")
    track_totals: bool = _setting(True, SWITCH, "Its totals")
    track_pause: bool = _setting(True, SWITCH, "The pause at its highest point")
    track_overview: bool = _setting(True, SWITCH, "The views of the whole route, first and last")

    labels: bool | str = _setting(
        "auto",
        Choice(False, True, "auto"),
        "Names over the land; auto is for routes, downloads and your own names",
    )
    font: str = _setting(
        "auto", OptionalFile("auto"), "A font file for labels and titles; auto is DejaVu Sans"
    )

    texture_lod: int = _setting(1, Number(1, 5, whole=True), "The finest texture level; 1 is full size")
    texture_timeout: float = _setting(10.0, Number(0, 1e6), "Seconds that an unused texture is kept", False)
    texture_loads_per_frame: int = _setting(4, Number(1, 1000, whole=True), "Most uploads in a frame", False)
    texture_budget_mb: float = _setting(256.0, Number(1, 1e6), "GPU memory for textures")

    debug_view: str = _setting(
        "none", Choice("none", "lod", "material", "error", "texture"), "What surfaces are coloured by"
    )
    draw_octree: bool = _setting(False, SWITCH, "The octree's boxes")
    freeze: bool = _setting(False, SWITCH, "Keep the culling and LOD as they are while the camera moves")
    draw_graph: bool = _setting(False, SWITCH, "A graph of frame times, with draw calls and cache use")
    draw_map: bool = _setting(False, SWITCH, "A small map, with the path and the camera")

    cache_mb: int = _setting(
        1024, Number(0, 1e6, whole=True), "Disk space for made tiles; 0 for none", False, remakes="scene"
    )

    lod: str = _setting("error", Choice("error", "distance", "off"), "How the ground's detail is chosen")
    lod_error: float = _setting(2.0, Number(0.01, 100), 'Pixels that the ground may be off, for LOD "error"')
    scale_distance: float | None = _setting(
        None, Number(1, 1e8, auto=True), 'Metres drawn at full resolution, for LOD "distance"'
    )

    cell_size: float | None = _setting(
        None, Number(0.001, 1e6, auto=True), "Metres between a map's samples", remakes="land"
    )
    height_range: float | None = _setting(
        None, Number(0.001, 1e6, auto=True), "Metres at full white", remakes="land"
    )
    height_scale: float = _setting(1.0, Number(0.0001, 10000), "A factor on all heights", remakes="land")
    encoding: str = _setting(
        "auto",
        Choice("auto", "grey", "terrain-rgb", "terrarium"),
        "How a colour image holds its heights",
        remakes="land",
    )
    raw_width: int | None = _setting(
        None,
        Number(2, 1e6, whole=True, auto=True),
        "Samples in a row of a file with no header",
        remakes="land",
    )
    raw_byte_order: str = _setting(
        "auto", Choice("auto", "little", "big"), "Of a file with no header", remakes="land"
    )
    sea_level: float | None = _setting(
        None, Level(-1e6, 1e6, auto=True), "A map is flooded up to this height", remakes="land"
    )
    drape: str = _setting(
        "none",
        OptionalFile("satellite", "height"),
        "An image or a band of data to lay over a map, or colours by height",
        remakes="land",
    )
    drape_colours: str = _setting(
        "auto", Text(), "A colour map of matplotlib's, or colours to blend", remakes="land"
    )
    drape_range: str | None = _setting(None, Range(), "The values at the colour map's ends", remakes="land")
    drape_title: str = _setting("auto", Text(), "What the legend calls those values", remakes="land")
    contours: float | None = _setting(
        None, Interval(), "Between contours; auto is a world file's, or else none", remakes="scene"
    )
    draw_legend: bool = _setting(True, SWITCH, "The legend of a colour map and of contours")
    biome: str = _setting(
        "auto",
        Choice("auto", "temperate", "alpine", "desert", "tropical", "arctic", "barren"),
        "The kind of country, which sets the ground, rock and plants",
        remakes="land",
    )
    cover: str = _setting(
        "auto", OptionalFile("auto", "download"), "A land-cover raster or splat map for a map", remakes="land"
    )
    layers: str = _setting(
        "none", Files(), "Vector files of points, lines and areas to lay over the land", remakes="land"
    )

    credits: bool = _setting(True, SWITCH, "The small print that credits downloaded data")
    download_limit_mb: int = _setting(
        200, Number(1, 1e6, whole=True), "A download that could be larger is refused", False
    )
    download_cache_mb: int = _setting(
        2048, Number(300, 1e6, whole=True), "Disk space for downloaded places", False
    )
    elevation_url: str = _setting(
        "auto",
        Addresses("one to eight addresses that hold {z}, {x} and {y},", range(1, 9), ("{z}", "{x}", "{y}")),
        "Services of Terrarium tiles, tried in order",
        False,
        remakes="land",
    )
    cover_url: str = _setting("auto", URL, "The folder of WorldCover's land cover", False, remakes="land")
    imagery_url: str = _setting(
        "auto", URL, "The folder of WorldCover's satellite colour", False, remakes="land"
    )
    places_url: str = _setting("auto", URL, "A Photon server, which finds places and their names", False)
    sources_url: str = _setting(
        "auto", Addresses("two addresses", range(2, 3)), "Mapterhorn's list and map of its sources", False
    )

    music: str = _setting("auto", OptionalFile("auto"), "An IT, XM, S3M or MOD file; auto is our own", False)
    music_volume: float = _setting(0.7, Number(0, 1), "How loud it is", False)
    mute: bool = _setting(False, SWITCH, "Silence it", False)
    player_name: str = _setting("pilot", PlayerName(), "What others see you as in a shared flight", False)

    collide: bool = _setting(
        True, SWITCH, "Ground, buildings and trunks stop the camera; `noclip` toggles it", False
    )
    fly_speed: float = _setting(1.0, Number(0.01, 100), "A factor on the speed of free flight", False)
    mouse_speed: float = _setting(0.12, Number(0.001, 10), "Degrees of turn for a pixel of movement", False)
    mouse_invert: bool = _setting(False, SWITCH, "Push the mouse forward to look down", False)
    joy_dead_zone: float = _setting(0.12, Number(0, 0.9), "The part of an axis that is ignored", False)
    joy_strafe: str = _setting("x", AXIS, "The axis that moves right", False)
    joy_forward: str = _setting("-y", AXIS, "The axis that moves forward", False)
    joy_lift: str = _setting("-z", AXIS, "The axis that moves up", False)
    joy_turn: str = _setting("rz", AXIS, "The axis that turns right", False)
    joy_pitch: str = _setting("rx", AXIS, "The axis that looks up", False)
    joy_roll: str = _setting("-ry", AXIS, "The axis that rolls right", False)

    # Not a setting: where the file that gave PATH lies, since PATH is relative to it.
    path_folder: Path = field(default_factory=Path)
    # Nor is this: where each setting was given, such as "terrain.cfg, line 3". Copies share it, so it is
    # replaced and never changed.
    sources: dict[str, str] = field(default_factory=dict, compare=False)
    # Nor this: the settings that were asked for after the cfg file, which come before a path's keys. Each has
    # a number that is new whenever it is set. This too is replaced and never changed.
    asked: dict[str, int] = field(default_factory=dict, compare=False)

    @property
    def size(self) -> tuple[int, int]:
        return self.screen_width, self.screen_heigth

    @property
    def layer_entries(self) -> tuple[object, ...]:
        """The files that LAYERS names, and whatever else Python has given it."""
        layers = self.layers
        return (layers if isinstance(layers, FileList) else Files().files(layers, Path())).entries

    def set(self, name: str, text: str, folder: Path = Path(), source: str = "") -> None:
        """Set a value from its text. File names are relative to `folder`."""
        key = canonical(name)
        kind: Kind = DECLARED[key].metadata["kind"]
        try:
            value = kind.parse(text)
        except ValueError:
            raise UserError(f'{name.upper()} cannot be "{text:.60}". It takes {kind.allowed}.') from None
        is_redirected = isinstance(kind, Addresses) and value not in ("none", getattr(self, key.lower()))
        if is_redirected and isinstance(source, Unasked):
            value = "none"  # whoever gave an address does not want the usual one asked either
            say(
                f'{source}: {key} is taken as "none", since a terrain.cfg that is read unasked may not say '
                "where to connect. If you trust that file, give it with --config."
            )
        setattr(self, key.lower(), value)
        self.sources = self.sources | {key: source or "the console"}
        self.asked = self.asked | {key: next(_SERIALS)}
        if key == "PATH":
            self.path_folder = folder
        elif isinstance(kind, Files):
            setattr(self, key.lower(), kind.files(text, folder))
        elif isinstance(kind, OptionalFile) and getattr(self, key.lower()) not in kind.words:
            setattr(self, key.lower(), str(folder / text))

    def reset(self, key: str, source: str = "") -> None:
        """Restore a setting's default, as though it had never been asked for."""
        self.set(key, str(Settings().listing()[key]), source=source)
        self.asked = {name: serial for name, serial in self.asked.items() if name != key}

    def take(self, key: str, other: "Settings") -> None:
        """Copy one setting from another set, with its source."""
        setattr(self, key.lower(), getattr(other, key.lower()))
        self.sources = self.sources | {key: other.sources.get(key, "")}
        if key == "PATH":
            self.path_folder = other.path_folder

    def take_all(self, other: "Settings") -> None:
        """Copy every value in place, for all that hold this object."""
        for each in fields(Settings):
            setattr(self, each.name, getattr(other, each.name))

    def overrides(self, keys: Iterable[str]) -> dict[str, dict[str, float | str]]:
        """Return the value and the source of each of these settings that is not at its default."""
        now, usual = self.listing(), Settings().listing()
        return {
            key: {"value": now[key], "source": str(self.sources.get(key) or "the caller")}
            for key in keys
            if now[key] != usual[key]
        }

    def those_needing(self, remade: Remade) -> list[object]:
        return [getattr(self, name) for name in _REMAKING[remade]]

    def written(self) -> dict[str, str]:
        """Values by name, as they stand in a cfg file."""
        return {
            name: f'"{each}"' if isinstance(each, str) else f"{each:.12g}"
            for name, each in self.listing().items()
        }

    def listing(self, picture_only: bool = False) -> dict[str, float | str]:
        """Values by name, as a cfg file would give them."""
        return {
            name: _as_written(getattr(self, each.name))
            for name, each in DECLARED.items()
            if each.metadata["picture"] or not picture_only
        }


DECLARED = {each.name.upper(): each for each in fields(Settings) if each.metadata}
_REMAKING = {
    remade: [each.name for each in DECLARED.values() if each.metadata["remakes"] == remade]
    for remade in get_args(Remade)
}
# These say how to read one map, so they would spoil another. With PATH, they stay with their land.
MAP_OVERRIDES = (
    *("CELL_SIZE", "HEIGHT_RANGE", "HEIGHT_SCALE", "ENCODING"),
    *("RAW_WIDTH", "RAW_BYTE_ORDER", "SEA_LEVEL", "DRAPE", "BIOME", "COVER"),
    *("DRAPE_COLOURS", "DRAPE_RANGE", "DRAPE_TITLE"),
)
PER_LAND = (*MAP_OVERRIDES, "PATH", "TRACK", "LAYERS")
SPELLINGS = {name: name for name in DECLARED} | {"SCREEN_HEIGHT": "SCREEN_HEIGTH"}


def canonical(name: str) -> str:
    if name.upper() not in SPELLINGS:
        raise UserError(f"there is no setting {name!r:.60}.{suggestion(name, SPELLINGS)}")
    return SPELLINGS[name.upper()]


def _as_written(value: float | str | None) -> float | str:
    if value is None:
        return "auto"
    if value == -math.inf:
        return "none"
    return int(value) if isinstance(value, bool) else value
