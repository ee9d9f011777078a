"""The ground materials, one function each."""

import numpy as np
from numpy.random import Generator

from art.fractures import fractured
from art.patterns import Colour, billows, blur, high_pass, mix, noise, shade, smoothstep, warp
from art.scatter import pick_colours, places, read, spaced_places, stones, tufts
from art.surface import Surface
from art.trees import crown

STONE_GREYS: list[Colour] = [(140, 134, 126), (144, 135, 123), (132, 127, 122), (150, 143, 134)]


def grass(rng: Generator) -> Surface:
    """Meadow with tufts, clover and dry patches, about 8 m across."""
    surface = bare(rng, (56, 70, 36), (82, 88, 46), bumps=1.5)
    lush = mix((76, 102, 48), (100, 120, 56), 0.5 + 0.25 * noise(rng, 8, 60, 0.9))
    sward = mix(lush, (146, 140, 84), 0.55 * smoothstep(-0.2, 1.8, noise(rng, 8, 70, 0.75)))
    short = places(rng, 22000)
    tufts(surface, rng, short, read(sward, short), blades=10, length=11, rise=3)
    clover = places(rng, 14000, smoothstep(0.7, 1.6, noise(rng, 12, 50)))
    stones(surface, rng, clover, (1.6, 2.8), [(72, 112, 62), (86, 124, 66)], rounded=True, lift=1.2)
    tall = places(rng, 1300)
    colours = shade(read(sward, tall), rng.uniform(-0.1, 0.08, len(tall)))
    tufts(surface, rng, tall, colours, blades=60, length=23, rise=5)
    straw = places(rng, 2200)
    colours = pick_colours(rng, len(straw), [(156, 152, 96), (128, 142, 72)], 0.1)
    tufts(surface, rng, straw, colours, blades=2, length=16, rise=4)
    surface.darken_cavities(2, 2, 0.3)
    surface.darken_cavities(9, 3, 0.3)
    surface.height = 0.25 * surface.height + 0.7 * blur(surface.height, 2.5)
    surface.even_out((88, 108, 54))
    return surface


def heath(rng: Generator) -> Surface:
    """Dry alpine turf with small stones and low shrubs."""
    surface = bare(rng, (96, 88, 62), (126, 116, 88), bumps=2.5)
    turf = mix((112, 118, 68), (152, 140, 92), 0.5 + 0.25 * noise(rng, 9, 90, 0.9))
    cover = smoothstep(-1.7, 0.0, noise(rng, 11, 60, 0.9))
    stones(surface, rng, places(rng, 12000, 1 - cover), (1.5, 5), STONE_GREYS)
    roots = places(rng, 20000, cover)
    tufts(surface, rng, roots, read(turf, roots), blades=18, length=10, rise=3)
    stones(surface, rng, places(rng, 1300, 1 - 0.7 * cover), (4, 12), STONE_GREYS, lift=0.2, spread=0.07)
    shrubs = smoothstep(0.7, 1.4, noise(rng, 15, 45, 0.7))
    surface.height += 5 * blur(shrubs, 3)
    foliage = mix((76, 94, 52), (108, 90, 66), 0.4 + 0.35 * noise(rng, 10, 60))
    sprigs = places(rng, 45000, shrubs)
    tufts(surface, rng, sprigs, read(foliage, sprigs), blades=5, length=5, rise=4, width=2)
    surface.darken_cavities(2, 2, 0.3)
    surface.darken_cavities(7, 3, 0.25)
    surface.height = 0.25 * surface.height + 0.55 * blur(surface.height, 2)
    surface.even_out((122, 116, 76))
    return surface


def forest(rng: Generator) -> Surface:
    """Mixed canopy from above, about 120 m across."""
    surface = bare(rng, (18, 28, 18), (30, 42, 24), bumps=2)
    greens: list[Colour] = [(50, 73, 38), (56, 77, 38), (45, 67, 39), (60, 78, 40), (46, 68, 36)]
    for gap, radii, top, light in ((30, (18, 28), 24, 0.72), (53, (27, 44), 48, 1.0)):
        trunks = spaced_places(rng, 3000, gap)
        tints = pick_colours(rng, len(trunks), greens, 0.07) * light
        for trunk, tint in zip(trunks, tints, strict=True):
            crown(surface, rng, trunk, rng.uniform(*radii), top * rng.uniform(0.8, 1.2), tint)
    leaves = noise(rng, 120, 400, 1.0)
    surface.colour = shade(surface.colour, 0.11 * leaves)
    surface.darken_cavities(3, 4, 0.3)
    surface.darken_cavities(16, 14, 0.45)
    surface.height = 0.14 * surface.height + 0.5 * blur(surface.height, 3.5) + 0.2 * leaves
    surface.even_out((48, 68, 38), radius=60)
    return surface


def rock(rng: Generator) -> Surface:
    """Weathered cliff face, about 30 m across, with the bedding along x."""
    face = fractured(rng, [(7, 5), (13, 11), (22, 32), (60, 54)])
    bedding = warp(noise(rng, 18, 160, 0.75, stretch=12), 0, 9 * noise(rng, 2, 8) + 0.25 * face.height)
    grain = noise(rng, 40, 450, 0.9)
    cracks = 1 - smoothstep(0.01, 0.09, face.joint)
    height = 0.2 * face.height - 4.4 * billows(rng, 6, 3, 0.38) + 0.55 * bedding + 0.16 * grain - cracks

    colour = mix((117, 113, 108), (131, 120, 105), 0.4 + 0.2 * noise(rng, 6, 120, 0.8) + 0.15 * face.tone)
    runoff = noise(rng, 14, 180, 0.8, stretch=9).T
    lichen = smoothstep(0.9, 1.8, noise(rng, 14, 300, 1.0))
    colour = mix(colour, (150, 150, 134), 0.45 * lichen)
    edges = np.tanh(high_pass(height, 3) / 2)
    tone = 0.06 * (face.tone + runoff) + 0.04 * (grain + bedding) + 0.05 * edges - 0.25 * cracks
    surface = Surface(shade(colour, tone), height, 0.22 - 0.04 * runoff - 0.1 * lichen)
    surface.darken_cavities(10, 9, 0.35)
    surface.even_out((118, 112, 104))
    return surface


