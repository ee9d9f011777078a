"""Every setting, declared once, by topic: its default, type, range and help.

Each field is a setting's name in lower case, and each class's docstring is its heading in the reference.
`settings.py` reads, writes and compares the values.
"""

from dataclasses import dataclass, field, fields
from typing import Any, Literal

from terrain_demo.base.setting_kinds import (
    Addresses,
    Bearing,
    Choice,
    Date,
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

# What must be made again for a change to show. All other settings are read afresh every frame.
Remade = Literal["nothing", "scene", "land", "window", "program"]

_URL = Addresses("an http or https address")
_SWITCH = Choice(False, True)
_PIXELS = Number(1, 16384, whole=True)
_AXIS = Choice(*(sign + axis for axis in ("x", "y", "z", "rx", "ry", "rz") for sign in ("", "-")), "none")


def _setting(
    default: object, kind: Kind, help: str, picture: bool = True, remakes: Remade = "nothing"
) -> Any:
    """`picture` marks the settings that change what a timedemo draws."""
    return field(
        default=default, metadata={"kind": kind, "help": help, "picture": picture, "remakes": remakes}
    )


@dataclass
class _Picture:
    """The window and the picture."""

    screen_width: int = _setting(1280, _PIXELS, "Width of the picture in pixels", remakes="window")
    screen_heigth: int = _setting(
        720, _PIXELS, "Height of the picture in pixels; also spelled SCREEN_HEIGHT", remakes="window"
    )
    screen_depth: int = _setting(32, Choice(16, 32), "Bits of colour in a pixel")
    z_depth: int = _setting(24, Choice(16, 24), "Bits in the depth buffer")
    fullscreen: bool = _setting(
        False, _SWITCH, "Fill the screen, at the desktop's size", False, remakes="window"
    )
    vsync: bool = _setting(True, _SWITCH, "Wait for the display's refresh", False, remakes="window")
    max_fps: int = _setting(240, Number(0, 10000, whole=True), "Cap on the frame rate; 0 for none", False)
    quality: str = _setting(
        "auto",
        Choice("auto", "low", "medium", "high"),
        "Sharpness, anti-aliasing and the light's effects; auto suits the machine",
        remakes="scene",
    )
    render_scale: float | None = _setting(
        None, Number(0.25, 2, auto=True), "The world's pixels for each of the picture's, along a side"
    )
    fov: float = _setting(60.0, Number(5, 140), "Vertical field of view in degrees")
    view_distance: float | None = _setting(
        None, Number(10, 1e8, auto=True), "The far limit in metres", remakes="scene"
    )


@dataclass
class _Flight:
    """The flight."""

    auto_fly: bool = _setting(True, _SWITCH, "Play PATH at start", False, remakes="program")
    path: str = _setting("Default.pth", FileName(), "The flight to play", False)
    time_demo: bool = _setting(
        False, _SWITCH, "Play PATH as a fixed set of frames, report and exit", False, remakes="program"
    )


@dataclass
class _Light:
    """Light and weather."""

    time_of_day: float | str = _setting(16.6, Hour(), "The hour by the sun, which is highest at 12")
    date: str | None = _setting(None, Date(), "The day, which sets the sun's course; auto is late summer")
    time_speed: float = _setting(0.0, Number(-1440, 1440), "Hours that pass in a minute")
    sun: str | None = _setting(None, Bearing(), "A fixed place for the sun, clockwise from north and up")
    weather: str = _setting(
        "fair", Choice("clear", "fair", "overcast", "rain", "snow", "fog"), "Clouds, rain, snow and fog"
    )
    wind: float = _setting(
        6.0, Number(0, 200), "The wind in metres a second, which moves clouds, rain and waves"
    )
    cloud_base: float | None = _setting(
        None, Number(-1e6, 1e6, auto=True), "The height in metres at which the clouds begin"
    )
    exposure: float = _setting(0.0, Number(-8, 8), "Stops brighter than the exposure that suits the hour")


@dataclass
class _WhatIsDrawn:
    """What is drawn."""

    v_shading: bool = _setting(True, _SWITCH, "Lighting", remakes="scene")
    texture_0: bool = _setting(True, _SWITCH, "The base texture", remakes="scene")
    draw_sky: bool = _setting(True, _SWITCH, "The sky; 0 gives a plain clear")
    fog: bool = _setting(True, _SWITCH, "Haze, which also hides the far limit")
    shadows: bool = _setting(True, _SWITCH, "Shadows of the land, of buildings and of trees", remakes="scene")
    draw_props: bool = _setting(True, _SWITCH, "Buildings, models, trees and hedges", remakes="scene")
    draw_water: bool = _setting(True, _SWITCH, "Lakes and rivers; 0 drains them", remakes="land")
    flares: bool = _setting(True, _SWITCH, "The sun's lens flare, and the glow of lights")


@dataclass
class _HowItIsDrawn:
    """How it is drawn."""

    cva: bool = _setting(True, _SWITCH, "1 keeps geometry in GPU buffers; 0 sends it every frame", False)
    cull: bool = _setting(True, _SWITCH, "Leave out what is outside the frustum")
    occlusion: bool = _setting(True, _SWITCH, "Leave out what is behind nearer ground")
    lod: str = _setting("error", Choice("error", "distance", "off"), "How the ground's detail is chosen")
    lod_error: float = _setting(2.0, Number(0.01, 100), 'Pixels that the ground may be off, for LOD "error"')
    scale_distance: float | None = _setting(
        None,
        Number(1, 1e8, auto=True),
        'Metres drawn at full resolution, for LOD "distance"; auto is 100 cells',
    )
    cache_mb: int = _setting(
        1024,
        Number(0, 1e6, whole=True),
        "Disk space for the tiles made from world files; 0 for none",
        False,
        remakes="scene",
    )
    texture_lod: int = _setting(1, Number(1, 5, whole=True), "The finest texture level; 1 is full size")
    texture_timeout: float = _setting(10.0, Number(0, 1e6), "Seconds that an unused texture is kept", False)
    texture_loads_per_frame: int = _setting(
        4, Number(1, 1000, whole=True), "The most textures that are uploaded in a frame", False
    )
    texture_budget_mb: float = _setting(256.0, Number(1, 1e6), "GPU memory for textures")


@dataclass
class _Debugging:
    """Seeing how it works."""

    draw_stats: bool = _setting(True, _SWITCH, "The frame rate and the polygon count")
    stats_frames: int = _setting(
        60, Number(1, 100000, whole=True), "Frames in the statistics' average", False
    )
    draw_graph: bool = _setting(False, _SWITCH, "A graph of frame times, with draw calls and cache use")
    draw_map: bool = _setting(False, _SWITCH, "A small map, with the path and the camera")
    wireframe: bool = _setting(False, _SWITCH, "Draw the edges of triangles only")
    debug_view: str = _setting(
        "none", Choice("none", "lod", "material", "error", "texture"), "What surfaces are coloured by"
    )
    draw_octree: bool = _setting(False, _SWITCH, "The octree's boxes")
    freeze: bool = _setting(False, _SWITCH, "Keep the culling and LOD as they are while the camera moves")


@dataclass
class _Routes:
    """Routes and labels."""

    track: str = _setting(
        "auto", OptionalFile("auto"), "A track to draw under any path; auto is the path's own", remakes="land"
    )
    title: str = _setting("auto", Text(), "The title with which a flight opens; auto is its track's name")
    track_line: bool = _setting(True, _SWITCH, "A track's line")
    track_marker: bool = _setting(True, _SWITCH, "The marker that moves along a track")
    track_figures: bool = _setting(True, _SWITCH, "A track's distance, height, climb and time so far")
    track_profile: bool = _setting(True, _SWITCH, "A track's elevation profile")
    track_totals: bool = _setting(True, _SWITCH, "A track's totals")
    track_pause: bool = _setting(True, _SWITCH, "The pause at a track's highest point")
    track_overview: bool = _setting(True, _SWITCH, "The views of the whole route, first and last")
    units: str = _setting(
        "metric", Choice("metric", "imperial"), "The units of heights and distances on screen"
    )
    labels: bool | str = _setting(
        "auto",
        Choice(False, True, "auto"),
        "Names of places and summits; auto is for routes, downloads and your own names",
    )
    font: str = _setting(
        "auto", OptionalFile("auto"), "A font file for labels and titles; auto is DejaVu Sans"
    )


@dataclass
class _OwnLand:
    """Your own land."""

    cell_size: float | None = _setting(
        None,
        Number(0.001, 1e6, auto=True),
        "Metres between a map's samples; auto is the file's own, or 10",
        remakes="land",
    )
    height_range: float | None = _setting(
        None,
        Number(0.001, 1e6, auto=True),
        "Metres at an image's full white; auto is an eighth of the map's length",
        remakes="land",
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
        "auto", Choice("auto", "little", "big"), "The byte order of a file with no header", remakes="land"
    )
    sea_level: float | None = _setting(
        None, Level(-1e6, 1e6, auto=True), "A map is flooded up to this height", remakes="land"
    )
    biome: str = _setting(
        "auto",
        Choice("auto", "temperate", "alpine", "desert", "tropical", "arctic", "barren"),
        "The kind of country, which sets the ground, rock and plants",
        remakes="land",
    )
    cover: str = _setting(
        "auto", OptionalFile("auto", "download"), "A land-cover raster or splat map for a map", remakes="land"
    )


@dataclass
class _OwnData:
    """Your data on the land."""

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
    drape_title: str = _setting("auto", Text(), "What the legend calls a drape's values", remakes="land")
    contours: float | None = _setting(
        None, Interval(), "The height between contours; auto is a world file's, or else none", remakes="scene"
    )
    draw_legend: bool = _setting(True, _SWITCH, "The legend of a colour map and of contours")
    layers: str = _setting(
        "none", Files(), "Vector files of points, lines and areas to lay over the land", remakes="land"
    )


@dataclass
class _Downloads:
    """Downloads."""

    credits: bool = _setting(True, _SWITCH, "The small print that credits downloaded data")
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
    cover_url: str = _setting("auto", _URL, "The folder of WorldCover's land cover", False, remakes="land")
    imagery_url: str = _setting(
        "auto", _URL, "The folder of WorldCover's satellite colour", False, remakes="land"
    )
    places_url: str = _setting("auto", _URL, "A Photon server, which finds places and their names", False)
    sources_url: str = _setting(
        "auto", Addresses("two addresses", range(2, 3)), "Mapterhorn's list and map of its sources", False
    )


@dataclass
class _MusicAndPlayers:
    """Music and shared flight."""

    music: str = _setting(
        "auto", OptionalFile("auto"), "An IT, XM, S3M or MOD file to play; auto is our own piece", False
    )
    music_volume: float = _setting(0.7, Number(0, 1), "How loud the music is", False)
    mute: bool = _setting(False, _SWITCH, "Silence the music", False)
    player_name: str = _setting("pilot", PlayerName(), "What others see you as in a shared flight", False)


@dataclass
class _Controls:
    """Flying by hand."""

    collide: bool = _setting(
        True, _SWITCH, "Ground, buildings and trunks stop the camera; `noclip` toggles it", False
    )
    fly_speed: float = _setting(1.0, Number(0.01, 100), "A factor on the speed of free flight", False)
    mouse_speed: float = _setting(0.12, Number(0.001, 10), "Degrees of turn for a pixel of movement", False)
    mouse_invert: bool = _setting(False, _SWITCH, "Push the mouse forward to look down", False)
    joy_dead_zone: float = _setting(0.12, Number(0, 0.9), "The part of an axis that is ignored", False)
    joy_strafe: str = _setting("x", _AXIS, "The axis that moves right", False)
    joy_forward: str = _setting("-y", _AXIS, "The axis that moves forward", False)
    joy_lift: str = _setting("-z", _AXIS, "The axis that moves up", False)
    joy_turn: str = _setting("rz", _AXIS, "The axis that turns right", False)
    joy_pitch: str = _setting("rx", _AXIS, "The axis that looks up", False)
    joy_roll: str = _setting("-ry", _AXIS, "The axis that rolls right", False)


@dataclass
class SettingValues(
    _Picture,
    _Flight,
    _Light,
    _WhatIsDrawn,
    _HowItIsDrawn,
    _Debugging,
    _Routes,
    _OwnLand,
    _OwnData,
    _Downloads,
    _MusicAndPlayers,
    _Controls,
):
    """A value for each setting."""


# The settings of each topic, by name.
TOPICS = {topic: {each.name.upper(): each for each in fields(topic)} for topic in SettingValues.__bases__}
