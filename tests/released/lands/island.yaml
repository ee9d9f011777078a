seed: 3
land: {height: -30, hills: 10, mountains: 0, sea_level: 0}
markers:
  - {kind: mountain, at: [0, 0], radius: 900, height: 420}
