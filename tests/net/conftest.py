from contextlib import ExitStack, closing

import numpy as np
import pytest
from websockets.sync.client import connect

from terrain_demo.net.address import Address
from terrain_demo.net.listener import Listener
from terrain_demo.net.password import PASSWORD_VARIABLE
from terrain_demo.net.room import Room
from terrain_demo.net.tls import client_context
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world
from tests.net.peers import Player, RawPeer, ServerProcess
from tests.support.lands import fractal


@pytest.fixture(scope="session")
def land(tmp_path_factory):
    file = tmp_path_factory.mktemp("land") / "hills.npy"
    np.save(file, fractal((65, 65), 200))
    return file


@pytest.fixture
def world(land):
    return open_world(land, Settings())


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.delenv(PASSWORD_VARIABLE, raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def serve(stack, tmp_path, land):
    return lambda *words, **more: stack.enter_context(closing(ServerProcess(tmp_path, land, *words, **more)))


@pytest.fixture
def listener(world):
    """A server's network thread alone, in this process. It saves and confirms nothing by itself."""
    with closing(Listener(Room(world, (), None), Address("127.0.0.1", 0))) as listener:
        yield listener


@pytest.fixture
def player(stack, land):
    def make(name="Ann", **settings):
        made = Player(land, name, **settings)
        stack.callback(made.flight.close)
        return made

    return make


@pytest.fixture
def raw(stack):
    def make(address, max_queue=None, **options):
        opening = connect(
            f"wss://{address}",
            ssl=client_context(),
            proxy=None,
            close_timeout=0,
            max_queue=max_queue,
            **options,
        )
        return RawPeer(stack.enter_context(opening))

    return make
