// The debug views: a surface keeps its light and shade, and takes another colour.
uniform vec3 debug_tint;

vec3 tinted(vec3 colour, vec3 tint) {
    return tint * (0.35 + 1.3 * dot(colour, vec3(0.3, 0.55, 0.15)));
}

vec3 tinted(vec3 colour) {
#ifdef TINTED
    return tinted(colour, debug_tint);
#else
    return colour;
#endif
}
