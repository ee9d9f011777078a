"""The credits that the sources require, in their own words."""

from terrain_demo.download.services import MAPTERHORN, TERRAIN_TILES, host_of
from terrain_demo.download.store import Credit

WORLDCOVER = Credit(
    "© ESA WorldCover project 2021 / Contains modified Copernicus Sentinel data (2021) processed by "
    "ESA WorldCover consortium",
    "© ESA WorldCover 2021",
    "WorldCover is licensed under CC BY 4.0.",
)
OPENSTREETMAP = Credit(
    "Place search © OpenStreetMap contributors",
    "© OpenStreetMap",
    "OpenStreetMap is licensed under the ODbL.",
)
OPENSTREETMAP_NAMES = Credit("Names © OpenStreetMap contributors", OPENSTREETMAP.brief, OPENSTREETMAP.notice)
_COPERNICUS = (
    "produced using Copernicus WorldDEM-30 © DLR e.V. 2010-2014 and © Airbus Defence and Space GmbH "
    "2014-2018 provided under COPERNICUS by the European Union and ESA; all rights reserved"
)
_COPERNICUS_NOTICE = (
    "The organisations in charge of the Copernicus programme by law or by delegation do not incur any "
    "liability for any use of the Copernicus WorldDEM-30. All of Mapterhorn's sources are listed at "
    "mapterhorn.com/attribution."
)
# The tiles do not say which of these they hold. The list is that of tilezen/joerd, docs/attribution.md.
_TERRAIN_TILES = (
    "3DEP, SRTM and GMTED2010 data courtesy of the U.S. Geological Survey; ETOPO1, U.S. National Oceanic "
    "and Atmospheric Administration; EU-DEM, produced using Copernicus data and information funded by the"
    " European Union; © Kartverket; © offene Daten Österreichs; © Environment Agency 2015; © Geoscience "
    "Australia 2017; Crown copyright 2011, Land Information New Zealand; INEGI 2016; Open Government "
    "Licence - Canada; ArcticDEM"
)
_TERRAIN_TILES_NOTICE = (
    "ArcticDEM's DEMs were created from DigitalGlobe, Inc., imagery and funded under National Science "
    "Foundation awards 1043681, 1559691, and 1542736. The full wording for each source of Terrain Tiles "
    "is at github.com/tilezen/joerd/blob/master/docs/attribution.md."
)
MAPTERHORN_BRIEF = "Mapterhorn, Copernicus DEM © DLR, Airbus"
MAPTERHORN_PIXELS = 512


def elevation_credit(template: str, tile_pixels: int) -> Credit:
    """Credit an elevation service. Any other is taken as a copy of the one whose tiles are the same size."""
    note = ""
    if template not in (MAPTERHORN, TERRAIN_TILES):
        note = f" {host_of(template)} is taken as a copy of it, by the size of its tiles."
    if tile_pixels == MAPTERHORN_PIXELS:
        return Credit(f"Elevation: Mapterhorn, {_COPERNICUS}", MAPTERHORN_BRIEF, _COPERNICUS_NOTICE + note)
    brief = "Mapzen, USGS, NOAA and others"
    return Credit(f"Elevation: Mapzen Terrain Tiles. {_TERRAIN_TILES}", brief, _TERRAIN_TILES_NOTICE + note)
