# The built-in world. Copy it and fly the copy: saving it while you fly reloads it.
# Metres; x is east and y is north. docs/worlds.md describes every key.
version: 1
seed: 7
path: Default.pth
labels: no   # the names below wait for LABELS 1
land: {height: 125, hills: 26, snow_line: 1150}

markers:
  # The mountains, north of the lake
  - {kind: mountain, at: [1100, 6900], radius: 3300, height: 2400, name: Great Horn}
  - {kind: mountain, at: [-2900, 6000], radius: 2600, height: 1750, name: West Horn}
  - {kind: mountain, at: [5000, 5600], radius: 2700, height: 1850, name: East Horn}
  - {kind: ridge, through: [[-7500, 3500], [-5800, 7500], [-2000, 10500]], width: 4800, height: 1750}
  - {kind: ridge, through: [[500, 11500], [6500, 9500], [9000, 5500]], width: 5200, height: 2100}

  # The lake, and the castle's hill on its shore
  - {kind: lake, at: [300, 2050], radius: 1150, level: 100, depth: 25, name: Castle Lake}
  - {kind: hills, at: [-150, 380], radius: 400, height: 116}
  - {kind: meadow, at: [-230, 210], radius: 210}
  - {kind: forest, at: [-950, 900], radius: 520}
  - {kind: forest, at: [750, 450], radius: 380}

  # The farm
  - {kind: fields, at: [-1000, -1300], radius: 1250, heading: 20}
  - {kind: road, through: [[-150, 340], [-160, 280], [-60, 215], [-250, 130], [-260, -260], [-620, -700], [-760, -1330],
                           [-1050, -1420], [-1700, -1650], [-2700, -1500]], width: 6}
  - {kind: road, through: [[-1050, -1420], [-1050, -1368]], width: 5}
  - {kind: hills, at: [-3600, -300], radius: 1700, height: 260}
  - {kind: crater, at: [-1500, -4200], radius: 420, depth: 120, name: The Crater}

  # The canyon. Its river runs on into the lake.
  - {kind: plateau, at: [5200, -2200], radius: 2700, height: 340}
  - {kind: lake, at: [7350, -4480], radius: 330, level: 112, depth: 8}
  - {kind: canyon, through: [[7100, -4300], [6500, -3900], [6300, -2900], [5300, -2700], [4900, -1700],
                             [3900, -1700], [3400, -900], [2600, -500]], width: 640, depth: 340, level: [112, 104],
     name: The Canyon}
  - {kind: river, through: [[2600, -500], [2150, -150], [2050, 450], [1500, 850], [1000, 1500]], width: 56,
     level: [104, 99.5]}

props:
  - model: castle
    name: The Castle
    at: [-150, 380]
    lights:   # beacons: on the tall tower's spire, and on the open towers
      - {at: [9, 17, 66.3], colour: [1, 0.16, 0.08], blink: 2.5}
      - {at: [48, 1, 21.4]}
      - {at: [-4, 34, 22.4]}
      - {at: [-37, -30, 22.4]}
      # lanterns: at the gate, and in the courtyard
      - {at: [-3.3, -38.2, 4.5], radius: 0.35, night: true}
      - {at: [3.3, -38.2, 4.5], radius: 0.35, night: true}
      - {at: [9, -10, 5.5], radius: 0.5, night: true}
      - {at: [-18, -6, 5], radius: 0.5, night: true}
  - model: farm
    name: The Farm
    at: [-1050, -1365]
    lights: [{at: [-11, 5, 3], radius: 0.3, night: true}, {at: [8.5, 11, 4], radius: 0.3, night: true}]

music:
  - {at: [-150, 380], radius: 900, section: castle}
  - {at: [2200, 6800], radius: 4200, section: mountains}
  - {at: [5000, -2500], radius: 3600, section: canyon}
  - {at: [-1000, -1300], radius: 1050, section: farm}
