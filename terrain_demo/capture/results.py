"""A timedemo's figures: as JSON, as CSV and for a person."""

import hashlib
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np

from terrain_demo.capture.timedemo import Sample
from terrain_demo.files import replacing
from terrain_demo.settings import Settings
from terrain_demo.world.path import FlightPath
from terrain_demo.world.world import World

VERSION = 1


def figures(samples: list[Sample]) -> dict[str, Any]:
    milliseconds = np.array([sample.seconds for sample in samples]) * 1000
    seconds = float(milliseconds.sum()) / 1000
    triangles = sum(sample.triangles for sample in samples)
    return {
        "frames": len(samples),
        "seconds": seconds,
        "fps": len(samples) / seconds,
        "triangles_per_second": triangles / seconds,
        "frame_ms_median": float(np.median(milliseconds)),
        "frame_ms_p99": float(np.percentile(milliseconds, 99)),
        "cpu_ms_median": float(np.median([sample.cpu_seconds for sample in samples])) * 1000,
        "loading_seconds": sum(sample.loading_seconds for sample in samples),
        "triangles_mean": triangles / len(samples),
        "draw_calls_max": max(sample.draw_calls for sample in samples),
        "texture_loads_max": max(sample.texture_loads for sample in samples),
    }


def results(
    samples: list[Sample], world: World, path: FlightPath, settings: Settings, renderer: str, driver: str
) -> dict[str, Any]:
    poses = path.sample([sample.path_seconds for sample in samples]).round(3).tolist()
    workload = json.dumps(
        [world.fingerprint, world.works.own, repr(path.events), poses, settings.listing(picture_only=True)]
    )
    return {
        "version": VERSION,
        "land": world.name,
        "path": path.name,
        **figures(samples),
        "peak_rss_mb": peak_rss_mb(),
        "renderer": renderer,
        "driver": driver,
        "settings": settings.listing(),
        "workload": hashlib.sha256(workload.encode()).hexdigest()[:16],
    }


def peak_rss_mb() -> float:
    if sys.platform == "win32":
        import psutil

        return float(psutil.Process().memory_info().peak_wset) / 2**20
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def summary(result: dict[str, Any]) -> str:
    return (
        "{path} over {land}, {settings[SCREEN_WIDTH]}x{settings[SCREEN_HEIGTH]}, on {renderer}\n"
        "{frames} frames in {seconds:.2f} s: {fps:.1f} fps, {triangles_per_second:,.0f} polygons a second\n"
        "frame time: median {frame_ms_median:.2f} ms, 99th percentile {frame_ms_p99:.2f} ms; "
        "our own CPU work: median {cpu_ms_median:.2f} ms\n"
        "{triangles_mean:,.0f} polygons a frame in {draw_calls_max} draw calls; "
        "{peak_rss_mb:.0f} MB resident; {loading_seconds:.1f} s of loading left out"
    ).format(**result)


def write_json(result: dict[str, Any], file: Path) -> None:
    with replacing(file) as stream:
        stream.write(json.dumps(result, indent=2).encode() + b"\n")


def write_csv(samples: list[Sample], file: Path) -> None:
    rows = ["frame,path_seconds,frame_ms,cpu_ms,triangles,draw_calls"] + [
        f"{index},{each.path_seconds:.4f},{each.seconds * 1000:.4f},{each.cpu_seconds * 1000:.4f},"
        f"{each.triangles},{each.draw_calls}"
        for index, each in enumerate(samples)
    ]
    with replacing(file) as stream:
        stream.write("\n".join([*rows, ""]).encode())
