"""Paint the textures and write them where the demo looks for them."""

import argparse
import zlib
from pathlib import Path

import numpy as np

from art import detail, ground, sky, variation
from art.surface import save_channels, save_surface

SHIPPED = Path(__file__).resolve().parent.parent / "data" / "textures" / "LOD1"
SURFACES = {
    "ground/grass": ground.grass,
    "ground/heath": ground.heath,
    "ground/forest": ground.forest,
    "ground/rock": ground.rock,
    "ground/scree": ground.scree,
    "ground/snow": ground.snow,
    "ground/sand": ground.sand,
    "ground/soil": ground.soil,
}
CHANNEL_MAPS = {
    "ground/detail": (detail.blades, detail.rock_grain, detail.grit),
    "ground/variation": (variation.patches, variation.patches, variation.drift),
    "sky/clouds": (sky.clouds,),
}


def main() -> None:
    known = [*SURFACES, *CHANNEL_MAPS]
    parser = argparse.ArgumentParser(prog="python -m art", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all of {', '.join(known)}")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="default: data/textures/LOD1")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in known]:
        parser.error(f"no texture called {', '.join(unknown)}; choose from {', '.join(known)}")

    for name in arguments.names or known:
        # Seeded by name, so adding or changing one texture leaves the others as they are.
        rng = np.random.default_rng(zlib.crc32(name.encode()))
        stem = arguments.out / name
        stem.parent.mkdir(parents=True, exist_ok=True)
        if name in SURFACES:
            save_surface(SURFACES[name](rng), stem)
        else:
            save_channels([paint(rng) for paint in CHANNEL_MAPS[name]], stem)
        print(name)


if __name__ == "__main__":
    main()
