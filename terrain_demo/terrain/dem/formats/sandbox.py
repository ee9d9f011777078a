"""Lets GDAL read a raster and its side files, and nothing else.

GDAL follows names that it finds in files, and opens masks, overviews and .aux files with any driver, so a
stranger's file could otherwise make it fetch a URL or read a private file. These rules prevent that:

- Only drivers whose formats hold no absolute path or URL may open the raster.
- GDAL is shown a folder in memory that holds only the raster and its side files, so relative names lead
  nowhere else. Each entry is a /vsisparse/ description of the real file, so nothing large is copied.
- That folder lies deep, and a file with enough "../" in a row to climb out of it is refused.
- Overviews are left out, and a mask or .aux is shown only if it is a real TIFF or ERDAS file.
- Files that point elsewhere from the inside (an OVERVIEW_FILE item, HDF5's external data) are refused.

The host program's own use of GDAL is not affected: no driver is removed, and every option is temporary.
"""

import io
import re
import uuid
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from terrain_demo.base.errors import UserError
from terrain_demo.terrain.dem.formats.ascii_grid import from_utf16, text_start
from terrain_demo.terrain.dem.formats.raster import unreadable
from terrain_demo.terrain.dem.formats.side_files import (
    AUX_XML,
    BINARY_SUFFIXES,
    clean_aux_xml,
    clean_world_file,
    is_world_file,
    read_side_text,
    side_files,
)
from terrain_demo.terrain.dem.formats.source import Source
from terrain_demo.terrain.dem.placement import Placement

Dataset = Any  # rasterio has no type annotations

HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"
# Each signature ends in or holds a NUL, past which GDAL's text drivers (VRT, WMS) do not look.
TIFF_SIGNATURE = rb"II[*+]\0|MM\0[*+]"
_ERDAS_SIGNATURE = b"EHFA_HEADER_TAG"
_OPENED_BY_ANY_DRIVER = {".msk": ("GTiff", TIFF_SIGNATURE), ".aux": ("HFA", _ERDAS_SIGNATURE + rb"\0")}
_OPTIONS = {
    "AAIGRID_DATATYPE": "Float32",  # or nan among whole numbers is 0
    "GDAL_CACHEMAX": 48 * 2**20,
    "CPL_VSIL_GZIP_WRITE_PROPERTIES": "NO",
    "GDAL_ERROR_ON_LIBJPEG_WARNING": "YES",  # or a JPEG that is cut short ends in grey
    "GDAL_PAM_ENABLED": "YES",  # these two override what the user's environment may say
    "GDAL_DISABLE_READDIR_ON_OPEN": "NO",
    "CPL_VSIL_CURL_ALLOWED_FILENAME": "none",  # a second barrier, should a URL get through
    "OGR_SQLITE_ALLOW_EXTERNAL_ACCESS": "NO",
}
_MAX_NETCDF_IN_MEMORY = 2**26  # bytes, unless it is compressed or has side files
_MAX_CLIMB = 8  # folders
_NO_SIDE_FILES = {"GDAL_PAM_ENABLED": "NO", "GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR"}


