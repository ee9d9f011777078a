"""What the renderer is told of a scene, once."""

from typing import NamedTuple

from terrain_demo.assets.materials import Material
from terrain_demo.assets.textures.texture import Texture
from terrain_demo.quality import Quality
from terrain_demo.render.surface_cache.cartography import Cartography
from terrain_demo.terrain.heightfield import Land
from terrain_demo.visibility.prop_meshes import PropMeshes
from terrain_demo.world.site import Site


class SceneData(NamedTuple):
    """All that the renderer is told of a scene, besides each frame's draw list."""

    land: Land
    materials: list[Material]  # that batches may have; the ground's is first
    sky: Material
    textures: list[Texture]
    props: PropMeshes
    site: Site
    has_sea: bool
    has_lamps: bool
    shadow_squares: int | None  # in the shadow map; None if nothing casts a shadow, not even the land
    quality: Quality
    has_plants: bool
    cartography: Cartography
