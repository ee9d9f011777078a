"""Layers in the real window."""

import numpy as np

from tests.support.layers import write_geojson
from tests.support.program import eventually


def test_a_layer_comes_with_its_setting_and_follows_its_file(start, folder):
    def save(colour):
        line = {"type": "LineString", "coordinates": [(0, 600), (1200, 600)]}
        style = {"stroke": colour, "stroke-width": 20}
        write_geojson(folder / "a.json", [{"geometry": line, "properties": style}])

    def shows(colour):
        return (np.asarray(window.screen()) == colour).all(axis=2).sum() > 100

    save("magenta")
    window = start(
        "--set", "DRAW_STATS=0", "--set", "RENDER_SCALE=1", "--set", "DRAW_PROPS=0", "--set", "V_SHADING=0"
    )
    window.command("LAYERS a.json")
    eventually(lambda: shows((255, 0, 255)))
    save("cyan")
    eventually(lambda: shows((0, 255, 255)))
