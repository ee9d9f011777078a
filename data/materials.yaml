# What surfaces look like. All that is in sight of one material is drawn in one call.
# Texture names are relative to textures/LOD1, beside this file.
version: 1
materials:
  ground:
    shader: ground
    texture: ground/detail.png   # grain for close up: grass in red, rock in green, grit in blue
    layers:                      # blended by slope and height; size is metres to one copy
      grass:  {colour: ground/grass.jpg,  normal: ground/grass_normal.jpg,  size: 16}
      heath:  {colour: ground/heath.jpg,  normal: ground/heath_normal.jpg,  size: 32}
      forest: {colour: ground/forest.jpg, normal: ground/forest_normal.jpg, size: 160}
      rock:   {colour: ground/rock.jpg,   normal: ground/rock_normal.jpg,   size: 220}
      scree:  {colour: ground/scree.jpg,  normal: ground/scree_normal.jpg,  size: 24}
      snow:   {colour: ground/snow.jpg,   normal: ground/snow_normal.jpg,   size: 48}
      sand:   {colour: ground/sand.jpg,   normal: ground/sand_normal.jpg,   size: 12}
      soil:   {colour: ground/soil.jpg,   normal: ground/soil_normal.jpg,   size: 12}
  water:   {shader: water, texture: ground/detail.png, normal: water/ripples.png}   # the texture is for its shore
  plants:  {shader: plant, texture: plants/trees.png, normal: plants/trees_normal.jpg}
  # A model's part that has one of these names, and no texture of its own, is drawn with it.
  stone:   {shader: prop, texture: buildings/stone.jpg}
  slate:   {shader: prop, texture: buildings/slate.jpg}
  tile:    {shader: prop, texture: buildings/tile.jpg}
  plaster: {shader: prop, texture: buildings/plaster.jpg}
  planks:  {shader: prop, texture: buildings/planks.jpg}
  cobbles: {shader: prop, texture: buildings/cobbles.jpg}
