map: {file: coast.tif}
markers:
  - {kind: forest, at: [1800, 500], radius: 200}
props:
  - {model: farm, at: [1950, 700]}
