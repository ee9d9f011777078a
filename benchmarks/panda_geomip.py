"""Panda3D's older terrain, GeoMipTerrain, in the same harness. It is not lit."""

import numpy as np
import panda3d.core as p3d

from benchmarks.panda_terrain import PandaTerrain, load_shader
from terrain_demo.base.geometry import View


class PandaGeoMip(PandaTerrain):
    def configure(self, chunk_size: int, coarseness: float, lit: bool) -> None:
        """Blocks halve their grid at every 1024 / `coarseness` samples from the eye."""
        if self._terrain.is_empty():
            levels = np.pad(self._levels, (0, 1), mode="edge")
            texture, image = p3d.Texture(), p3d.PNMImage()
            texture.setup_2d_texture(*levels.shape, p3d.Texture.T_unsigned_short, p3d.Texture.F_luminance)
            texture.set_ram_image(levels.tobytes())
            texture.store(image)
            self._geomip = p3d.GeoMipTerrain("terrain")
            self._geomip.set_heightfield(image)
            self._geomip.set_block_size(chunk_size)
            self._terrain = self._geomip.get_root()
            self._terrain.reparent_to(self._scene)
            self._terrain.set_scale(self._cell, self._cell, self._relief)
            self._shaders = {name: load_shader("geomip", name) for name in ("unlit", "depth")}
        self._geomip.set_factor(1024 * self._cell / coarseness)
        self._geomip.generate()

    def _aim(self, view: View) -> None:
        super()._aim(view)
        self._camera.set_z(view.eye[2] - self._floor)  # this terrain's lowest point is at zero
        self._geomip.set_focal_point(p3d.LPoint3f(*view.eye))
        self._geomip.update()