class Sandbox:
    """GDAL's view of one raster. Keep it for as long as any dataset that it opened is in use."""

    def __init__(self, source: Source, kind: str, stand_in: bytes | None = None) -> None:
        """`kind` ends the words "cannot be read as". GDAL sees any `stand_in` in place of the file."""
        self.source, self.kind = source, kind
        self.notes: list[str] = []
        self.world_placement: Placement | None = None
        self.world_file_error: UserError | None = None  # matters only if nothing else places the raster
        self._folder, self._held = _new_folder(), list[Any]()
        self._options, self._is_sparse = _OPTIONS, True
        self.sides = side_files(source)
        with self.reading():
            self.path = self._add_raster(stand_in)
            for name, side in self.sides.items():
                self._add_side_file(name, side)

    @contextmanager
    def reading(self, **options: str) -> Iterator[None]:
        """Set GDAL's options, and turn its errors into messages. All use of a dataset goes inside this."""
        import rasterio  # it is slow to load, and plain images never need it
        from rasterio._err import CPLE_BaseError
        from rasterio.errors import CRSError, RasterioError

        try:
            with warnings.catch_warnings(action="ignore"), rasterio.Env(**self._options, **options):
                yield
        except UnicodeEncodeError as error:
            raise UserError(f"{self.source}: has a path that is not valid Unicode. Rename it.") from error
        except (RasterioError, CRSError, CPLE_BaseError, UnicodeDecodeError) as error:
            raise unreadable(self.source, self.kind) from error

    def open(self, drivers: Sequence[str], path: str | None = None, **options: str) -> Dataset:
        """Open the raster, or the subdataset or side file at `path`, with one of these drivers."""
        from rasterio.io import DatasetReader

        dataset = DatasetReader(path or self.path, driver=list(drivers), sharing=False, **options)
        if dataset.get_tag_item("OVERVIEW_FILE", "OVERVIEWS") is not None:
            dataset.close()
            raise UserError(f"{self.source}: names another file for its overviews. Save it without them.")
        return dataset

    def _add_raster(self, stand_in: bytes | None) -> str:
        """Make the raster itself visible to GDAL, and return the path to open it by."""
        source, name = self.source, self.source.path.name
        if (contents := stand_in or from_utf16(source)) is not None:
            _check_cannot_climb(source, [contents])
            return self._add_bytes(name, contents)
        head = source.head(256)
        if _ERDAS_SIGNATURE in head.upper():
            _check_cannot_climb(source, source.chunks())
        if not head.startswith((b"CDF\1", b"CDF\2", b"CDF\5", HDF5_SIGNATURE)):
            return self._add_link(name, source.gdal_path, source.size, text_start(head))
        # The NetCDF library can read only a real file or plain memory.
        # Only in memory does it notice that a file is cut short.
        is_large = source.size > _MAX_NETCDF_IN_MEMORY and not (source.is_compressed or self.sides)
        contents = None if is_large else source.contents()
        if head.startswith(HDF5_SIGNATURE):
            _check_self_contained(source, contents)
        if contents is None:
            self._options = _OPTIONS | _NO_SIDE_FILES
            return source.gdal_path
        self._is_sparse = False
        return self._add_bytes(name, contents)

    def _add_side_file(self, name: str, side: Source) -> None:
        if name.endswith(AUX_XML):
            self._add_bytes(name, ElementTree.tostring(clean_aux_xml(side), "unicode").encode())
        elif is_world_file(side, self.source):
            try:
                text, self.world_placement = clean_world_file(side)
                self._add_bytes(name, text.encode())
            except UserError as error:
                self.world_file_error = error
        elif side.suffix in _OPENED_BY_ANY_DRIVER and not self._is_harmless(side):
            self.notes.append(f"{side.path.name} is ignored: it is damaged, or refers to other files.")
        elif side.suffix not in (*BINARY_SUFFIXES, ".msk", ".adf"):
            _check_cannot_climb(side, [data := read_side_text(side).encode()])
            self._add_bytes(name, data)
        elif self._is_sparse:
            self._add_link(name, side.gdal_path, side.size)
        else:
            self._add_bytes(name, side.contents())

    def _is_harmless(self, side: Source) -> bool:
        """Return whether a mask or .aux is what its name says, and refers to no file but the raster."""
        driver, signature = _OPENED_BY_ANY_DRIVER[side.suffix]
        if re.match(signature, side.head(16)):
            _check_cannot_climb(side, side.chunks() if driver == "HFA" else ())
            alone = self._link(_new_folder(), "side", side.gdal_path, side.size)
            with suppress(UserError), self.reading(), self.open([driver], alone) as dataset:
                described = dataset.get_tag_item("HFA_DEPENDENT_FILE", "HFA") or ""
                return not re.search(r"[/\\:]", described)
        return False

    def _add_bytes(self, name: str, contents: bytes) -> str:
        if not self._is_sparse:
            return self._hold(self._folder, name, contents)
        return self._add_link(name, self._hold(uuid.uuid4().hex, "bytes", contents), len(contents))

    def _add_link(self, name: str, target: str, size: int, start: int = 0) -> str:
        return self._link(self._folder, name, target, size, start)

    def _link(self, folder: str, name: str, target: str, size: int, start: int = 0) -> str:
        """Return a path in `folder` that reads as the bytes of `target` from `start` to `size`."""
        description = (
            f"<VSISparseFile><Length>{size - start}</Length><SubfileRegion>"
            f'<Filename relative="0">{escape(target)}</Filename>'
            f"<DestinationOffset>0</DestinationOffset><SourceOffset>{start}</SourceOffset>"
            f"<RegionLength>{size - start}</RegionLength></SubfileRegion></VSISparseFile>"
        )
        return f"/vsisparse/{self._hold(folder, name, description.encode())}"

    def _hold(self, folder: str, name: str, contents: bytes) -> str:
        from rasterio.io import MemoryFile

        self._held.append(file := MemoryFile(contents or b"\n", dirname=folder, filename=name))
        return str(file.name)

    def __del__(self) -> None:
        for file in self._held:
            file.close()


def _new_folder() -> str:
    return "terrain-demo/" + "deep/" * _MAX_CLIMB + uuid.uuid4().hex


def _check_cannot_climb(source: Source, chunks: Iterable[bytes]) -> None:
    """Refuse a file that holds a relative path out of the sandbox. GDAL resolves a name's leading "../"."""
    climb, text = b"../" * _MAX_CLIMB, b""
    for chunk in chunks:
        if climb in (text := text[-len(climb) :] + chunk.replace(b"\\", b"/")):
            raise UserError(f"{source}: names a file outside its folder. Convert it to GeoTIFF.")


def _check_self_contained(source: Source, contents: bytes | None) -> None:
    """Refuse an HDF5 file (NetCDF-4, BAG) that links to other files or keeps its samples in them."""
    import h5py

    def points_outside(name: str, link: object) -> bool | None:
        if isinstance(link, h5py.SoftLink):
            return None
        if not isinstance(link, h5py.HardLink):
            return True
        item = file[name]
        return (isinstance(item, h5py.Dataset) and bool(item.external or item.is_virtual)) or None

    try:
        with h5py.File(source.file if contents is None else io.BytesIO(contents), "r", locking=False) as file:
            if file.visititems_links(points_outside):
                raise UserError(f"{source}: keeps its data in other files. Save it as one file.")
    except (OSError, KeyError, RuntimeError, TypeError, ValueError, SystemError) as error:
        raise unreadable(source, "a NetCDF or HDF5 file") from error
