import pytest

from terrain_demo.base.background import Latest


def test_a_failed_job_is_tried_again_and_never_passes_for_a_result():
    divisors = [4, 0]
    latest = Latest(lambda number: number / divisors.pop(), None)
    assert not latest.update(8)
    latest.wait()
    with pytest.raises(ZeroDivisionError):
        latest.update(8)
    assert not latest.update(8)
    latest.wait()
    assert latest.update(8) and latest.result == 2
    latest.close()
