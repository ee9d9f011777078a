# A map with markers, a sea and a drape.
map: {file: hills.npy, cell_size: 20, height_scale: 1.5, sea_level: 70, drape: photo.png}
land: {tree_line: 170, snow_line: 230}
materials: materials.yaml
path: ../paths/by_hand.pth
markers:
  - {kind: hills, at: [700, 200], radius: 150, height: 50}
  - {kind: crater, at: [450, 450], radius: 90, depth: 25}
  - {kind: lake, at: [760, 480], radius: 70, depth: 6}
  - {kind: road, through: [[400, 100], [560, 300], [600, 560]], width: 30}
props:
  - {model: hut.obj, at: [560, 300], scale: 4, lights: [{at: [0, 0, 6]}]}
