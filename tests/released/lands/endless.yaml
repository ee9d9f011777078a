# Endless land with every kind of marker, a protected region and props.
version: 1
seed: 41
land: {height: 90, hills: 22, mountains: 1200, clearing: 5000, tree_line: 500, snow_line: 700}
materials: materials.yaml
markers:
  - {kind: mountain, at: [-900, 1100], radius: 700, height: 650}
  - {kind: ridge, through: [[0, 1400], [600, 1200], [1300, 1400]], width: 600, height: 380}
  - {kind: hills, at: [-1100, 0], radius: 400, height: 110}
  - {kind: plateau, at: [1000, -900], radius: 600, height: 160}
  - {kind: plain, at: [-1000, -1000], radius: 350, height: 84}
  - {kind: plain, at: [-400, 500], radius: 150}
  - {kind: crater, at: [-200, -1100], radius: 220, depth: 60}
  - {kind: fields, at: [-1000, -1000], radius: 300, heading: 35}
  - {kind: forest, through: [[-1300, 200], [-900, -200]], width: 260}
  - {kind: meadow, at: [-500, -300], radius: 180}
  - {kind: canyon, through: [[1400, -1300], [1000, -900], [700, -500]], width: 260, depth: 150, level: [84, 80]}
  - {kind: canyon, through: [[-1400, 700], [-1100, 600]], width: 160, depth: 40}
  - {kind: lake, at: [200, 0], radius: 260, level: 76, depth: 12}
  - {kind: lake, at: [-600, -650], radius: 110}
  - {kind: river, through: [[700, -500], [520, -330], [350, -150]], width: 50, level: [80, 76]}
  - {kind: river, through: [[300, 750], [150, 520], [200, 230]], width: 40, depth: 4}
  - {kind: road, through: [[-1000, -1000], [-700, -400], [-400, -100], [-400, 500]], width: 12}
regions:
  - {heightmap: hills.npy, at: [800, 200], cell_size: 8, blend: 140}
props:
  - {model: castle, at: [-400, -100], heading: 30, lights: [{at: [0, 0, 40], colour: [1, 0.5, 0], radius: 2, blink: 2}]}
  - {model: hut.obj, at: [-300, 100], heading: 10, scale: 2}
  - {model: farm, at: [-1000, -1000], height: 84}
music:
  - {at: [-400, -100], radius: 300, section: castle}
  - {at: [900, -900], radius: 500, section: 16}
