# What surfaces look like. All that is in sight of one material is drawn in one call.
# Texture names are relative to textures/LOD1, beside this file.
version: 1
materials:
  ground:
    colour: ground/detail_data.png         # grain for close up: grass in red, rock in green, leaves in blue
    variation: ground/variation_data.png   # three kinds of noise, to break up the layers
    layers:                                # blended by slope and height; size is metres to one copy
      grass: {size: 16, colour: ground/grass.jpg, normal: ground/grass_normal.jpg, specular: ground/grass_specular.jpg}
      heath: {size: 32, colour: ground/heath.jpg, normal: ground/heath_normal.jpg, specular: ground/heath_specular.jpg}
      forest: {size: 160, colour: ground/forest.jpg, normal: ground/forest_normal.jpg, specular: ground/forest_specular.jpg}
      rock: {size: 220, colour: ground/rock.jpg, normal: ground/rock_normal.jpg, specular: ground/rock_specular.jpg}
      scree: {size: 24, colour: ground/scree.jpg, normal: ground/scree_normal.jpg, specular: ground/scree_specular.jpg}
      snow: {size: 48, colour: ground/snow.jpg, normal: ground/snow_normal.jpg, specular: ground/snow_specular.jpg}
      sand: {size: 12, colour: ground/sand.jpg, normal: ground/sand_normal.jpg, specular: ground/sand_specular.jpg}
      soil: {size: 12, colour: ground/soil.jpg, normal: ground/soil_normal.jpg, specular: ground/soil_specular.jpg}
      # Seen only from near. These four may be left out.
      litter: {colour: ground/litter.jpg, normal: ground/litter_normal.jpg}
      crag: {colour: ground/crag.jpg, normal: ground/crag_normal.jpg}
      gravel: {colour: ground/gravel.jpg, normal: ground/gravel_normal.jpg}
      drift: {colour: ground/drift.jpg, normal: ground/drift_normal.jpg}
  water: {colour: ground/detail_data.png, normal: water/ripples_normal.png}   # the colour is its shore's grain
  plants: {colour: plants/trees.png, normal: plants/trees_normal.jpg}
  sky: {colour: sky/clouds_data.png}
  # A model's part that has one of these names, and no texture of its own, is drawn with it.
  stone: {colour: buildings/stone.jpg, normal: buildings/stone_normal.jpg, specular: buildings/stone_specular.jpg}
  slate: {colour: buildings/slate.jpg, normal: buildings/slate_normal.jpg, specular: buildings/slate_specular.jpg}
  tile: {colour: buildings/tile.jpg, normal: buildings/tile_normal.jpg, specular: buildings/tile_specular.jpg}
  plaster: {colour: buildings/plaster.jpg, normal: buildings/plaster_normal.jpg, specular: buildings/plaster_specular.jpg}
  planks: {colour: buildings/planks.jpg, normal: buildings/planks_normal.jpg, specular: buildings/planks_specular.jpg}
  cobbles: {colour: buildings/cobbles.jpg, normal: buildings/cobbles_normal.jpg, specular: buildings/cobbles_specular.jpg}
  lit_window: {colour: buildings/slate.jpg, normal: buildings/slate_normal.jpg, specular: buildings/slate_specular.jpg}   # glows at night
