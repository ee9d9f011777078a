"""A server on loopback that answers as the map services' manuals say, and misbehaves when told to."""

import gzip
import io
import json
import re
import threading
import time
import warnings
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import numpy as np
import rasterio.shutil
from PIL import Image
from rasterio.io import MemoryFile
from rasterio.transform import Affine

from tests.support.maps import in_colours

PEAK = 46.0, 8.0
PAGE = b"<!DOCTYPE html><html><body>Please sign in.</body></html>"


def waves(latitude, longitude):
    """Ground that repeats round the Earth, and is steep enough to show a shift of a metre."""
    return 1500 + 300 * np.sin(np.radians(latitude * 16000)) + 200 * np.cos(np.radians(longitude * 12000))


def stripes(latitude, longitude):
    """Woods, grass, rock and crops in squares of a fiftieth of a degree."""
    return np.array([[10, 30], [60, 40]], np.uint8)[
        np.floor(latitude * 50).astype(int) % 2, np.floor(longitude * 50).astype(int) % 2
    ]


def reflectance(latitude, longitude):
    """Red, green, blue and infrared: red where `stripes` has woods, and otherwise blue."""
    is_red = stripes(latitude, longitude) == 10
    return np.array(
        [np.where(is_red, *each) for each in ((3000, 300), (300, 300), (300, 3000), (9, 9))], "u2"
    )


def match(name, latitude, longitude, **more):
    return {
        "geometry": {"type": "Point", "coordinates": [longitude, latitude]},
        "properties": {"name": name, **more},
    }


@cache
def elevation_tile(ground, zoom, x, y, suffix):
    side = 512 if suffix == "webp" else 256
    across, down = ((each + (np.arange(side) + 0.5) / side) / 2**zoom for each in (x, y))
    latitude, longitude = np.degrees(np.arctan(np.sinh(np.pi * (1 - 2 * down))))[:, None], across * 360 - 180
    heights = np.broadcast_to(ground(latitude, longitude), (side, side))
    if np.isnan(heights).all():
        return None
    picture = Image.fromarray(in_colours(np.nan_to_num(heights), "terrarium"))
    picture.save(stream := io.BytesIO(), suffix, lossless=True, method=0, quality=0, compress_level=1)
    return stream.getvalue()


@cache
def cog(values, south, west, degrees, side, options=()):
    centres = (np.arange(side) + 0.5) * degrees / side
    bands = values((south + degrees - centres)[:, None], west + centres).reshape(-1, side, side)
    place = {
        "crs": "EPSG:4326",
        "transform": Affine(degrees / side, 0, west, 0, -degrees / side, south + degrees),
    }
    options = {"driver": "COG", "compress": "deflate", "blocksize": 256, "resampling": "nearest"} | dict(
        options
    )
    with warnings.catch_warnings(action="ignore"), MemoryFile() as plain, MemoryFile() as optimised:
        with plain.open(
            "GTiff", side, side, len(bands), dtype=bands.dtype.name, nodata=0, **place
        ) as dataset:
            dataset.write(bands)
        rasterio.shutil.copy(plain.name, optimised.name, **options)
        return optimised.read()


def vector_tile(*sources):
    def field(number, data):
        return bytes([number << 3 | 2, len(data)]) + data

    values = b"".join(field(4, field(1, each.encode())) for each in sources)
    return field(3, b"\x78\x02" + field(1, b"coverage") + field(3, b"source") + values)


