// Each probe of the depth mask covers one texel of a target that is one row high.
#include "quad.glsl"

in vec4 posted;  // x, y and radius in pixels, and the depth buffer's value at its distance
flat out vec4 probe;

void main() {
    probe = posted;
    gl_Position = vec4((quad_corner() + vec2(gl_InstanceID, 0.0)) / vec2(MAX_PROBES, 1.0) * 2.0 - 1.0, 0.0, 1.0);
}
