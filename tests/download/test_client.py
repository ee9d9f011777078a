"""How we treat servers, and what we keep, when they work and when they do not."""

import time
from concurrent.futures import CancelledError
from contextlib import closing
from pathlib import Path

import pytest

import terrain_demo as td
from terrain_demo.base.background import in_background
from terrain_demo.download import client, store
from terrain_demo.download.fetcher import Fetcher
from terrain_demo.download.place import Place
from terrain_demo.download.request import MAX_AT_ONCE, Request
from terrain_demo.download.services import ServiceError, Services
from terrain_demo.download.terrarium import decode_tile
from terrain_demo.settings import Settings
from terrain_demo.world.downloaded import order_for
from tests.support.program import eventually
from tests.support.services import PEAK

pytestmark = pytest.mark.quick

TILE = "/tiles/3/4/2.png"


@pytest.fixture
def fetcher(server):
    with closing(Fetcher(Services.of(Settings()))) as fetcher:
        yield fetcher


def tile(server, path=TILE):
    return Request(server.url + path, decode_tile, 4 * 2**20)


def fetched(radius=1.5, place=PEAK, **settings):
    return order_for(Place("there", *place, radius), Settings(**settings)).fetch()


def size(folder):
    return sum(file.stat().st_size for file in Path("cache", folder).rglob("*") if file.is_file())


@pytest.mark.parametrize(
    ("fault", "cause", "attempts"),
    [
        (500, "answered 500", 4),
        (429, "answered 429", 4),
        (403, "answered 403", 1),
        ("page", "sent a web page", 4),
        ("unmarked page", "not a whole PNG", 4),
        ("cut", "broke off", 4),
        ("short", "not a whole PNG", 4),
        ("spoilt", "not a whole PNG", 4),
        ("huge", "more than the limit", 1),
        (TILE, "redirects too often", 4),
        ("file:///nothing", "not secure", 1),
    ],
)
def test_a_failure_is_retried_within_bounds_named_and_never_kept(server, fetcher, fault, cause, attempts):
    server.fault = lambda path: fault
    with pytest.raises(ServiceError, match=rf"^127\.0\.0\.1:\d+ .*{cause}"):
        fetcher.get(tile(server), "it")
    assert len(server.asked) == attempts and not size("downloads")
    server.fault = lambda path: fault if len(server.asked) == attempts + 1 and attempts > 1 else None
    assert fetcher.get(tile(server), "it").min() > 900


def test_a_stall_times_out(server, fetcher, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT", 0.05)
    server.fault = lambda path: "stall"
    with pytest.raises(ServiceError, match="did not answer in time"):
        fetcher.get(tile(server), "it")
    eventually(lambda: len(server.asked) == 2)


def test_a_stalled_download_can_be_cancelled_and_asks_for_few_things_at_once(server, fetcher):
    server.fault = lambda path: "stall"
    job = in_background(fetcher.get_all, [tile(server, f"/tiles/5/{x}/2.png") for x in range(20)], "them")
    eventually(lambda: len(server.asked) == MAX_AT_ONCE and fetcher.status == "them, 0 of 20")
    fetcher.cancel()
    assert isinstance(job.exception(), CancelledError) and len(server.asked) == MAX_AT_ONCE


def test_retry_after_is_honoured_unless_it_is_too_long(server, fetcher):
    times = []
    server.retry_after, server.fault = (
        "1",
        lambda path: times.append(time.monotonic()) or (429 if len(times) == 1 else None),
    )
    assert fetcher.get(tile(server), "it") is not None and times[1] - times[0] >= 1
    server.retry_after, server.fault = "Fri, 01 Jan 2100 00:00:00 GMT", lambda path: 503
    with pytest.raises(ServiceError, match=r"asks for \d+ s of rest"):
        fetcher.get(tile(server, "/tiles/0/0/0.png"), "it")
    assert len(server.asked) == 3


def test_we_say_who_we_are_and_whom_we_ask(server, fetcher, capsys):
    server.fault = lambda path: TILE if path == "/moved?key=secret" else None
    assert fetcher.get(tile(server, "/moved?key=secret"), "it") is not None
    assert server.asked[0][1]["User-Agent"].startswith(f"terrain-demo/{td.__version__} ")
    assert (
        f"Asking 127.0.0.1:{server.server_port}.\n" in (said := capsys.readouterr().err)
        and "secret" not in said
    )


def test_the_environments_proxy_is_used(server, fetcher, monkeypatch):
    for name, value in (("http_proxy", server.url), ("no_proxy", ""), ("NO_PROXY", "")):
        monkeypatch.setenv(name, value)
    assert fetcher.get(tile(server), "it") is not None
    assert server.paths() == [server.url + TILE]  # only a proxy is asked for a whole URL


def test_an_interrupted_download_goes_on_and_nothing_is_fetched_twice(server, fetcher):
    middle = "/tiles/12/2139/1456.webp"

    def fail_once_the_middle_is_kept(path):
        if path == "/tiles/12/2138/1457.webp":
            return eventually(lambda: fetcher.has(tile(server, middle))) and 500

    server.fault = fail_once_the_middle_is_kept
    with pytest.raises(td.UserError, match=r"answered 500.*terrain-demo FILE"):
        fetched()
    assert not size("places")
    server.fault = lambda path: None
    assert fetched().heights
    assert server.paths().count(middle) == 1
    before = len(server.paths("/tiles/12")), len(server.paths("/cover/"))
    assert fetched(1.4).cover and (len(server.paths("/tiles/12")), len(server.paths("/cover/"))) == before


def test_a_place_once_seen_opens_with_no_network_and_a_damaged_file_is_made_again(server):
    with td.Terrain(place="Testhorn", radius=1, drape="satellite") as land:
        fingerprint, info = land.fingerprint, land.info
    server.close()
    for settings in ({}, dict.fromkeys(server.settings, "none")):
        with td.Terrain(place="testhorn ", radius=1, drape="satellite", **settings) as land:
            assert (land.fingerprint, land.info["credits"]) == (fingerprint, info["credits"])
    with next(Path("cache").glob("places/*/heights.tif")).open("r+b") as stream:
        stream.seek(9000)
        stream.write(bytes(4))
    assert td.Terrain(place="Testhorn", radius=1, drape="satellite").fingerprint == fingerprint


def test_a_tile_that_is_damaged_on_disk_is_fetched_again(server, fetcher):
    first = fetcher.get(tile(server), "it")
    (file := next(Path("cache/downloads").iterdir())).write_bytes(file.read_bytes()[:-1] + b"!")
    assert (fetcher.get(tile(server), "it") == first).all() and len(server.asked) == 2


def test_the_cache_is_bounded(server, monkeypatch):
    monkeypatch.setattr(store, "_ROOM_FOR_A_PLACE", 300_000)
    for longitude in range(5):
        assert fetched(0.5, (46, longitude), download_cache_mb=2, cover="none").heights.exists()
        assert size("places") + size("downloads") <= 2 * 2**20


def test_a_download_past_the_limit_is_refused_before_it_starts(server):
    with pytest.raises(td.UserError, match=r"could come to [\d,]+ MB, and DOWNLOAD_LIMIT_MB is 200"):
        fetched(450, drape="satellite")
    with pytest.raises(td.UserError, match="limit of 500"):
        td.Terrain(place="Testhorn", radius=501)
    assert not server.asked
