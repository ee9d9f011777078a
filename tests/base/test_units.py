import pytest

from terrain_demo.base.units import distance_text, duration_text, height_text

pytestmark = pytest.mark.quick


def test_heights_and_distances_in_both_systems():
    assert (height_text(1916.6, "metric"), height_text(1916.6, "imperial")) == ("1,917 m", "6,288 ft")
    assert height_text(-0.2, "metric") == "0 m"
    assert (distance_text(42195, "metric"), distance_text(42195, "imperial")) == ("42.2 km", "26.2 mi")
    assert [distance_text(850, "metric", longest) for longest in (None, 9e3)] == ["0.85 km", "0.8 km"]


def test_times_carry_over():
    times = [59.6, 2520, 3590, 18420, 3 * 86400 + 4 * 3600]
    assert list(map(duration_text, times)) == ["1 min 00 s", "42 min", "1 h 00 min", "5 h 07 min", "3 d 4 h"]
