"""The `type` functions of the command line's options."""

from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import TypeVar

from terrain_demo.api import values
from terrain_demo.base.errors import UserError
from terrain_demo.world.places import parse_radius

Value = TypeVar("Value")


def assignment(text: str) -> tuple[str, str]:
    """Split KEY=VALUE."""
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} is not KEY=VALUE, such as LOD_ERROR=1")
    return name.strip(), value.strip().strip('"')


def _for_argparse(parse: Callable[[str], Value]) -> Callable[[str], Value]:
    """Wrap a parser so that argparse reports its error, with the option's name and the usage."""

    def parse_option(text: str) -> Value:
        try:
            return parse(text)
        except UserError as error:
            raise ArgumentTypeError(str(error)) from None

    return parse_option


camera = _for_argparse(values.camera)
error = _for_argparse(values.error)
frames = _for_argparse(values.frames)
length = _for_argparse(values.length)
number = _for_argparse(values.number)
point = _for_argparse(values.point)
radius = _for_argparse(parse_radius)
region = _for_argparse(values.region)
samples = _for_argparse(values.samples)
seconds = _for_argparse(values.seconds)
size = _for_argparse(values.size)
span = _for_argparse(values.span)
step = _for_argparse(values.step)
texture = _for_argparse(values.texture)
