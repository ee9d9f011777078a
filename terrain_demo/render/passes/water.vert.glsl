#include "ground.vert.glsl"
