"""Runs the program, and prints each kernel that `compile_kernels` had left for a frame to compile."""

import sys

from terrain_demo.base.kernels import KERNELS
from terrain_demo.cli import main
from terrain_demo.compiling import compile_kernels


def compiled():
    # A kernel that only others call has no signature of its own once they are loaded from the disk.
    return {(each.__name__, str(types)) for each in KERNELS for types in each.dispatcher.signatures}


compile_kernels()
early = compiled()
status = main(sys.argv[1:])
print("late:", sorted(compiled() - early))
raise SystemExit(status)
