// For `shot --depth`: the colour is metres along the view axis. The depth buffer gets its logarithm,
// which is as precise far away as near.
vec4 depth_pixel(vec3 position) {
    float depth = dot(position, view_forward);
    gl_FragDepth = log2(1.0 + depth) / 28.0;
    return vec4(depth);
}
