"""A real server process, players as the window has them, and peers that send whatever a test says."""

import json
import re
import subprocess
import sys
from threading import Thread

import numpy as np

from terrain_demo.base.geometry import Pose
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.interpreter import Line
from terrain_demo.console.land_commands import LandCommands
from terrain_demo.net.client import SharedFlight
from terrain_demo.net.messages import VERSION
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world
from tests.support.program import environment_with, eventually


class ServerProcess:
    def __init__(self, folder, *words, python=(), **environment):
        self.process = subprocess.Popen(
            [
                sys.executable,
                *python,
                "-m",
                "terrain_demo",
                "serve",
                "--listen=127.0.0.1:0",
                *map(str, words),
            ],
            cwd=folder,
            env=environment_with(**environment),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self.output = ""
        self._reader = Thread(target=self._read)
        self._reader.start()

    def _read(self):
        for line in self.process.stdout:
            self.output += line

    @property
    def address(self):
        return self.says(r"Listening on (\S+)")[1]

    def says(self, pattern):
        eventually(lambda: re.search(pattern, self.output) or not self._reader.is_alive())
        match = re.search(pattern, self.output)
        assert match, self.output
        return match

    def type(self, line):
        print(line, file=self.process.stdin, flush=True)

    def status_at_end(self):
        self.process.wait(30)
        self._reader.join()
        return self.process.returncode

    def close(self):
        self.process.kill()
        self.status_at_end()
        self.process.stdin.close()
        self.process.stdout.close()
        assert "Traceback" not in self.output, self.output


class Player:
    def __init__(self, land, name, **settings):
        self.console = new_console(Settings(player_name=name, **settings))
        self.world = open_world(land, self.console.settings)
        self.commands = commands = LandCommands(self.console, lambda: self.world)
        self.flight = SharedFlight(self.console, lambda: self.world, commands.put_aside)
        self.console.attach(commands, self.flight)
        self.console.start(has_frames=True)
        self.pose = Pose((0.0, 0.0, 500.0))

    @property
    def edits(self):
        return self.world.history.own

    @property
    def lines(self):
        return [line for line, _ in self.console.log]

    def type(self, line):
        self.console.submit(Line(line))

    def until(self, condition):
        return eventually(lambda: self.flight.step(self.pose, 0.03) or condition())

    def hears(self, text):
        return self.until(lambda: next((line for line in self.lines if text in line), None))

    def join(self, server, password=""):
        self.console.log.clear()
        self.type(f"connect {server.address} {password}")
        self.hears("Joined")
        return self

    def heights(self):
        return self.world.land.heights(np.arange(65), np.arange(65)[:, None])


class RawPeer:
    def __init__(self, socket):
        self.socket = socket

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def next(self, *kinds):
        while (message := json.loads(self.socket.recv(30)))["type"] not in kinds:
            pass
        return message

    def join(self, fingerprint, name="raw"):
        self.send("Hello", version=VERSION)
        self.send("Join", name=name, fingerprint=fingerprint)
        return self.next("Welcome", "Goodbye")
