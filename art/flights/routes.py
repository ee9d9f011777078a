"""Where the built-in flights go over data/world.yaml. Heights are above zero; the pilot adds any lacking."""

import math

from art.flights.pilot import Way
from terrain_demo.base.geometry import Point

CASTLE, TOWER = (-150.0, 380.0, 258.0), (-141.0, 397.0, 290.0)
FARM = (-1050.0, -1365.0, 139.0)
_RIVER = [
    (2600, -500),
    (3400, -900),
    (3900, -1700),
    (4900, -1700),
    (5300, -2700),
    (6300, -2900),
    (6500, -3900),
]


def _round(centre: Point, bearings: range, radius: float, height: float, speed: float) -> list[Way]:
    """Circling, with the camera on the centre."""
    return [
        Way((centre[0] + radius * math.sin(turn), centre[1] + radius * math.cos(turn), height), speed, centre)
        for turn in map(math.radians, bearings)
    ]


def _canyon(heights: list[float], speed: float) -> list[Way]:
    """From the mouth upstream."""
    return [Way((x, y, z), speed, pitch=-1) for (x, y), z in zip(_RIVER, heights, strict=False)]


def _tour() -> list[Way]:
    vista = (2000.0, 6000.0, -40.0)
    return [
        Way((-270, 246, 299), 22, vista),
        Way((-268, 440, 292), 48, vista),
        Way((-150, 900, 185), 85, pitch=-2),
        Way((50, 1500, 122), 100, pitch=3),
        Way((50, 2500, 125), 120, pitch=5),
        Way((-450, 3900, 480), 150, pitch=0),
        Way((-1000, 5500, 1200), 175, pitch=0),
        Way((-900, 7400, 1450), 190, pitch=-3),
        Way((400, 8900, 1600), 190, pitch=-3),
        Way((2400, 8800, 1600), 190),
        Way((3200, 7000, 1350), 200),
        Way((3000, 4800, 900), 220, pitch=-6),
        Way((4500, 2100, 600), 250, pitch=-5),
        Way((7000, 700, 430), 240, pitch=-3),
        Way((8300, -1500, 340), 210, pitch=-2),
        Way((8350, -3500, 260), 150, pitch=-2),
        Way((7650, -4450, 190), 110, pitch=-2),
        Way((7050, -4300, 175), 100, pitch=-1),
        *_canyon([165, 170, 180, 190, 210, 200, 180], 110)[::-1],
        Way((1500, -700, 200), 115),
        Way((200, -1500, 195), 95, pitch=-8),
        Way((-750, -1620, 170), 60, FARM),
        Way((-1130, -1530, 162), 42, FARM),
        Way((-1230, -1280, 165), 50),
        Way((-950, -750, 195), 70, pitch=-3),
        Way((-480, -200, 262), 50, CASTLE),
    ]


def _mountains() -> list[Way]:
    places = [
        (-300, 3700, 620), (-1050, 5400, 1180), (-1500, 7000, 1150), (-1100, 8600, 1150), (300, 9300, 1500),
        (1900, 8900, 1550), (3500, 8600, 1250), (5300, 7900, 1250), (6400, 6700, 1450), (6200, 4900, 1500),
        (4700, 4500, 1650), (3200, 5600, 1900), (2000, 6000, 2150), (1100, 5300, 1700), (1500, 4200, 1100),
        (800, 3300, 700),
    ]  # fmt: skip
    return [Way(place, 150, pitch=-2) for place in places]


def _there_and_back() -> list[Way]:
    return [
        *_canyon([150, 150, 160, 150, 165, 150, 160], 90),
        *(
            Way(at, 70)
            for at in [(7000, -4300, 190), (7400, -4900, 225), (7850, -4800, 245), (7750, -4350, 255)]
        ),
        Way((7100, -4300, 265), 80),
        *_canyon([210, 250, 290, 300, 290, 300, 280], 95)[::-1],
        *(Way(at, 65) for at in [(2150, -100, 190), (1750, -150, 175), (1750, -550, 165), (2150, -620, 155)]),
    ]


