"""Make the textures, the models and the music, and write them where the demo looks for them."""

import argparse
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

from art import close_ground, detail, ground, plants, sky, variation, water
from art.buildings import castle, farm, textures
from art.buildings.export import save_model
from art.music import piece
from art.surface import save_channels, save_surface
from terrain_demo.assets.textures.folders import build_folders

SHIPPED = Path(__file__).resolve().parent.parent / "data"
SURFACES = {
    "ground/grass": ground.grass,
    "ground/heath": ground.heath,
    "ground/forest": ground.forest,
    "ground/rock": ground.rock,
    "ground/scree": ground.scree,
    "ground/snow": ground.snow,
    "ground/sand": ground.sand,
    "ground/soil": ground.soil,
    "buildings/stone": textures.stone,
    "buildings/slate": textures.slate,
    "buildings/tile": textures.tile,
    "buildings/plaster": textures.plaster,
    "buildings/planks": textures.planks,
    "buildings/cobbles": textures.cobbles,
}
MATTE_SURFACES = {
    "ground/litter": close_ground.litter,
    "ground/crag": close_ground.crag,
    "ground/gravel": close_ground.gravel,
    "ground/drift": close_ground.drift,
}
CHANNEL_MAPS = {
    "ground/detail": (detail.blades, detail.rock_grain, detail.dead_leaves),
    "ground/variation": (variation.patches, variation.patches, variation.drift),
    "sky/clouds": (sky.clouds,),
}
RIPPLES, PLANTS = "water/ripples", "plants"
ENDINGS = dict.fromkeys(CHANNEL_MAPS, "_data") | {RIPPLES: "_normal"}  # which tell how each is scaled
MODELS = {"models/castle": castle.castle, "models/farm": farm.farm}
MUSIC, BILLOWS = "music/updraught", "billows"


def main() -> None:
    known = [*SURFACES, *MATTE_SURFACES, *CHANNEL_MAPS, RIPPLES, PLANTS, *MODELS, MUSIC, BILLOWS]
    parser = argparse.ArgumentParser(prog="python -m art", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all of {', '.join(known)}")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="the data folder; default: data")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in known]:
        parser.error(f"nothing is called {', '.join(unknown)}; choose from {', '.join(known)}")

    for name in arguments.names or known:
        # Seeded by name, so adding or changing one leaves the others as they are.
        rng = np.random.default_rng(zlib.crc32(name.encode()))
        stem = arguments.out / ("" if name in (*MODELS, MUSIC, BILLOWS) else "textures/LOD1") / name
        stem = stem.with_name(stem.name + ENDINGS.get(name, ""))
        stem.parent.mkdir(parents=True, exist_ok=True)
        if name in MODELS:
            save_model(MODELS[name](), rng, stem.with_suffix(".glb"))
        elif name == MUSIC:
            stem.with_suffix(".it").write_bytes(piece.module(rng))
        elif name == BILLOWS:
            cube = np.rint(255 * sky.billow_cube(rng)).astype(np.uint8)
            Image.fromarray(cube.reshape(-1, len(cube))).save(stem.with_suffix(".png"), optimize=True)
        elif name in SURFACES:
            save_surface(SURFACES[name](rng), stem)
        elif name in MATTE_SURFACES:
            save_surface(MATTE_SURFACES[name](rng), stem, with_specular=False)
        elif name == RIPPLES:
            save_channels(water.ripples(rng), stem)
        elif name == PLANTS:
            plants.write_plants(arguments.out)
        else:
            save_channels([paint(rng) for paint in CHANNEL_MAPS[name]], stem)
        print(name)
    build_folders(arguments.out / "textures")


if __name__ == "__main__":
    main()
