"""Seeded damage to a sound file of each kind that we parse. Any end but a result or a UserError is a fault.

The tests try a few of each. For many, under a cap on memory: `python -m tests.support.fuzzing 2000 [NAME]`.
"""

import io
import json
import math
import os
import random
import re
import resource
import struct
import sys
import tempfile
import time
import traceback
import warnings
from contextlib import contextmanager, redirect_stderr, suppress
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import shapely

from terrain_demo.base.errors import UserError
from terrain_demo.base.folders import user_state
from terrain_demo.base.geometry import Pose
from terrain_demo.camera.path_file import read_path
from terrain_demo.camera.recorder import Recorder
from terrain_demo.camera.unsaved_work import recover
from terrain_demo.download import names, nearby, surveys, terrarium, worldcover
from terrain_demo.download.coordinates import parse_coordinates
from terrain_demo.download.place import Box
from terrain_demo.download.request import Damaged
from terrain_demo.download.services import Services
from terrain_demo.settings import Settings
from terrain_demo.terrain.edits import Edit
from terrain_demo.world.edits_file import read_edits
from terrain_demo.world.layers.entries import LayerEntry
from terrain_demo.world.layers.loading import load_layers
from terrain_demo.world.tracks.on_map import load_track
from terrain_demo.world.world import open_world
from tests.support import layers, maps, services, tracks
from tests.support.user_files import spoilt, with_wrong_bytes

_ODD_VALUES = [None, True, "", "7", "x", [], {}, [[]], [None], -1, 0, 1e-320, 1e14, 1e308, 10**400, math.nan]
_ODD_VALUES += ["http://[", "\ud800", "\0"]
_ODD_DOUBLES = [math.nan, math.inf, -math.inf, 1e308, -1e14, 1e-320, 0.0, 90.0, 180.0, -360.0]
_ODD_COORDINATES = ["nan", "inf", "-1e308", "1e14", "0", "90", "-90", "180", "-180", "359", "46", "8"]
_WALK = tracks.WALK - [-0.01, 0.99, 0, 0]  # on the map of `layers`
_BOX = Box(7.0, 46.0, 7.3, 46.2)


def damaged(data, dice):
    """Cut short, or with wrong words, bytes, numbers, tags or JSON values."""
    ways = [spoilt, _with_odd_bytes, lambda data, dice: data[: dice.randrange(len(data))]]
    if data.startswith((b"{", b"[")):
        ways += [_with_odd_value] * 5 + [_with_odd_number]
    elif data.lstrip().startswith(b"<"):
        ways += [_with_odd_tags, _with_odd_number] * 3
    else:
        ways += [_with_odd_bytes] * 4
    return dice.choice(ways)(data, dice)


def _with_odd_bytes(data, dice):
    if dice.random() < 0.4:
        return with_wrong_bytes(data, dice, len(data))
    at = dice.choice([found.start() for found in re.finditer(rb"[^\0]", data[: dice.choice([700, 20000])])])
    at -= dice.randrange(min(at, 7) + 1)
    new = dice.choice(
        [struct.pack("<d", dice.choice(_ODD_DOUBLES)), dice.randbytes(1), bytes([dice.randrange(20)])]
    )
    return data[:at] + new + data[at + len(new) :]


def _with_odd_number(data, dice):
    share = dice.choice([0.02, 0.5])

    def change(found):
        return dice.choice(_ODD_COORDINATES).encode() if dice.random() < share else found[0]

    return re.sub(rb"(?<!version=\")(?<![\d:])\d+\.\d+", change, data)


def _with_odd_tags(data, dice):
    """Still well formed, with an element lost, repeated, emptied or moved into another."""
    for _ in range(dice.choice([1, 3])):
        if not (elements := list(re.finditer(rb"(?s)(?=(<([\w:]+)[^>]*>)(.*?)(</\2>))", data))):
            break
        one, other = (dice.choice(elements).group(1, 3, 4) for _ in range(2))
        whole = b"".join(one)
        new = [
            whole * 2,
            one[1],
            one[0] + one[2],
            other[0] + whole + other[2],
            one[0] + b"".join(other) + one[2],
        ]
        data = data.replace(whole, dice.choice(new), 1)
    return data


