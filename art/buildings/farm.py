"""The farm: a house and a barn about a yard, with paddocks either side of the lane from the south."""

from art.buildings import defences, finishes, yard
from art.buildings.finishes import BARN_RED, DARK_OAK, SLATE, STONE, TILE, WHITE_PAINT, WHITEWASH
from art.buildings.fittings import chimney, opening, strip
from art.buildings.houses import House, dormer, gable_frame, lean_to, slope, timber_frame
from art.buildings.mesh import FOOTING, Mesh, Spot, centres
from art.buildings.shapes import beam, box, girdle, lathe

PLINTH = 0.7
STOREY = 2.75
FENCES: list[list[Spot]] = [
    [(-4, -14), (-4, -39), (-20, -37), (-35, -24), (-38, -6), (-22, -8), (-8, -12)],
    [(4, -14), (4, -39), (21, -36), (37, -22), (39, -12), (8, -13)],
    [(-38.5, -2), (-36, 18), (-24, 30), (-6, 33)],
]


def farm() -> Mesh:
    mesh = Mesh()
    with mesh.at(-13, 11, turn=10):
        _house(mesh)
    with mesh.at(17, 10, turn=80):
        _barn(mesh)
    with mesh.at(2, 23):
        _dovecote(mesh)
    with mesh.at(-28, 0, turn=65):
        _shed(mesh)
    with mesh.at(-4, -1, turn=20):
        yard.well(mesh, TILE)
    with mesh.at(9, -6, turn=205):
        yard.cart(mesh)
    for x, y, size in ((31.0, -3.0, 2.3), (35, 3, 1.9), (26, -7, 1.6), (20, -25, 2.0)):
        yard.haystack(mesh, x, y, size)
    for x, y in ((8.6, 4), (8.3, 5), (-21, 4.2)):
        yard.barrel(mesh, x, y)
    with mesh.at(-3.2, 12.5, turn=100):
        yard.woodpile(mesh)
    for x, y, turn in ((-9, -17, 80), (14, -15, 5)):
        with mesh.at(x, y, turn=turn):
            yard.trough(mesh)
    for line in FENCES:
        yard.fence(mesh, line)
    return mesh


def _plinth(mesh: Mesh, house: House) -> None:
    girdle(mesh, STONE, house.size, [(0.15, FOOTING), (0.15, 0), (0.15, PLINTH - 0.1), (0, PLINTH)], step=30)


def _window(mesh: Mesh, x: float, z: float, shutters: bool = True) -> None:
    opening(mesh, (x, z), (0.85, 1.15), 1, surround=WHITE_PAINT, border=0.1)
    strip(mesh, WHITE_PAINT, (x, z), (x, z + 1.15), 0.07, 0.21)
    for side in (-1, 1):
        strip(mesh, WHITE_PAINT, (x + side * 0.035, z + 0.7), (x + side * 0.425, z + 0.7), 0.06, 0.21)
        if shutters:
            strip(
                mesh,
                finishes.GREEN_PAINT,
                (x + side * 0.76, z - 0.05),
                (x + side * 0.76, z + 1.2),
                0.46,
                0.18,
            )


def _house(mesh: Mesh) -> None:
    main = House((16.0, 8.5), 6.2, 11.0, WHITEWASH, TILE, base=PLINTH)
    _half_timbered(mesh, main, "ENW")
    for length in main.walls(mesh, "S"):
        _storeys(mesh, length, door_bay=5)
    with mesh.at(-4.05, -5.2, turn=90):
        _half_timbered(mesh, House((8.0, 6.6), 6.2, 9.9, WHITEWASH, TILE, base=PLINTH), "W")
        for turn in (0, 180):
            with mesh.at(-1.55, 0, turn=turn), mesh.at(-2.45, -3.3):
                for low in (PLINTH, PLINTH + STOREY):
                    timber_frame(mesh, 4.9, low, low + STOREY, 3)
    chimney(mesh, 6.8, 0, 10, 12.6)
    chimney(mesh, -5.5, 1.2, 9, 12.2)
    for x in (1.8, 5.3):
        dormer(mesh, x, -3.3, 7.3, TILE)


def _half_timbered(mesh: Mesh, house: House, walls: str) -> None:
    house.build(mesh)
    _plinth(mesh, house)
    for length in house.walls(mesh, walls):
        _storeys(mesh, length)
        if length == house.size[1]:
            gable_frame(mesh, length, house.eaves, house.ridge)
            _window(mesh, length / 2, house.eaves + 0.4, shutters=False)


def _storeys(mesh: Mesh, length: float, door_bay: int | None = None) -> None:
    bays = 9 if length > 10 else 5
    for low in (PLINTH, PLINTH + STOREY):
        timber_frame(mesh, length, low, low + STOREY, bays)
        for bay, x in enumerate(centres(length, length / bays)):
            if (bay, low) == (door_bay, PLINTH):
                with mesh.at(x, 0):
                    _porch(mesh)
            elif bay % 2:
                _window(mesh, x, low + 1.05)