class Services(ThreadingHTTPServer):
    """All the services on one port. `fault(path)` may return a status, or a word that `Handler` knows."""

    def __init__(self, ground=waves, max_zoom=12):
        super().__init__(("127.0.0.1", 0), Handler)
        self.ground, self.max_zoom, self.cover, self.imagery = ground, max_zoom, stripes, reflectance
        self.cog_side, self.cog_options = 1200, ()
        self.matches = [match("Testhorn", *PEAK, country="Helvetia", osm_value="peak")]
        self.nearby = []  # matches with an osm_key and an osm_value, for /reverse
        self.files, self.fault, self.retry_after = {}, lambda path: None, "0"
        self.latency, self.bytes_a_second, self.sent, self.link = 0.0, 0, 0, threading.Lock()
        self.asked, self.is_open, self.is_closed = (
            [],
            threading.Event(),
            False,
        )  # a stall ends when it is open
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def settings(self):
        return {
            "elevation_url": self.url + "/tiles/{z}/{x}/{y}.webp",
            "cover_url": f"{self.url}/cover",
            "imagery_url": f"{self.url}/imagery",
            "places_url": f"{self.url}/api",
            "sources_url": f"{self.url}/attribution.json {self.url}/coverage.json",
        }

    @property
    def environment(self):
        return {f"TERRAIN_DEMO_{name.upper()}": url for name, url in self.settings.items()}

    def paths(self, start=""):
        return [path for path, _ in self.asked if path.startswith(start)]

    def close(self):
        self.is_closed = True
        self.is_open.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        pass  # a client may hang up at any time

    def nearest(self, asked):
        latitude, longitude, radius, limit = (
            float(asked[key][0]) for key in ("lat", "lon", "radius", "limit")
        )

        def km(each):
            east, north = each["geometry"]["coordinates"]
            return 111.2 * np.hypot(north - latitude, (east - longitude) * np.cos(np.radians(latitude)))

        tagged = [
            each
            for each in self.nearby
            if "{osm_key}:{osm_value}".format(**each["properties"]) in asked["osm_tag"]
        ]
        return [each for each in sorted(tagged, key=km) if km(each) <= radius][: int(limit)]

    def content(self, path):
        if path in self.files:
            return self.files[path]
        if found := re.fullmatch(r"/tiles/(\d+)/(\d+)/(\d+)\.(png|webp)", path):
            zoom, x, y = map(int, found.groups()[:3])
            exists = self.ground and zoom <= self.max_zoom and max(x, y) < 2**zoom
            return elevation_tile(self.ground, zoom, x, y, found[4]) if exists else None
        name = r"ESA_WorldCover_10m_2021_v200_([NS])(\d\d)([EW])(\d\d\d)"
        for pattern, values, degrees in (
            (rf"/cover/{name}_Map.tif", self.cover, 3),
            (rf"/imagery/[NS]\d\d/{name}_S2RGBNIR.tif", self.imagery, 1),
        ):
            if values and (found := re.fullmatch(pattern, path)):
                south, west = (int(found[at + 1]) * (-1 if found[at] in "SW" else 1) for at in (1, 3))
                exists = south % degrees == west % degrees == 0 and -180 <= west < 180
                return cog(values, south, west, degrees, self.cog_side, self.cog_options) if exists else None
        if path.startswith("/api?"):
            text = parse_qs(urlsplit(path).query)["q"][0].casefold()
            features = [each for each in self.matches if text in each["properties"]["name"].casefold()]
            return json.dumps({"type": "FeatureCollection", "features": features}).encode()
        if path.startswith("/reverse?"):
            return json.dumps({"features": self.nearest(parse_qs(urlsplit(path).query))}).encode()
        if path == "/attribution.json":
            sources = [("glo30", "DLR"), ("alps", "Alpine Survey"), ("far", "Far Survey")]
            return json.dumps(
                [{"source": a, "producer": b, "license": "CC BY 4.0"} for a, b in sources]
            ).encode()
        if path == "/coverage.json":
            return json.dumps({"tiles": [self.url + "/coverage/{z}/{x}/{y}.mvt"], "maxzoom": 14}).encode()
        return gzip.compress(vector_tile("glo30", "alps")) if path.startswith("/coverage/") else None


class Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_GET(self):
        server, path = self.server, self.path
        if server.is_closed:
            raise ConnectionAbortedError
        server.asked.append((path, self.headers))
        time.sleep(server.latency)
        path = "/" + path.split("/", 3)[3] if path.startswith("http://") else path  # as a proxy is asked
        fault = server.fault(path)
        if fault == "stall":
            server.is_open.wait(60)
        if isinstance(fault, int):
            return self.reply(fault, b"no", {"Retry-After": server.retry_after})
        if fault in ("page", "unmarked page"):
            return self.reply(200, PAGE, {"Content-Type": "text/html"} if fault == "page" else {})
        if fault and fault.startswith(("/", "file:")):
            return self.reply(302, b"", {"Location": fault})
        if (data := server.content(path)) is None:
            return self.reply(404, PAGE, {"Content-Type": "text/html"})
        status, headers = 200, {}
        if (
            span := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        ) and fault != "no ranges":
            first, last = int(span[1]), min(int(span[2]), len(data) - 1)
            status, headers = 206, {"Content-Range": f"bytes {first}-{last}/{len(data)}"}
            data = data[first : last + 1]
        half = len(data) // 2
        data = {"short": data[:half], "spoilt": data[:half] + bytes(9) + data[half + 9 :]}.get(fault, data)
        self.reply(status, data + bytes(5 * 2**20 * (fault == "huge")), headers, is_cut=fault == "cut")

    def reply(self, status, data, headers, is_cut=False):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(data)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.close_connection, server = is_cut, self.server
        data = data[: len(data) // 2] if is_cut else data
        with suppress(OSError):
            for first in range(0, len(data), 2**15):
                piece = data[first : first + 2**15]
                with server.link:  # every connection shares one line
                    time.sleep(len(piece) / server.bytes_a_second if server.bytes_a_second else 0)
                    server.sent += len(piece)
                self.wfile.write(piece)

    def log_message(self, *_):
        pass