def _with_odd_value(data, dice):
    documents = [json.loads(line) for line in data.splitlines()]
    for _ in range(dice.choice([1, 1, 3])):
        node, key = documents, dice.randrange(len(documents))
        while isinstance(node[key], list | dict) and node[key] and dice.random() < 0.85:
            node = node[key]
            key = dice.choice(list(node) if isinstance(node, dict) else range(len(node)))
        node[key] = json.loads(json.dumps(dice.choice([*_ODD_VALUES, [node[key]]])))
    return "\n".join(map(json.dumps, documents)).encode()


class Replies:
    """Stands in for a Fetcher, and answers each request from a function of its URL."""

    def __init__(self, reply):
        urls = ("http://127.0.0.1/list", "http://127.0.0.1/coverage")
        self.reply, self.services = reply, Services(urls[:1], urls[:1], urls[:1], urls[:1], urls, 200, 200)
        self.tell = self.has = self.forget = self.note_missing = lambda _: None

    def get(self, request, what):
        data, span = self.reply(request.url), request.span
        try:
            return request.parse(data[span.start : span.stop] if span else data)
        except Damaged as error:
            raise UserError(f"sent {error}") from None

    def get_all(self, requests, what):
        return [self.get(each, what) for each in requests]


class Targets:
    """`cases` has, by name, some sound bytes and a function that reads such bytes and checks the result."""

    def __init__(self, folder):
        self.folder, self.map = folder, layers.write_map(folder)
        self.world = open_world(self.map, Settings())
        self.cases = self._tracks() | self._layers() | self._covers() | self._replies() | self._journals()
        self.cases["coordinates"] = "45°58'35.5\"N, 7°39'31\"E".encode(), self._read_coordinates

    def faults(self, name, seeds):
        """Yield the seed and the exception of each fault."""
        sound, read = self.cases[name]
        with redirect_stderr(io.StringIO()), patch.dict(os.environ, XDG_STATE_HOME=str(self.folder)):
            read(sound)
            for seed in seeds:
                data = damaged(sound, random.Random(f"{name} {seed}"))
                try:
                    with warnings.catch_warnings(action="error"), suppress(UserError):
                        read(data)
                except Exception as error:
                    yield seed, error

    def _written(self, name, data):
        (self.folder / name).write_bytes(data)
        return self.folder / name

    def _tracks(self):
        def read(name, data):
            track = load_track(self._written(name, data), self.world.globe, self.world.land)
            assert np.isfinite(track.route.points).all() and np.isfinite(track.route.figures[:, :3]).all()

        line = {"type": "LineString", "coordinates": _WALK[:, [1, 0, 2]].tolist()}
        files = {
            "gpx": tracks.gpx(_WALK),
            "tcx": tracks.tcx(_WALK),
            "fit": tracks.fit(_WALK),
            "igc": tracks.igc(_WALK),
            "kml": tracks.kml(tracks.line_string(_WALK[:9]), tracks.kml_points(_WALK[:9])),
            "geojson": tracks.geojson(line, times=_WALK[:, 3].tolist()),
            "gx.kml": tracks.kml(tracks.gx_track(_WALK)),
            "kmz": tracks.zipped({"doc.kml": tracks.kml(tracks.gx_track(_WALK)), "a.png": ""}),
            "fit.gz": tracks.gzipped(tracks.fit(_WALK, is_compressed=True)),
        }
        return {
            f"track.{suffix}": (tracks.as_bytes(data), partial(read, f"track.{suffix}"))
            for suffix, data in files.items()
        }

    def _layers(self):
        def read(name, data, sound=None):
            file = self._written(name, data)
            try:
                for layer in load_layers([LayerEntry(file)], self.world.land, self.world.globe, [], []):
                    arrays = layer.areas.points, layer.lines.paths.points, layer.dots.paths.points
                    assert layer.fingerprint and all(np.isfinite(each).all() for each in arrays)
            finally:
                file.write_bytes(sound or data)

        def read_wkb(data):
            (file := self.folder / "wkb.gpkg").unlink(missing_ok=True)
            read(file.name, layers.write_geopackage(file, {"t": [data]}).read_bytes())

        ring = f"<LinearRing>{layers.kml_coordinates(layers.PARK)}</LinearRing>"
        styles = (
            '<StyleMap id="m"><Pair><key>normal</key><styleUrl>#a</styleUrl></Pair></StyleMap><Style id="a">'
            "<LineStyle><width>7.0</width></LineStyle><PolyStyle><color>80ff0000</color></PolyStyle></Style>"
            f"<Placemark><styleUrl>#m</styleUrl><Polygon><outerBoundaryIs>{ring}</outerBoundaryIs></Polygon>"
            "</Placemark>"
        )
        style = {
            "name": "A",
            "stroke": "#f00",
            "stroke-width": 2.5,
            "marker-color": "red",
            "fill-opacity": 0.5,
        }
        features = [layers.feature(layers.in_system(each, 32632), **style) for each in layers.SHAPES]
        at = self.folder
        files = [
            layers.write_geojson(
                at / "layer.json", [layers.feature(each, **style) for each in layers.SHAPES]
            ),
            layers.write_geojson(at / "utm.json", features, crs={"properties": {"name": "EPSG:32632"}}),
            self._written("layer.kml", tracks.kml(tracks.gx_track(_WALK[:4]), styles).encode()),
            self._written("layer.gpx", tracks.gpx(_WALK[:6]).encode()),
            layers.write_geopackage(at / "layer.gpkg", {"t": layers.SHAPES}),
            layers.write_shapefile(at / "area.shp", layers.SHAPES[2:] * 2, 32632),
            layers.write_shapefile(at / "dot.shp", layers.SHAPES[:1] * 3, 4326),
            *(at / each for each in ("area.shx", "area.prj", "dot.dbf")),
        ]
        members = {each.name: each.read_bytes() for each in at.glob("area.*")}
        files.append(self._written("layer.zip", tracks.zipped(members)))
        cases = {
            each.name: (data := each.read_bytes(), partial(read, each.name, sound=data)) for each in files
        }
        return cases | {"wkb": (shapely.GeometryCollection(layers.SHAPES).wkb, read_wkb)}

    def _covers(self):
        def read(name, opened, data):
            self._written(name, data)
            land = open_world(
                self.folder / opened,
                Settings(cover=str(self.folder / name) if opened == "map.tif" else "auto"),
            ).land
            assert np.isfinite(land.patch(np.arange(0, 4000.0, 40), np.arange(0, 4000.0, 40)).forest).all()

        codes = np.random.default_rng(0).choice(np.array([10, 30, 80], np.uint8), (16, 16))
        maps.write_gdal(self.folder / "cover.tif", codes, nodata=0, **maps.degrees(7, 46.07, 0.005))
        maps.write(self.folder / "cover.png", np.dstack([codes, 255 - codes, 0 * codes]))
        maps.write(self.folder / "codes.png", codes // 10)
        cases = {
            name: ((self.folder / name).read_bytes(), partial(read, name, "map.tif"))
            for name in ("cover.tif", "cover.png")
        }
        legend = b"map:\n  file: map.tif\n  cover: codes.png\n  legend: {1: forest, 3: sand, 8: water}\n"
        return cases | {"legend": (legend, partial(read, "legend.yaml", "legend.yaml"))}

    def _replies(self):
        def read_tile(data):
            with suppress(Damaged):
                assert not np.isinf(terrarium.decode_tile(data)).any()

        def read_search(data):
            with (
                patch.object(names.DiskCache, "read", return_value=None),
                patch.object(names.DiskCache, "write"),
            ):
                assert names.find_place("Testhorn", None, Replies(lambda _: data)).box()
            nearby.fetch_names(_BOX, Replies(lambda _: data))

        def read_credits(changed, data):
            replies = credits | {changed: data}
            surveys.fetch_surveys(_BOX, Replies(lambda url: replies.get(url.split("/")[-1], replies["tile"])))

        def read_cog(fetch, data):
            assert fetch(_BOX, Replies(lambda _: data)).samples is not None

        found = services.match("Testhorn", 46.1, 7.1, osm_value="peak", state="A", extent=[7, 46.2, 7.2, 46])
        credits = {
            "list": json.dumps([{"source": "alps", "producer": "A", "license": "B"}]).encode(),
            "coverage": json.dumps({"tiles": ["http://127.0.0.1/{z}/{x}/{y}"], "maxzoom": 9}).encode(),
            "tile": services.vector_tile("glo30", "alps"),
        }
        small = (("blocksize", 128),)
        return {
            **{
                f"tile.{suffix}": (services.elevation_tile(_plain, 9, 266, 182, suffix), read_tile)
                for suffix in ("png", "webp")
            },
            "search": (json.dumps({"features": [found, found]}).encode(), read_search),
            **{f"credits {name}": (data, partial(read_credits, name)) for name, data in credits.items()},
            "cog": (
                services.cog(services.stripes, 45, 6, 3, 200, small),
                partial(read_cog, worldcover.fetch_cover),
            ),
            "big cog": (
                services.cog(services.reflectance, 46, 7, 1, 150, (*small, ("bigtiff", "yes"))),
                partial(read_cog, worldcover.fetch_imagery),
            ),
        }

    def _journals(self):
        def read(data):
            (folder := user_state() / "journal").mkdir(parents=True, exist_ok=True)
            (folder / "a.journal").write_bytes(data)
            try:
                recover()
            except UserError as error:
                raise AssertionError("no journal may keep the window from opening") from error
            assert not (folder / "a.journal").exists()
            for pattern, read_back in (("*.edits", read_edits), ("*.pth", read_path)):
                for file in user_state().glob(pattern):
                    try:
                        read_back(file)
                    except UserError as error:
                        raise AssertionError("what is recovered must open") from error
                    finally:
                        file.unlink()

        def lines(*changes):
            return "\n".join(map(json.dumps, changes)).encode()

        edit = Edit("crater", 40, 40, 30, 7.5)
        recorder = Recorder("mine", Pose((0, 0, 900), 0, 0), (edit,))
        for step in range(1, 4):
            recorder.step(1.0, Pose((90 * step, 9 * step**2, 900), 5 * step, 0), (edit,))
        return {
            "journal of edits": (
                lines(["land", 0, ["map.tif", "1f"]], ["edits", 0, [edit]], ["edits", 1, [edit, edit]]),
                read,
            ),
            "journal of a flight": (
                lines(*([name, 0, each] for name, each in recorder.work().items())),
                read,
            ),
        }

    @staticmethod
    def _read_coordinates(data):
        if found := parse_coordinates(data.decode(errors="replace")[:200]):
            assert abs(found[0]) <= 90 and abs(found[1]) <= 180


def _plain(latitude, longitude):
    return np.rint(500 + 20 * latitude + 0 * longitude)


@contextmanager
def memory_cap(megabytes):
    """Let the process map only so much more."""
    limits = resource.getrlimit(resource.RLIMIT_AS)
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + megabytes * 2**20, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, limits)


def main(count, *wanted):
    with tempfile.TemporaryDirectory() as folder:
        targets = Targets(Path(folder))
        for name in wanted or targets.cases:
            began, kinds = time.process_time(), {}
            with memory_cap(1500):
                for seed, error in targets.faults(name, range(int(count))):
                    place = [
                        each for each in traceback.extract_tb(error.__traceback__) if "site-p" not in each[0]
                    ][-1]
                    kinds.setdefault(
                        f"{Path(place[0]).name}:{place[1]}", f"seed {seed}: {error.__cause__ or error!r:.200}"
                    )
            print(
                f"{name}: {time.process_time() - began:.1f} s",
                *map(" ".join, kinds.items()),
                sep="\n    ",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
