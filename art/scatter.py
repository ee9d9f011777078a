"""Strew stones and strokes over a surface. Whatever is highest shows, and everything wraps at the edges."""

import numpy as np
from numpy.random import Generator

from art.patterns import SIZE, Colour, Field, shade
from art.surface import Surface


def places(rng: Generator, count: int, density: Field | None = None) -> Field:
    """Random (x, y) points, each kept with the chance that `density` has there."""
    points = rng.uniform(0, SIZE, (count, 2))
    return points if density is None else points[rng.random(count) < read(density, points)]


def spaced_places(rng: Generator, tries: int, gap: float) -> Field:
    """Random points no closer together than `gap`."""
    points = places(rng, 1)
    for candidate in places(rng, tries):
        offsets = (points - candidate + SIZE / 2) % SIZE - SIZE / 2
        if (offsets**2).sum(axis=1).min() > gap**2:
            points = np.vstack([points, candidate])
    return points


def read(field: Field, points: Field) -> Field:
    column, row = np.floor(points).astype(int).T % SIZE
    return np.asarray(field[row, column])


def heading(angles: Field) -> Field:
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def pick_colours(rng: Generator, count: int, palette: list[Colour], spread: float) -> Field:
    # A bounded spread: one stray bright stone would mark every repeat of the tile.
    change = rng.uniform(-1.5 * spread, 1.5 * spread, count)
    return shade(np.array(palette)[rng.integers(len(palette), size=count)], change)


def stones(
    surface: Surface,
    rng: Generator,
    points: Field,
    radii: tuple[float, float],
    palette: list[Colour],
    *,
    rounded: bool = False,
    lift: float = 0.0,
    spread: float = 0.1,
    gloss: float = 0.25,
) -> None:
    """Stones, most of them small. Each rests up to `lift` radii above the ground as it was before."""
    count = len(points)
    smallest, largest = radii
    sizes = rng.uniform(largest**-1.6, smallest**-1.6, count) ** (-1 / 1.6)
    bases = read(surface.height, points) + sizes * rng.uniform(-0.1, lift, count)
    colours = pick_colours(rng, count, palette, spread)
    for (x, y), radius, base, colour in zip(points.astype(int), sizes, bases, colours, strict=True):
        span = np.arange(-int(1.6 * radius) - 1, int(1.6 * radius) + 2)
        shape = _stone_shape(rng, span / radius, rounded) * radius
        row, column = np.nonzero(shape > 0)
        height = base + shape[row, column]
        row, column = (y + span[row]) % SIZE, (x + span[column]) % SIZE
        shows = height > surface.height[row, column]
        pixels = row[shows], column[shows]
        surface.height[pixels], surface.colour[pixels], surface.gloss[pixels] = height[shows], colour, gloss


def _stone_shape(rng: Generator, span: Field, rounded: bool) -> Field:
    """Heights of a stone of radius about 1 over a square grid; negative outside it."""
    turn = np.exp(2j * np.pi * rng.random())
    plane = (span[None, :] + 1j * span[:, None]) * turn
    u, v = plane.real * rng.uniform(0.75, 1), plane.imag * rng.uniform(1, 1.6)
    if rounded:
        return np.asarray(0.7 * np.sqrt(np.maximum(1 - u * u - v * v, 0)))
    # A broken stone is convex: the lowest of five steep sides and three gently tilted top faces.
    draw = rng.random((5, 5, 1, 1))
    angles = (np.arange(5)[:, None, None] + 0.7 * draw[0]) * (2 * np.pi / 5)
    sides = (0.65 + 0.4 * draw[1] - u * np.cos(angles) - v * np.sin(angles)) * (1.2 + 2.5 * draw[2])
    tops = 0.5 + 1.2 * ((draw[3, :3] - 0.5) * u + (draw[4, :3] - 0.5) * v)
    return np.asarray(np.minimum(sides.min(axis=0), tops.min(axis=0)))