def _farm() -> list[Way]:
    over_the_fields = [
        (-1130, -1560, 165), (-900, -1800, 175), (-500, -1650, 185), (-380, -1150, 200), (-700, -720, 205),
        (-1250, -650, 200), (-1600, -950, 185), (-1480, -1260, 172),
    ]  # fmt: skip
    return [
        *_round(FARM, range(215, -121, -45), 95, 162, 17),
        *(Way(at, 45, pitch=-7) for at in over_the_fields),
        Way((-1250, -1370, 164), 26, FARM),
    ]


def _castle() -> list[Way]:
    x, y, z = TOWER
    return [
        *_round(CASTLE, range(200, -150, -40), 210, 292, 36),
        *_round(CASTLE, range(200, 79, -40), 140, 280, 32),
        Way((x + 95, y + 30, z - 2), 26, TOWER),
        Way((x + 45, y + 30, z), 22),
        Way((x - 2, y + 16, z + 5), 24),
        Way((x - 70, y + 2, z + 8), 26),
        Way((x - 135, y - 45, z + 6), 20, (x - 100, y - 300, z - 30)),
        Way((x - 155, y - 110, z + 4), 18, (x + 100, y - 130, z - 40)),
        Way((x - 130, y - 175, z + 2), 22, CASTLE),
    ]


def _dawn_to_night() -> list[Way]:
    """The sun clears far mountains at 5.8 h, bearing 79°, and sets by the western ridge at 18.6 h, at 285°.

    From the lake itself that ridge would hide it an hour sooner, so the sunset is seen from over the plateau.
    """
    sunrise, sunset = (19000.0, 6000.0, -200.0), (-20000.0, 8200.0, -400.0)
    summit, moon_over_castle = (1100.0, 6900.0, 2650.0), (-60.0, 270.0, 300.0)
    return [
        # The castle stands out of the fog, against the dawn.
        Way((-700, 215, 312), 24, sunrise, hour=4.75, weather="fog"),
        Way((-520, 235, 312), 25, sunrise, hour=5.45),
        Way((-320, 255, 318), 36, sunrise, hour=5.9),
        Way((200, 420, 380), 115, sunrise, hour=6.4, weather="fog"),
        # Over the lake, and up through the clouds.
        Way((480, 1700, 680), 240, hour=7.6, weather="fair"),
        Way((-500, 3700, 1600), 330, hour=9.3),
        Way((-1400, 5800, 2700), 330, pitch=-8),
        Way((-900, 8100, 3350), 280, summit, hour=11.8, weather="fair"),
        Way((1200, 9100, 3400), 270, summit, hour=13),
        # Down through them, before they close, and bring snow and then rain.
        Way((3000, 8200, 2600), 290, hour=14, weather="fair"),
        Way((3300, 6500, 1600), 290, weather="overcast"),
        Way((3150, 4950, 1150), 260, pitch=-3, hour=15.3, weather="snow"),
        Way((3900, 3200, 820), 290, weather="snow"),
        Way((5100, 1300, 720), 270, hour=16.7, weather="rain"),
        # It clears for the sunset, with the lake and the castle below it.
        Way((5200, -200, 740), 200, sunset, hour=17.7, weather="fair"),
        Way((4300, -900, 740), 150, sunset, hour=18.3),
        Way((3000, -500, 620), 170, sunset, hour=18.65),
        Way((1200, 850, 330), 210, sunset, hour=19.15, weather="fair"),
        # Night at the castle, under the moon.
        Way((-100, 1100, 245), 105, CASTLE, hour=19.8, weather="clear"),
        Way((-400, 740, 262), 50, moon_over_castle, hour=20.7),
        Way((-330, 540, 272), 24, moon_over_castle, hour=21.4),
        Way((-370, 410, 282), 24, CASTLE, hour=22.2, weather="clear"),
        Way((-650, 350, 305), 46, CASTLE, hour=25.5),
        Way((-790, 265, 312), 22, sunrise, hour=28.1, weather="fog"),
    ]


ROUTES = {
    "Default": ("A long tour: the castle, the lake, the mountains, the canyon and the farm.", _tour()),
    "Mountains": ("A loop through the mountains.", _mountains()),
    "Canyon": ("Through the canyon, below its rim, and back.", _there_and_back()),
    "Farm_Loop": ("Round the farm house, and then its fields.", _farm()),
    "Castle": ("Twice round the castle, buzzing the tower on the second pass.", _castle()),
    "Dawn_to_Night": ("From before sunrise to a moonlit night, through every weather.", _dawn_to_night()),
}
