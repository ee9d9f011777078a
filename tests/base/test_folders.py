from terrain_demo.base import folders


def test_xdg_cache_home_moves_the_cache_where_platformdirs_ignores_it(monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "Local")  # as on Windows
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "roomy"))
    assert folders.user_cache("maps") == tmp_path / "roomy" / "terrain-demo" / "maps"
    monkeypatch.setenv("XDG_CACHE_HOME", "")
    assert folders.user_cache("maps") == tmp_path / "Local" / "maps"
