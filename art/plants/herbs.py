"""The pictures on the undergrowth's cards. Grass and corn are grey, since they take the ground's colour."""

import numpy as np
from numpy.random import Generator
from PIL import Image

from art.plants.canvas import Canvas, Points, curve
from art.plants.leaves import green
from art.plants.vectors import tints

# Windows of the pictures: left, bottom, right and top.
SHORT_GRASS, LONG_GRASS = (0.0, 0.02, 1.0, 0.38), (0.0, 0.42, 1.0, 0.99)
CORN, REEDS = (0.0, 0.02, 0.5, 0.99), (0.5, 0.02, 1.0, 0.99)
DAISIES, BUTTERCUPS, CLOVER = ((each / 3, 0.02, (each + 1) / 3, 0.6) for each in range(3))
PALE = np.array([190.0, 190.0, 190.0])  # half of white's light


def _blade(rng: Generator, left: float, right: float, bottom: float, height: float, lean: float) -> Points:
    """Return a blade's path, which stays between two edges. Those near an edge are shorter."""
    while True:
        place = rng.uniform(-1, 1)
        tilt = rng.normal(-0.3 * lean * place, lean)
        along = 1j * height * (1 - 0.45 * place**4) * np.exp(0.5j * tilt)
        # Blades spring from a few crowns, and fan out from those.
        crown = round(2.5 * place) / 2.5
        root = (left + right) / 2 + 0.44 * (right - left) * (0.55 * crown + 0.45 * place) + 1j * bottom
        path = curve(root, along, tilt * rng.uniform(0.5, 3.2))
        if left + 0.015 < path.real.min() and path.real.max() < right - 0.015:
            return path


def grass(rng: Generator) -> Image.Image:
    canvas = Canvas()
    for (_, bottom, _, top), count, tallest in ((SHORT_GRASS, 150, 1.0), (LONG_GRASS, 150, 0.72)):
        for number in range(count):
            height = (top - bottom - 0.01) * tallest * rng.uniform(0.35, 1.0)
            colour = PALE * tints(rng, 1, 0.06)[0] * (0.72 + 0.4 * number / count)
            colour *= (1.25, 1.12, 1.15) if rng.random() < 0.06 else 1  # dead straw
            blade = _blade(rng, 0, 1, bottom, height, 0.32)
            canvas.stalk(
                blade, np.array([0.8, 1, 0.8, 0.1]) * rng.uniform(0.006, 0.011), 0.9 * colour, 1.1 * colour
            )
    for _ in range(26):  # flowering stems
        stem = _blade(rng, 0, 1, LONG_GRASS[1], rng.uniform(0.4, 0.55), 0.13)
        canvas.stalk(stem, 0.0035, PALE, PALE * (1.25, 1.12, 1.2))
        canvas.stalk(
            curve(stem[-2], stem[-1] - stem[-2], 0, 4), (0.004, 0.009, 0.002), PALE * (1.24, 1.12, 1.18)
        )
    return canvas.picture()


def stalks(rng: Generator) -> Image.Image:
    canvas = Canvas()
    for number in range(44):
        colour = PALE * tints(rng, 1, 0.05)[0] * (0.56 + number / 150) * (1.0, 0.94, 0.86)
        stem = _blade(rng, 0.02, 0.48, 0.02, rng.uniform(0.6, 0.86), 0.06)
        canvas.stalk(stem, 0.005, 0.5 * colour, 0.85 * colour)
        blade = curve(stem[rng.integers(2, 7)], 0.1j * np.exp(0.3j * rng.normal()), rng.normal(0, 1.2))
        canvas.stalk(blade, (0.006, 0.009, 0.001), 0.7 * colour)
        ear = curve(stem[-1], 0.085 * (stem[-1] - stem[-2]) / abs(stem[-1] - stem[-2]), rng.normal(0, 0.4))
        for at, grain in enumerate(ear):
            aim = (ear[-1] - ear[0]) * np.exp(0.4j * (-1) ** at)
            canvas.stalk(grain + aim * np.array([0, 0.5]), 0.0012, 1.2 * colour)
            canvas.stalk(
                grain + aim * np.linspace(0, 0.26, 3), (0.004, 0.01, 0.003), colour * (1.1 + at % 2 / 9)
            )
    for number in range(30):
        colour = green(rng) * (0.98, 0.86, 1.0) * (0.62 + number / 75)
        stem = _blade(rng, 0.56, 0.94, 0.02, rng.uniform(0.55, 0.93), 0.06)
        canvas.stalk(stem, (0.006, 0.003), (78, 70, 44), colour)
        for at in range(2, 8):
            side = (-1) ** (at + number)
            blade = curve(stem[at], 0.13j * np.exp(0.25j * side), side * rng.uniform(0.1, 0.8))
            canvas.stalk(blade, (0.005, 0.01, 0.001), colour * (0.5 + at / 14), 1.1 * colour)
        if number % 8 == 0:
            canvas.stalk(
                curve(stem[-2], 0.8 * (stem[-1] - stem[-2]), 0, 5), (0.008, 0.016, 0.016, 0.008), (66, 48, 34)
            )
    return canvas.picture()


def flowers(rng: Generator) -> Image.Image:
    canvas = Canvas()
    kinds = (
        (DAISIES, (245, 244, 236), 13, 0.034),
        (BUTTERCUPS, (250, 214, 30), 5, 0.022),
        (CLOVER, (168, 92, 190), 9, 0.024),
    )
    for (left, bottom, right, top), colour, petals, radius in kinds:
        for _ in range(7):
            stem = _blade(rng, left + 0.03, right - 0.03, bottom, (top - 0.07) * rng.uniform(0.6, 1), 0.16)
            canvas.stalk(stem, 0.005, 0.8 * green(rng), green(rng))
            canvas.leaf(stem[rng.integers(1, 5)], 0.05j * np.exp(1j * rng.normal()), 0.3, green(rng))
            squash, tilt = rng.uniform(0.45, 0.95), np.exp(0.4j * rng.normal())
            for turn in np.linspace(0, 2 * np.pi, petals, endpoint=False):
                along = radius * tilt * (np.cos(turn) + 1j * squash * np.sin(turn))
                canvas.leaf(stem[-1], along, 5 / petals, np.multiply(colour, rng.uniform(0.9, 1)))
            canvas.disc(stem[-1], 0.28 * radius, (232, 178, 28) if petals != 9 else (110, 50, 130), squash)
    return canvas.picture()


def fern(rng: Generator) -> Image.Image:
    canvas = Canvas()
    for t in 0.16 + 0.8 * (1 - np.linspace(1, 0.02, 13) ** 1.3):
        for side in (-1, 1):
            span = 0.46 * np.sin(np.pi * (0.3 + 0.7 * t) ** 0.8) / 0.9 + 0.01
            colour = green(rng, 0.04) * (0.9 + 0.25 * t)
            pinna = curve(0.5 + 1j * t, span * (side + 0.06j), 0.25 * side, 16)
            for at, root in enumerate(pinna):
                for up in (-1, 1):
                    size = 0.034 * (1.15 - 0.7 * t) * (1 - (at / 16.5) ** 2)
                    canvas.leaf(root, size * (0.45 * side + 1j * up), 1.1, colour)
            canvas.stalk(pinna, (0.005, 0.002), 0.8 * colour)
    canvas.stalk(curve(0.5 + 0.01j, 0.96j, 0.0), (0.016, 0.005), (88, 76, 40), green(rng))
    return canvas.picture()


HERBS = {"grass.png": grass, "stalks.png": stalks, "flowers.png": flowers, "fern.png": fern}