def scree(rng: Generator) -> Surface:
    """Loose angular stones of mixed sizes."""
    surface = bare(rng, (96, 88, 78), (124, 116, 104), bumps=2)
    for count, radii in ((12000, (3, 9)), (3800, (7, 20)), (380, (15, 32))):
        surface.height = 0.6 * surface.height
        stones(surface, rng, places(rng, count), radii, STONE_GREYS, lift=0.35, spread=0.085)
    weather(surface, rng, 0.055, 0.45)
    surface.darken_cavities(2.5, 3, 0.35)
    surface.darken_cavities(10, 7, 0.4)
    surface.height *= 0.7
    surface.even_out((138, 130, 120))
    return surface


def snow(rng: Generator) -> Surface:
    """Wind-packed snow, carved into low ridges along x."""
    drifts = noise(rng, 6, 24, 0.5, stretch=2)
    carving = warp(noise(rng, 14, 110, 0.5, stretch=3), 0, 7 * noise(rng, 4, 16))
    crust = smoothstep(0.1, 0.45, carving) + smoothstep(-0.9, -0.65, carving)
    exposed = smoothstep(-1, 1.2, noise(rng, 6, 24))
    crystals = noise(rng, 120, 500, 1.0)
    height = 2.6 * drifts + 0.7 * carving + 1.1 * crust * exposed + 0.09 * crystals
    colour = mix((229, 235, 245), (241, 244, 248), 0.5 + 0.3 * high_pass(height, 10) + 0.15 * crystals)
    surface = Surface(colour, height, 0.4 + 0.05 * crust + 0.45 * smoothstep(1.6, 2.8, crystals))
    surface.even_out((236, 240, 246))
    return surface


def sand(rng: Generator) -> Surface:
    """Shore sand with faint ripples and drifts of pebbles."""
    surface = bare(rng, (170, 153, 120), (186, 170, 136), bumps=1.3)
    ripples = warp(noise(rng, 44, 34, 1.0, stretch=4), 0, 7 * noise(rng, 4, 14))
    surface.height += 0.8 * ripples * smoothstep(-1.5, 1, noise(rng, 5, 14))
    drifts = 0.25 + 0.75 * smoothstep(0, 1.8, noise(rng, 9, 40, stretch=1.6))
    pebbles: list[Colour] = [(146, 138, 124), (170, 148, 116), (182, 172, 152), (140, 128, 110)]
    stones(surface, rng, places(rng, 12000, drifts), (1.3, 8), pebbles, rounded=True, gloss=0.4)
    weather(surface, rng, 0.02, 0.12)
    surface.darken_cavities(3, 1.5, 0.2)
    surface.even_out((178, 162, 128))
    return surface


def soil(rng: Generator) -> Surface:
    """Bare earth with clods, crumbs and a little straw."""
    surface = bare(rng, (102, 79, 57), (120, 95, 69), bumps=2.5)
    earth: list[Colour] = [(118, 94, 70), (126, 103, 79), (112, 89, 66)]
    for count, radii in ((1700, (7, 20)), (11000, (2.5, 7))):
        clods = places(rng, count, smoothstep(-1.5, 1, noise(rng, 9, 30)))
        stones(surface, rng, clods, radii, earth, rounded=True, lift=0.15, spread=0.06, gloss=0.08)
    crumbled = noise(rng, 40, 160), noise(rng, 40, 160)
    surface.height = warp(surface.height, 1.4 * crumbled[0], 1.4 * crumbled[1]) + 0.7 * billows(rng, 40, 3)
    stones(surface, rng, places(rng, 350), (2, 6), [(138, 124, 106), (126, 112, 96)], lift=0.2)
    straw = places(rng, 260)
    colours = pick_colours(rng, len(straw), [(150, 128, 90)], 0.1)
    tufts(surface, rng, straw, colours, blades=1, length=20, rise=3)
    weather(surface, rng, 0.055, 0.2)
    surface.darken_cavities(5, 3, 0.45)
    surface.height *= 0.65
    surface.even_out((112, 88, 64))
    return surface


def bare(rng: Generator, dark: Colour, light: Colour, bumps: float) -> Surface:
    """Mottled, gently uneven ground to scatter things on."""
    colour = mix(dark, light, 0.5 + 0.25 * noise(rng, 8, 200, 0.9))
    speckle = noise(rng, 200, 600, 1.0)
    height = bumps * noise(rng, 8, 90, 0.5)
    return Surface(shade(colour, 0.06 * speckle), height, 0.1 + 0.02 * speckle)


def weather(surface: Surface, rng: Generator, mottle: float, pitting: float) -> None:
    """Roughen everything, so that scattered things lose their moulded look."""
    surface.colour = shade(surface.colour, mottle * noise(rng, 30, 500, 1.05))
    surface.height = surface.height + pitting * noise(rng, 40, 350, 0.7)
