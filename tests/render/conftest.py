from contextlib import closing

import pytest

from terrain_demo.render.gl.device import Device
from terrain_demo.render.shader_source import shader_source


@pytest.fixture
def device(context):
    """For a pass by itself. Any GL error fails the test."""
    with context, closing(Device(context, shader_source)) as device:
        yield device
        assert context.error == "GL_NO_ERROR"
