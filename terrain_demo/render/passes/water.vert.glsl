// Water is drawn on the ground's own mesh.
#include "ground.vert.glsl"
