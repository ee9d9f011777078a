"""The window loads a module to check it once, and again only when MUSIC changes."""

from unittest.mock import Mock

import pytest

from terrain_demo.desktop import jukebox
from terrain_demo.errors import UserError
from terrain_demo.settings import Settings


def test_only_a_new_module_is_checked(monkeypatch):
    monkeypatch.setattr(jukebox, "Sound", Mock())
    monkeypatch.setattr(jukebox, "check_module", check := Mock(wraps=jukebox.check_module))
    player = jukebox.Jukebox(settings := Settings())
    player.follow(None, (0, 0, 0), 0.0)
    assert jukebox.Sound.called and not check.called
    settings.music = "absent.it"
    with pytest.raises(UserError, match="no such file"):
        player.follow(None, (0, 0, 0), 0.0)
