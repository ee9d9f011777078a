"""Renders the pictures of the README and the manual: all of them, or the sets that are named.

Those of real maps need TERRAIN_DEMO_SAMPLES to name the folder that holds the maps.
"""

import argparse
import os
from pathlib import Path

from art.manual import built_in, flight, layers, maps, route

_OF_OUR_WORLD = {"flight": flight.animation, "stills": built_in.stills, "layers": layers.layers}
_OF_SAMPLES = {"tours": maps.tours, "zion": maps.zion, "route": route.film}


def main() -> None:
    samples = os.environ.get("TERRAIN_DEMO_SAMPLES", "")
    known = [*_OF_OUR_WORLD, *(_OF_SAMPLES if samples else ())]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=known, default=known)
    for name in parser.parse_args().only:
        if name in _OF_OUR_WORLD:
            _OF_OUR_WORLD[name]()
        else:
            _OF_SAMPLES[name](Path(samples))


main()
