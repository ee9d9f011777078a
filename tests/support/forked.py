"""`python -m MODULE` in a process of its own, forked from one that has loaded our modules and kernels.

That saves over a second each time. The program still gets its own folder, variables, signals and OpenGL.
"""

import atexit
import multiprocessing
import os
import runpy
import signal
import subprocess
import sys

_SERVER = multiprocessing.get_context("forkserver")
_SERVER.set_forkserver_preload(["tests.support.preloaded"])


class Forked:
    """Has the methods of `subprocess.Popen` that tests use. What it prints is added to two files."""

    def __init__(self, module, words, folder, environment, stdout, stderr):
        self.args = [module, *map(str, words)]
        self._process = _SERVER.Process(target=_run, args=(self.args, folder, environment, stdout, stderr))
        self._process.start()
        self.pid = self._process.pid

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(arguments, folder, environment, stdout, stderr):
    for stream, file in ((sys.stdout, stdout), (sys.stderr, stderr)):
        os.dup2(os.open(file, os.O_WRONLY | os.O_APPEND), stream.fileno())
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.argv[:] = arguments
    try:
        runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)
    finally:
        atexit._run_exitfuncs()  # which a forked process would leave out
