from contextlib import closing

import pytest

from terrain_demo.download import client
from tests.support.services import Services


@pytest.fixture
def server(tmp_path, monkeypatch):
    """The services on loopback, in place of the built-in addresses, and an empty cache for downloads."""
    with closing(Services()) as services:
        for name, url in services.environment.items():
            monkeypatch.setenv(name, url)
        monkeypatch.setattr("terrain_demo.base.disk_cache.user_cache", lambda part: tmp_path / "cache" / part)
        monkeypatch.setattr(client, "FIRST_PAUSE", 0.001)
        monkeypatch.chdir(tmp_path)
        yield services