def _porch(mesh: Mesh) -> None:
    box(mesh, STONE, (-1.3, -2.1, -1), (1.3, 0, 0.3))
    box(mesh, finishes.OAK, (-0.62, -0.3, 0.3), (0.62, 0, 2.6))
    beam(mesh, DARK_OAK, (-1.2, -1.8, 2.65), (1.2, -1.8, 2.65), 0.2)
    for x, turn in ((-1.1, -90), (1.1, 90)):
        beam(mesh, DARK_OAK, (x, -1.8, 0.3), (x, -1.8, 2.55), 0.18)
        with mesh.at(0, -1.1, turn=turn):
            slope(mesh, TILE, 1.1, (-1.5, 2.45), (0, 3.7))


def _barn(mesh: Mesh) -> None:
    barn = House((23.0, 13.0), 6.5, 12.5, BARN_RED, SLATE, PLINTH, 0.7, WHITE_PAINT)
    barn.build(mesh)
    _plinth(mesh, barn)
    for length in barn.walls(mesh):
        for x in (0.09, length - 0.09):
            strip(mesh, WHITE_PAINT, (x, PLINTH), (x, barn.eaves), 0.3, 0.06)
        for x in (2.3, length - 2.3, *((6, length - 6) if length > 20 else ())):
            _window(mesh, x, 2.4, shutters=False)
    for length in barn.walls(mesh, "ENW"):
        for x in (-1.25, 1.25):
            _barn_door(mesh, length / 2 + x, 0.05, 2.5, 4.5)
        beam(mesh, finishes.IRON, (length / 2 - 4, -0.15, 4.7), (length / 2 + 4, -0.15, 4.7), 0.14, ends=True)
    for width in barn.walls(mesh, "EW"):
        strip(mesh, WHITE_PAINT, (0.24, 6.35), (width - 0.24, 6.35), 0.28, 0.06)
        _barn_door(mesh, width / 2, 7.3, 2.0, 2.4)
        beam(mesh, DARK_OAK, (width / 2, 0, 10.8), (width / 2, -1.6, 10.8), 0.25, ends=True)
    with mesh.at(0, -6.5):
        lean_to(mesh, (9, 4.5), 2.8, 5.0, finishes.GREY_WOOD, TILE)
    with mesh.at(0, 0, 11.6):
        cupola = House((2.2, 1.9), 2.4, 3.3, WHITE_PAINT, SLATE, base=0, overhang=0.3)
        cupola.build(mesh)
        for width in cupola.walls(mesh):
            for z in (1.4, 1.7, 2.0):
                strip(mesh, finishes.IRON, (0.4, z), (width - 0.4, z), 0.14, 0.06)


def _barn_door(mesh: Mesh, x: float, z: float, width: float, height: float) -> None:
    left, right, top = x - width / 2 + 0.03, x + width / 2 - 0.03, z + height
    box(mesh, BARN_RED, (left, -0.22, z), (right, 0, top), floor=True)
    for post in (left + 0.1, right - 0.1):
        strip(mesh, WHITE_PAINT, (post, z), (post, top), 0.2, 0.39)
    for rail in (z + 0.1, top - 0.1):
        strip(mesh, WHITE_PAINT, (left + 0.2, rail), (right - 0.2, rail), 0.2, 0.39)
    strip(mesh, WHITE_PAINT, (left + 0.1, z + 0.1), (right - 0.1, top - 0.1), 0.17, 0.33)
    strip(mesh, WHITE_PAINT, (right - 0.1, z + 0.1), (left + 0.1, top - 0.1), 0.17, 0.275)


def _dovecote(mesh: Mesh) -> None:
    radius, eaves = 2.9, 8.5
    lathe(mesh, finishes.WARM_STONE, [(radius, z) for z in (FOOTING, 0, 2, 5.5)], 12)
    lathe(mesh, finishes.DRESSED_STONE, [(radius, 5.5), (radius + 0.2, 5.55), (radius, 5.8)], 12)
    lathe(mesh, WHITEWASH, [(radius, z) for z in (5.8, 7.5, eaves)], 12)
    defences.spire(mesh, TILE, radius, eaves, 4.6, 12)
    for side in range(12):
        with defences.facet(mesh, radius, side, 12):
            strip(mesh, finishes.DARKNESS, (0, 6.8), (0, 7.25), 0.32, 0.06)
    with defences.facet(mesh, radius, 9, 12):
        opening(mesh, (0, 0.1), (1.0, 2.2), 4, finishes.OAK)


def _shed(mesh: Mesh) -> None:
    shed = House((8.0, 5.0), 2.8, 5.0, finishes.GREY_WOOD, TILE)
    shed.build(mesh)
    for length in shed.walls(mesh, "S"):
        opening(mesh, (2.4, 0), (2.4, 2.1), 1, finishes.DARKNESS, DARK_OAK, 0.16)
        _window(mesh, length - 2, 1.0)
