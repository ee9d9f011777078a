"""How large each texture is on screen: the pixels that one copy of it spans, where it is nearest."""

from collections.abc import Iterable

from terrain_demo.assets.materials import Material
from terrain_demo.assets.textures.cache import MipRequests

# Metres to one copy of each texture.
VARIATION_PERIOD, RIPPLE_PERIOD, CLOUD_PERIOD, _PLANT_ATLAS = 16384.0, 128.0, 32768.0, 240.0
SLANT = 1.5  # a surface in a corner of the picture, or a stretched part of it, is this much larger
# The detail texture's scale follows the distance, and the clouds' map gives them their shape in any view.
_FIXED_PIXELS = 1024.0
_METRES_A_COPY = {"plant": _PLANT_ATLAS, "water": RIPPLE_PERIOD, "tree": 0.16, "undergrowth": 1.5}


def mip_requests(sizes: Iterable[tuple[Material, float]], is_textured: bool) -> MipRequests:
    """Return the requests of materials in sight, given the pixels that each one's nearest surface gives it.

    For a prop that is the size of one copy of its textures, for a model that of the whole, and for anything
    else a metre.
    """
    requests: MipRequests = {}
    for material, size in sizes:
        # A cut-out's shape is in its texture, so it is needed even with TEXTURE_0 off.
        if size and (is_textured or material.has_alpha or material.shader not in ("ground", "prop")):
            for texture in material.maps:
                is_fixed = texture is material.colour and material.shader in ("ground", "water", "sky")
                pixels = _FIXED_PIXELS if is_fixed else SLANT * size * _METRES_A_COPY.get(material.shader, 1)
                requests[texture] = max(requests.get(texture, 0.0), pixels)
    return requests
