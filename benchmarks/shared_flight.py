"""A real server with many clients on loopback, each of which sends 20 poses a second.

A pose's latency runs from one client's send to another's receipt; an edit's, from its send to its
confirmation, so it includes the disk. All the clients share one process, whose own delays are counted.
"""

import argparse
import asyncio
import math
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import numpy as np
from websockets.asyncio.client import ClientConnection, connect

from terrain_demo.base.geometry import Pose
from terrain_demo.net import messages as m
from terrain_demo.net.limits import EDITS, MAX_PLAYERS, TICK
from terrain_demo.net.password import PASSWORD_VARIABLE
from terrain_demo.net.tls import client_context
from terrain_demo.settings import Settings
from terrain_demo.terrain.edits import MAX_EDITS, Edit
from terrain_demo.world.edits_file import write_edits
from terrain_demo.world.world import open_world

LONGEST, GRACE = 120, 1.0  # seconds: of a run, and for the last messages to arrive
DECODER = msgspec.json.Decoder(
    m.Flown | m.Edited | m.Refused | m.Greeting | m.Welcome | m.Roster | m.Notice | m.Goodbye
)


@dataclass
class Tally:
    began: float = field(default_factory=time.perf_counter)
    poses: list[float] = field(default_factory=list)  # latencies
    edits: list[float] = field(default_factory=list)
    poses_sent: int = 0
    edits_sent: dict[float, float] = field(default_factory=dict)  # when, by x
    bytes_up: int = 0
    bytes_down: int = 0

    def now(self) -> float:
        return time.perf_counter() - self.began

    async def send(self, client: ClientConnection, message: m.Message) -> None:
        data = msgspec.json.encode(message)
        self.bytes_up += len(data)
        await client.send(data, text=True)


async def join(address: str, fingerprint: str) -> tuple[ClientConnection, int]:
    client = await connect(f"wss://{address}", ssl=client_context(), proxy=None, max_queue=None)
    for message in (m.Hello(m.VERSION), m.Join("pilot", fingerprint)):
        await client.send(msgspec.json.encode(message))
        answer = DECODER.decode(await client.recv())
    return client, answer.number


async def fly(client: ClientConnection, phase: float, seconds: float, tally: Tally) -> None:
    for due in np.arange(phase * TICK, seconds, TICK):
        await asyncio.sleep(due - tally.now())
        angle = due / 10 + phase * math.tau
        pose = Pose((3000 * math.sin(angle), 3000 * math.cos(angle), 900 + due), math.degrees(angle), -5.125)
        await tally.send(client, m.Fly(m.Sample.of(pose, tally.now())))
        tally.poses_sent += 1


async def dig(client: ClientConnection, rate: float, seconds: float, tally: Tally) -> None:
    for x in range(int(rate * seconds)):
        await asyncio.sleep(x / rate - tally.now())
        tally.edits_sent[x] = tally.now()
        await tally.send(client, m.Dig(("crater", x, 0, 11, 4)))


async def listen(client: ClientConnection, number: int, tally: Tally) -> None:
    async for data in client:
        now, message = tally.now(), DECODER.decode(data)
        tally.bytes_down += len(data)
        if isinstance(message, m.Flown):
            tally.poses += [now - each.seconds for whose, each in message.samples.items() if whose != number]
        elif isinstance(message, m.Edited):
            tally.edits += [now - tally.edits_sent[edit[1]] for edit in message.added]


async def measure(address: str, fingerprint: str, options: argparse.Namespace) -> Tally:
    async with asyncio.timeout(options.seconds + 60), asyncio.TaskGroup() as group:
        clients, tally = [await join(address, fingerprint) for _ in range(options.clients)], Tally()
        for index, (client, number) in enumerate(clients):
            group.create_task(listen(client, number, tally))
            group.create_task(fly(client, index / len(clients), options.seconds, tally))
        group.create_task(dig(clients[0][0], options.digs, options.seconds, tally))
        await asyncio.sleep(options.seconds + GRACE)
        for client, _ in clients:
            await client.close()
    return tally


def run(folder: Path, fingerprint: str, options: argparse.Namespace | None) -> tuple[Tally, float]:
    """With the server's seconds of processor time. With no options it only starts and stops."""
    command = [sys.executable, "-m", "terrain_demo", "serve", "--listen=127.0.0.1:0", "--edits=run.edits"]
    environment = {
        **os.environ,
        PASSWORD_VARIABLE: "",
        "PYTHONPATH": str(Path(__file__).resolve().parents[1]),
    }
    before, pipe = sum(os.times()[2:4]), subprocess.PIPE
    with subprocess.Popen(command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            tally = asyncio.run(measure(address, fingerprint, options)) if options else Tally()
            server.communicate("quit\n", timeout=30)
        finally:
            server.kill()
    return tally, sum(os.times()[2:4]) - before


def latencies(seconds: list[float]) -> str:
    return " / ".join(f"{1000 * each:.0f}" for each in np.percentile(seconds, [50, 95, 99, 100])) + " ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=MAX_PLAYERS)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--digs", type=float, default=5, help="craters a second, in all")
    parser.add_argument("--edits", type=int, default=0, help="that the server has at the start")
    options = parser.parse_args()
    for name, low, high in (
        ("clients", 2, MAX_PLAYERS),
        ("seconds", 1, LONGEST),
        ("digs", 1, EDITS.per_second),
        ("edits", 0, MAX_EDITS - options.digs * options.seconds),
    ):
        if not low <= getattr(options, name) <= high:
            parser.error(f"--{name} must be from {low} to {high:g}")

    world, clients, seconds = open_world(None, Settings()), options.clients, options.seconds
    with tempfile.TemporaryDirectory() as name:
        edits = tuple(Edit("crater", 1.5 * n, 900.5, 11.0, 4.0) for n in range(options.edits))
        write_edits(Path(name, "run.edits"), edits, world.name, world.fingerprint)
        _, starting = run(Path(name), world.fingerprint, None)
        tally, busy = run(Path(name), world.fingerprint, options)

    rows = {
        "Poses sent, a client a second": f"{tally.poses_sent / clients / seconds:.1f}",
        "Poses delivered, not overtaken": f"{len(tally.poses) / tally.poses_sent / (clients - 1):.1%}",
        "Pose latency: median / 95% / 99% / worst": latencies(tally.poses),
        "Edits delivered": f"{len(tally.edits) / len(tally.edits_sent) / clients:.1%}",
        "Edit latency: median / 95% / 99% / worst": latencies(tally.edits),
        "Server CPU, less its start": f"{(busy - starting) / seconds:.1%} of a core",
        "Payload from a client": f"{tally.bytes_up / clients / seconds / 1000:.1f} kB/s",
        "Payload to a client": f"{tally.bytes_down / clients / seconds / 1000:.1f} kB/s",
        "Payload from the server": f"{tally.bytes_down / seconds / 1000:,.0f} kB/s",
    }
    print(f"| {clients} clients for {seconds:g} s, from {options.edits:,} edits | |\n|---|---|")
    print(*(f"| {name} | {value} |" for name, value in rows.items()), sep="\n")


if __name__ == "__main__":
    main()
