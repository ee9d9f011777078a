# Each land as it is opened from the folder lands/, and the patches of it whose heights are in heights/NAME.npz.
# A patch is [x0, y0, x1, y1, step] in metres. A land with no patches is stored whole.
built_in:
  arguments: ""
  patches:
    - [-470, 60, 170, 700, 20]         # the castle's hill
    - [-1370, -1685, -730, -1045, 20]  # the farm
    - [4000, -3000, 5600, -1400, 50]   # the canyon
    - [-500, 5300, 2700, 8500, 100]    # the mountains
    - [700, 300, 2300, 1900, 50]       # the river and the lake's shore
    - [-40000, 25000, -33600, 31400, 200]  # far from any marker
built_in_drained:
  arguments: --set DRAW_WATER=0
  patches: [[-470, 60, 170, 700, 20], [700, 300, 2300, 1900, 50]]
built_in_scaled:
  arguments: --set HEIGHT_SCALE=1.5
  patches: [[-470, 60, 170, 700, 20]]
endless:
  arguments: endless.yaml
  patches: &endless
    - [-1600, -1600, 1600, 1600, 40]  # every marker
    - [760, 160, 1240, 520, 10]       # the protected region
    - [-480, -180, -240, 160, 10]     # the ground under two props
endless_drained: {arguments: endless.yaml --set DRAW_WATER=0, patches: *endless}
island: {arguments: island.yaml, patches: [[-1600, -1600, 1600, 1600, 100]]}
over_map: {arguments: over_map.yaml}
over_map_drained: {arguments: over_map.yaml --set DRAW_WATER=0}
wooded_map: {arguments: wooded_map.yaml}
png_8_bit: {arguments: hills8.png}
png_16_bit: {arguments: hills16.png --set HEIGHT_RANGE=300 --set CELL_SIZE=12.5}
r16: {arguments: hills.r16 --set RAW_WIDTH=49}
npy: {arguments: hills.npy}
npy_scaled: {arguments: hills.npy --set HEIGHT_SCALE=2.5}
npy_draped: {arguments: hills.npy --set DRAPE=photo.png}
npy_flooded: {arguments: hills.npy --set SEA_LEVEL=50}
tif: {arguments: coast.tif}
tif_drained: {arguments: coast.tif --set DRAW_WATER=0}
tif_draped: {arguments: coast.tif --set DRAPE=photo.tif}
tif_in_degrees: {arguments: degrees.tif}
asc: {arguments: hills.asc}
