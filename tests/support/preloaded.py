"""What the fork server does once, so that no program that it starts has to: most of starting up."""

import gc

import terrain_demo.cli
import terrain_demo.engine  # noqa: F401
from terrain_demo.compiling import compile_kernels

compile_kernels()
gc.freeze()
