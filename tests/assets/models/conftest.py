import pytest

from terrain_demo.assets.models.model import read_model


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="model.obj"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_model(tmp_path / name)

    return write_and_read
