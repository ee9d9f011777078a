"""Opening a file through rasterio, safely.

Formats such as VRT can name URLs, and GDAL opens side files (.msk, .ovr) with any driver. So it gets
one driver and no sight of the folder, and side_files.py reads those that matter.
"""

import codecs
import warnings
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from terrain_demo.errors import UserError
from terrain_demo.land.files.ascii_grid import from_utf16
from terrain_demo.land.files.raster import check_size, is_usable, unreadable
from terrain_demo.land.files.side_files import crs_text
from terrain_demo.land.files.source import Source
from terrain_demo.land.placement import Placement

Dataset = Any  # rasterio has no type annotations

_LARGEST_DTED = 2**25  # bytes
_OPTIONS = {
    "GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR",
    "AAIGRID_DATATYPE": "Float32",  # or nan among whole numbers is 0
    "GDAL_PAM_ENABLED": "NO",
    "GDAL_CACHEMAX": 48 * 2**20,
    "CPL_VSIL_GZIP_WRITE_PROPERTIES": "NO",
    "GDAL_ERROR_ON_LIBJPEG_WARNING": "YES",  # or a JPEG that is cut short ends in grey
}


class GdalFile(NamedTuple):
    source: Source
    driver: str
    kind: str  # to finish "cannot be read as"

    def open(self) -> Dataset:
        """Use the result inside `reading`."""
        import rasterio  # it is slow to load, and plain images never need it

        with self.reading():
            if (contents := self._contents()) is not None:
                copy = rasterio.MemoryFile(contents)
                dataset = copy.open(self.driver)
                weakref.finalize(dataset, copy.close)
            else:
                dataset = rasterio.open(self._path(), driver=self.driver)
        check_size(self.source, dataset.width, dataset.height)
        return dataset

    def _contents(self) -> bytes | None:
        """For a file that GDAL is not to open itself."""
        if self.driver == "DTED":  # it opens a .aux beside the file whatever it is told
            return self.source.head(_LARGEST_DTED)
        return from_utf16(self.source) if self.driver == "AAIGrid" else None

    def _path(self) -> str:
        """Past any byte order mark or blank lines that an editor has put at the start of a text."""
        head = self.source.head(256) if self.driver == "AAIGrid" else b""
        skipped = len(head) - len(head.removeprefix(codecs.BOM_UTF8).lstrip())
        return f"/vsisubfile/{skipped},{self.source.for_gdal}" if skipped else self.source.for_gdal

    @contextmanager
    def reading(self) -> Iterator[None]:
        import rasterio
        from rasterio._err import CPLE_BaseError
        from rasterio.errors import CRSError, RasterioError

        try:
            with warnings.catch_warnings(action="ignore"), rasterio.Env(**_OPTIONS):
                yield
        except UnicodeEncodeError as error:
            raise UserError(f"{self.source}: has a path that is not valid Unicode. Rename it.") from error
        except (RasterioError, CRSError, CPLE_BaseError, UnicodeDecodeError) as error:
            raise unreadable(self.source, self.kind) from error


def window(dataset: Dataset, rows: slice) -> tuple[tuple[int, int], tuple[int, int]]:
    return rows.indices(dataset.height)[:2], (0, dataset.width)


def own_placement(dataset: Dataset) -> Placement | None:
    placement = Placement(*tuple(dataset.transform)[:6])
    if dataset.transform.is_identity or not is_usable(placement):
        return None
    return placement._replace(crs=crs_text(dataset.crs))