def leaves(
    surface: Surface, rng: Generator, points: Field, radii: tuple[float, float], colours: Field
) -> None:
    """Fallen leaves, each pointed, veined and curled, lying on the ground as it was before."""
    bases = read(surface.height, points) + rng.uniform(1, 5, len(points))
    for (x, y), base, colour in zip(points.astype(int), bases, colours, strict=True):
        radius, width, lobes = rng.uniform(*radii), rng.uniform(0.42, 0.62), rng.choice([0, 0.2])
        span = np.arange(-int(radius) - 1, int(radius) + 2)
        plane = (span[None, :] + 1j * span[:, None]) * np.exp(2j * np.pi * rng.random()) / radius
        u, v = plane.real, plane.imag + rng.normal(0, 0.15) * plane.real**2
        row, column = np.nonzero(np.abs(v) < width * (1 - u * u) * (1 - 0.3 * u + lobes * np.sin(13 * u)))
        u, v = u[row, column], v[row, column]
        lean, roll, curl = rng.normal(0, (0.1, 0.16, 0.4))
        height = base + radius * (lean * u + roll * v + curl * v * v + 0.15 * np.abs(v))
        veins = 0.2 * np.exp(-((v * radius) ** 2)) + 0.04 * np.sin(22 * (u - np.abs(v)))
        row, column = (y + span[row]) % SIZE, (x + span[column]) % SIZE
        shows = height > surface.height[row, column]
        pixels = row[shows], column[shows]
        surface.height[pixels], surface.colour[pixels] = height[shows], shade(colour, -veins[shows])


def strokes(
    surface: Surface,
    rng: Generator,
    roots: Field,
    reach: Field,
    rise: Field,
    colours: Field,
    *,
    width: int = 1,
    gloss: float = 0.2,
) -> None:
    """Curved blades or twigs: each runs from its root by `reach` (x, y), climbing by `rise`."""
    steps = int(np.linalg.norm(reach, axis=1).max() * 1.1) + 2
    along = np.linspace(0, 1, steps)[:, None]
    bend = reach[:, ::-1] * (1, -1) * rng.normal(0, 0.25, (len(roots), 1))
    path = roots + reach * along[..., None] + bend * along[..., None] ** 2
    height = read(surface.height, roots) + rise * (0.2 + 0.8 * np.sqrt(along))
    for offset in np.ndindex(width, width):
        splat(surface, path + offset, height, colours, gloss)


def splat(surface: Surface, points: Field, heights: Field, colours: Field, gloss: float) -> None:
    """Draw many things at once, a pixel a point. `points` has the shape (points a thing, things, 2)."""
    column, row = np.floor(points).astype(np.int32).reshape(-1, 2).T % SIZE
    pixel, height = row * SIZE + column, heights.astype(surface.height.dtype).ravel()
    np.maximum.at(surface.height.reshape(-1), pixel, height)
    shows = np.flatnonzero(surface.height.take(pixel) == height)
    surface.colour[row[shows], column[shows]] = colours[shows % len(colours)]
    surface.gloss[row[shows], column[shows]] = gloss


def tufts(
    surface: Surface,
    rng: Generator,
    centres: Field,
    colours: Field,
    *,
    blades: int,
    length: float,
    rise: float,
    width: int = 1,
) -> None:
    """Blades fanning out from each centre, in that centre's colour. Each tuft leans its own way."""
    tuft = np.repeat(np.arange(len(centres)), blades)
    vigour = rng.uniform(0.5, 1.2, len(centres))[tuft] * rng.uniform(0.5, 1, len(tuft))
    lean = heading(rng.uniform(0, 2 * np.pi, len(centres)))[tuft]
    outward = heading(rng.uniform(0, 2 * np.pi, len(tuft))) * rng.uniform(0.3, 1, (len(tuft), 1))
    roots = centres[tuft] + rng.normal(0, 0.22 * length, (len(tuft), 2))
    reach = (outward + 0.55 * lean) * vigour[:, None] * length
    tints = shade(colours[tuft], rng.normal(0, 0.13, len(tuft)))
    strokes(surface, rng, roots, reach, rise * vigour, tints, width=width)
