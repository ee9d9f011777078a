"""The window loads a module to check it once, and again only when MUSIC changes."""

from unittest.mock import Mock

import pytest

from terrain_demo.app import music_player
from terrain_demo.base.errors import UserError
from terrain_demo.settings import Settings


def test_only_a_new_module_is_checked(monkeypatch):
    monkeypatch.setattr(music_player, "Sound", Mock())
    monkeypatch.setattr(music_player, "check_module", check := Mock(wraps=music_player.check_module))
    player = music_player.MusicPlayer(settings := Settings())
    player.follow(None, (0, 0, 0), 0.0)
    assert music_player.Sound.called and not check.called
    settings.music = "absent.it"
    with pytest.raises(UserError, match="no such file"):
        player.follow(None, (0, 0, 0), 0.0)
