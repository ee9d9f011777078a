"""Rough outlines of the Earth's deserts and dry scrublands, good to a degree or so."""

from typing import NamedTuple


class DryRegion(NamedTuple):
    """One region. Its outline is the longitude and latitude of each corner in turn, in degrees."""

    name: str
    is_extreme: bool  # too dry for woods at any height, and for nearly all scrub
    outline: str


_REGIONS = (
    DryRegion(
        "the deserts of Death Valley and the lower Colorado",
        True,
        "-117.6 37.2 -116.6 36.8 -116 35 -114.4 34 -113.6 31.3 -115 31 -116.2 33.4 -116.6 35 -117.6 35.8",
    ),
    DryRegion(
        "the dry West of North America",
        False,
        "-120.6 44 -117 44.2 -112.3 43.8 -112.1 40 -110.8 39.6 -108 39.5 -108.4 37.4 -106 36.6 -104.5 35 "
        "-102 32 -100.5 29 -101 25 -100.3 22.5 -103 23 -106.5 28.5 -108.6 31 -109.6 27 -109.6 23 -112 "
        "24.3 -115.2 27.8 -116.4 31 -116.5 33.6 -118.5 34.8 -118 36 -118.4 37.4 -119.6 39 -120.2 41",
    ),
    DryRegion(
        "the basins of Wyoming",
        False,
        "-110.4 41.1 -110 42.6 -108.6 42.3 -108.8 44.8 -107.6 44.4 -106.3 42.6 -107.5 41",
    ),
    DryRegion(
        "the Atacama and the coast of Peru",
        True,
        "-81.6 -4.5 -80 -5 -76 -12.5 -70 -17 -67 -21 -67 -26 -70 -29.5 -72 -29.5 -71 -19 -77 -14.5",
    ),
    DryRegion(
        "the dry Andes and Patagonia",
        False,
        "-70 -16.5 -66.5 -18 -65.3 -24 -66 -31 -65.5 -38 -63 -41 -65 -48 -69 -52 -71.6 -50.5 -70.6 -42 "
        "-69.6 -34 -71.6 -31 -71 -26",
    ),
    DryRegion(
        "the Sahara",
        True,
        "-17.5 17 -17.3 22 -13 27.8 -9 29 -4 31.3 2 33.3 9 34 11 32.3 19 30.3 25 31.3 29.8 30.7 31.2 29.9 "
        "32.4 31 34.3 31 35 27.5 38.5 18 34 15.5 20 15 0 16",
    ),
    DryRegion(
        "the Arabian deserts",
        True,
        "34.3 31 35.4 31 36.5 33.5 39 35 43 34.3 48 30.5 56.3 26 60 22.5 57 18 52 15.3 45.3 12.8 44.8 17 "
        "42 18 39 20.5 34.3 27.5",
    ),
    DryRegion(
        "the Horn of Africa",
        False,
        "39.5 15.5 43.3 12.5 51.5 12 50 7 45 2 39 1 35.5 2.5 36 5 41.5 5 43.5 9.3 40.2 9.5",
    ),
    DryRegion(
        "the dry lands north of the Sahara",
        False,
        "-10 29 -9 30.8 -4.5 32.4 -2.5 34.6 5 35.6 10 35.3 11 32 0 30",
    ),
    DryRegion(
        "the Namib",
        True,
        "11.5 -15 13 -15 15.3 -22 16.3 -26 17.5 -29 16.3 -29 14 -23 11.3 -18",
    ),
    DryRegion(
        "the Kalahari and the Karoo",
        False,
        "13 -17 17 -20.5 24 -21.5 25 -26 25 -32.5 20 -33.3 17.5 -31 14 -23",
    ),
    DryRegion(
        "the deserts of Iran and Central Asia",
        False,
        "44.5 33.5 49 35.6 54 36.2 53 40 50.5 44.5 54 47 66 47 78 46.7 76 44 68.5 42.6 66.5 38.5 68.5 35 "
        "71.5 32.5 75 29.5 73 25.3 69 23.3 66 25 57 25.3 50 29.5",
    ),
    DryRegion(
        "the Taklamakan and the Gobi",
        True,
        "76 39.5 80 41 88 42.2 93 42.7 94 45 104 44.7 111 44.5 108 40.5 104.5 37.7 98 39.8 94.5 39.3 97 "
        "36.5 91 37 88 38.3 82 36.6 77.5 37.4",
    ),
    DryRegion(
        "the dry heart of Australia",
        False,
        "113 -22 122 -18 133 -18 140 -20.5 145 -26 144 -33 139 -33 132 -32 124 -32 117 -29.5 113 -27",
    ),
)


def dry_region(latitude: float, longitude: float) -> DryRegion | None:
    """Return the first region that holds a place, or None."""
    for region in _REGIONS:
        numbers = list(map(float, region.outline.split()))
        corners = list(zip(numbers[::2], numbers[1::2], strict=True))
        # A line due east from a point inside crosses the outline an odd number of times.
        crossings = sum(
            (y0 > latitude) != (y1 > latitude) and longitude < x0 + (latitude - y0) * (x1 - x0) / (y1 - y0)
            for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True)
        )
        if crossings % 2:
            return region
    return None
