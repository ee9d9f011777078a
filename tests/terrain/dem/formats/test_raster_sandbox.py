"""No raster or side file makes the program open a connection or read an unrelated file."""

import socket
import threading
from contextlib import suppress

import h5py
import numpy as np
import pytest
import rasterio
import rasterio.shutil

from terrain_demo.base.errors import UserError
from terrain_demo.terrain.dem.formats import sandbox
from tests.support.lands import fractal
from tests.support.maps import UTM, degrees, opened, refused, write, write_gdal

HILLS = fractal((121, 121), 200).astype("u1")


class Listener:
    """A loopback port that counts connections and closes them."""

    def __init__(self):
        self.socket, self.connections = socket.create_server(("127.0.0.1", 0)), 0
        self.url = f"http://127.0.0.1:{self.socket.getsockname()[1]}/a.tif"
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while True:
                with self.socket.accept()[0]:
                    self.connections += 1


@pytest.fixture
def listener(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delitem(sandbox._OPTIONS, "CPL_VSIL_CURL_ALLOWED_FILENAME")  # the first barrier must do
    yield (listening := Listener())
    with suppress(OSError):
        listening.socket.shutdown(socket.SHUT_RDWR)
    listening.socket.close()


def vrt(target):
    return (
        '<VRTDataset rasterXSize="121" rasterYSize="121">'
        '<Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2</MDI></Metadata>'
        '<VRTRasterBand dataType="Byte" band="1">'
        f"<SimpleSource><SourceFilename>{target}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"
    )


def use_in_every_way(file, tmp_path):
    land = write(tmp_path / "plain" / "land.npy", HILLS)
    for attempt in (lambda: opened(file), lambda: opened(file.parent), lambda: opened(land, drape=str(file))):
        with suppress(UserError):
            attempt()


def raster(tmp_path, name="a.tif", driver="GTiff"):
    (tmp_path / "map").mkdir()
    heights = HILLS.astype("i2") if driver == "DTED" else HILLS
    source = write_gdal(tmp_path / "source.tif", heights, **degrees(7 - 1 / 240, 47 + 1 / 240, 1 / 120))
    rasterio.shutil.copy(source, tmp_path / "map" / name, driver)
    return tmp_path / "map" / name


def test_the_listener_hears_gdal_when_it_is_not_guarded(tmp_path, listener):
    file = raster(tmp_path)
    file.with_name("a.tif.msk").write_text(vrt(f"/vsicurl/{listener.url}"))
    with suppress(rasterio.errors.RasterioError), rasterio.open(file) as dataset:
        dataset.read_masks(1)
    assert listener.connections


@pytest.mark.parametrize(
    ("name", "driver"),
    [
        ("a.tif", "GTiff"),
        ("a.png", "PNG"),
        ("a.dt0", "DTED"),
        ("a.nc", "netCDF"),
        ("a.img", "HFA"),
        ("a.bil", "EHdr"),
    ],
)
@pytest.mark.parametrize("start", ["", "EHFA_HEADER_TAG", "II*\0"])
def test_side_files_that_are_vrts(tmp_path, listener, name, driver, start):
    file = raster(tmp_path, name, driver)
    for side in (f"{name}.msk", f"{name}.ovr", f"{name}.aux", "a.aux", "a.rrd", f"{name}.msk.ovr"):
        file.with_name(side).write_text(start + vrt(listener.url))
    use_in_every_way(file, tmp_path)
    assert opened(file).facts["nodata_count"] == listener.connections == 0
    assert f"{name}.msk is ignored" in " ".join(opened(file).facts["assumed"])


@pytest.mark.parametrize("name", ["a.vrt", "a.tif", "a.nc", "a.xyz", "a.png"])
def test_formats_that_name_other_files_are_refused(tmp_path, listener, name):
    private = write_gdal(tmp_path / "private.tif", HILLS, **UTM)
    (file := tmp_path / "map" / name).parent.mkdir()
    wms = f'<GDAL_WMS><Service name="TiledWMS"><ServerUrl>{listener.url}</ServerUrl></Service></GDAL_WMS>'
    for text in (vrt(private), vrt(listener.url), wms):
        file.write_text(text)
        use_in_every_way(file, tmp_path)
        assert name in refused(file)
    assert not listener.connections


@pytest.mark.parametrize("where", ["aux.xml", "tiff", "mask"])
def test_an_item_that_names_an_overview_file(tmp_path, listener, where):
    file = raster(tmp_path)
    if where == "aux.xml":
        item = f'<Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">{listener.url}</MDI></Metadata>'
        file.with_name("a.tif.aux.xml").write_text(f"<PAMDataset>{item}</PAMDataset>")
        assert opened(file)
    else:
        holder = file if where == "tiff" else write_gdal(file.with_name("a.tif.msk"), HILLS, **UTM)
        with rasterio.open(holder, "r+") as dataset:
            dataset.update_tags(ns="OVERVIEWS", OVERVIEW_FILE=listener.url)
    use_in_every_way(file, tmp_path)
    assert not listener.connections


def test_an_aux_that_describes_a_url_and_coordinate_systems_that_name_one(tmp_path, listener):
    file = raster(tmp_path)
    write_gdal(
        file.with_name("a.aux"), HILLS, "HFA", aux="yes", dependent_file=f"/vsicurl/{listener.url}", **UTM
    )
    use_in_every_way(file, tmp_path)
    for crs in (listener.url, f"/vsicurl/{listener.url}", f"+proj=longlat +nadgrids={listener.url}"):
        file.with_name("a.tif.aux.xml").write_text(f"<PAMDataset><SRS>{crs}</SRS></PAMDataset>")
        file.with_name("a.prj").write_text(crs)
        use_in_every_way(file, tmp_path)
    assert "names another file" in refused(file) and not listener.connections


@pytest.mark.parametrize("climbs", [1, 2, 3, 4, 5, 7, 10, 11, 12, 13, 14, 20])
def test_a_spill_file_outside_the_folder_is_not_read(tmp_path, listener, climbs):
    (tmp_path / "map").mkdir()
    long_name = "a" * 220  # which leaves room in the file for another
    written = write_gdal(tmp_path / "map" / f"{long_name}.img", HILLS, "HFA", use_spill="YES", **UTM)
    private, whole = written.with_suffix(".ige").rename(tmp_path / "a.ige"), written.read_bytes()
    file = written.rename(tmp_path / "map" / "a.img")
    for target in ("a.ige", str(private)[1:], f"vsicurl/{listener.url}"):
        name = ("../" * climbs + target).encode().ljust(224, b"\0")
        file.write_bytes(whole.replace(f"{long_name}.ige".encode(), name))
        assert "a.img" in refused(file) and not listener.connections


@pytest.mark.parametrize("how", ["storage", "link", "virtual"])
def test_netcdf_that_keeps_its_data_in_another_file(tmp_path, how):
    with h5py.File(tmp_path / "private.h5", "w") as private:
        private["z"] = HILLS
    with h5py.File(tmp_path / "a.nc", "w") as file:
        if how == "storage":
            file.create_dataset("z", (20, 20), "u1", external=[(tmp_path / "private.h5", 0, 400)])
        elif how == "link":
            file["z"] = h5py.ExternalLink(tmp_path / "private.h5", "z")
        else:
            layout = h5py.VirtualLayout(HILLS.shape, "u1")
            layout[:] = h5py.VirtualSource(tmp_path / "private.h5", "z", HILLS.shape)
            file.create_virtual_dataset("z", layout)
    assert "keeps its data in other files" in refused(tmp_path / "a.nc")


def test_reading_leaves_no_file_and_the_hosts_gdal_as_it_was(tmp_path):
    file = raster(tmp_path, "a.bil", "EHdr")
    before = sorted(file.parent.iterdir())
    opened(file)
    assert sorted(file.parent.iterdir()) == before
    (tmp_path / "own.vrt").write_text(vrt(file))
    with pytest.warns(match="geotransform"), rasterio.open(tmp_path / "own.vrt") as dataset:
        np.testing.assert_array_equal(dataset.read(1), HILLS)
