"""The biomes: the kinds of country that decide a land's ground, rock and plants."""

BIOMES = TEMPERATE, ALPINE, DESERT, TROPICAL, ARCTIC, BARREN = (
    "temperate",
    "alpine",
    "desert",
    "tropical",
    "arctic",
    "barren",
)
