"""Where an image lies over a map: by its own coordinates, or else stretched to fit."""

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Floats
from terrain_demo.terrain.dem.formats.bands import Bands
from terrain_demo.terrain.dem.placement import WGS84, Placement
from terrain_demo.terrain.dem.spacing import looks_like_degrees

_PROBES = 18  # along a side of the map, to see whether the image touches it


class Overlay:
    """Converts a land's x and y to the columns and rows of a drape or a cover raster."""

    def __init__(
        self,
        name: object,
        setting: str,
        picture: Bands,
        samples: tuple[int, int],
        cell: tuple[float, float],
        metres: Placement | None,
    ) -> None:
        """`metres` places the land's x and y, if the map has coordinates. The names are for messages."""
        placement = picture.metadata.placement
        self.size = np.array(picture.shape[::-1])
        extent = np.subtract(samples, 1) * cell
        self.is_stretched = not (placement and metres)
        if placement and metres:
            self._land, self._image = metres, placement
            if not self._image.crs and metres.crs and looks_like_degrees(self._image, picture.shape):
                self._image = self._image._replace(crs=WGS84)
            pixels = self.pixels(*np.meshgrid(*np.linspace(0, extent, _PROBES).T)).reshape(2, -1)
            low, high = np.fmin.reduce(pixels, axis=1), np.fmax.reduce(pixels, axis=1)
            if not ((low < self.size) & (high > 0)).all():
                raise UserError(
                    f"{name}: lies outside the map, by its coordinates. Give {setting} an image of the same "
                    "place, or one with no coordinates, which is stretched to fit."
                )
            self.how = "is laid by its own coordinates"
        else:
            # With a pixel for each sample, they are centred on one another.
            overhang = 0.5 if tuple(self.size) == samples else 0
            self._land = Placement(1, 0, 0, 0, -1, extent[1])
            across, down = extent / (self.size - 2 * overhang)
            self._image = Placement(across, 0, 0, 0, down, 0).regridded(-overhang, -overhang)
            self.how = f"is stretched over the map, as {'the map' if placement else 'it'} has no coordinates"

    @property
    def placements(self) -> tuple[Placement, Placement]:
        """The image's and the land's, which are part of a fingerprint."""
        return self._image, self._land

    def pixels(self, x: Floats, y: Floats) -> Floats:
        """Return the image's columns and rows at the land's x and y, shape (2, ...). 0, 0 is its corner."""
        return np.array(self._image.locate(self._land, x, y, self.size[0] / 2))
