// What trees' meshes share with their impostors, so that one can replace the other unseen.
#include "tone.glsl"

// The factor on its texture that a model's vertex holds.
vec3 model_colour(vec4 colour) {
    return MAX_COLOUR * colour.rgb * colour.rgb;
}

// The shade within a crown, given the sky that a point sees. Sun leaves are yellower than shade leaves.
vec3 crown_shade(float open, float is_leaf) {
    return pow(vec3(0.09 + 0.91 * open), mix(vec3(0.7), vec3(1.1, 1.0, 0.92), is_leaf));
}

// The far side of a crown shows through its gaps, and what shows is its inner face.
vec3 towards_viewer(vec3 normal, vec3 to_viewer) {
    normal = normalize(normal);
    return normalize(normal + to_viewer * max(0.15 - dot(normal, to_viewer), 0.0));
}

// Each tree's own factor on its colour.
vec3 tree_hue(float tint) {
    return vec3(0.74, 0.66, 0.74) * exp((tint - 0.5) * vec3(0.55, 0.2, -0.1) + (fract(tint * 13.0) - 0.5) * 0.4);
}

// Light passes through leaves, so it wraps further round a crown than round a solid, and shines through from
// behind. The arguments are the cosines between the normal, the light and the way to the eye.
float sun_on_crown(float normal_to_key, float normal_to_eye, float key_to_eye) {
    return clamp(normal_to_key * 0.85 + 0.25, 0.0, 1.0) + 0.25 * max(-key_to_eye, 0.0) * (1.0 - normal_to_eye);
}

#ifdef FRAGMENT
// Noise from 0 to 1 that shares a tree's pixels out. It is white, since a pattern would show among leaves.
float share_noise() {
    vec2 mixed = fract(gl_FragCoord.xy * vec2(0.1379, 0.1117)) * 37.0;
    return fract((mixed.x + 3.0) * (mixed.y + 5.0) * (mixed.x + mixed.y + 1.0));
}

// The samples of a pixel that a cut-out covers, from 0 to 1.
float cut_out(float alpha) {
#if defined(WIREFRAME)
    return 1.0;
#elif defined(MULTISAMPLED)
    return clamp((alpha - LEAF_ALPHA) / max(fwidth(alpha), 1e-3) + 0.5, 0.0, 1.0);
#else
    return step(LEAF_ALPHA, alpha);
#endif
}
#endif
