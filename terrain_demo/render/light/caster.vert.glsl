// A vertex of a prop or a model, or a corner of a tree's impostor, as the light sees it in one cascade.
uniform uvec2 eye_place;  // the cascade's centre, as place.glsl takes it
uniform float eye_height;
uniform mat3 to_light;
uniform vec3 scale;  // from metres to clip space

in uvec2 place;
in float height;
#include "place.glsl"
#if defined(IMPOSTOR)
#include "impostor.glsl"
#elif defined(MODEL)
#include "instance.glsl"
#elif defined(ALPHA)
in vec2 uv;
in float alpha;
#endif
#ifdef ALPHA
out vec3 colour_at;
out float vertex_alpha;
#endif

void main() {
    vec3 position = from_eye(place, height);
#if defined(IMPOSTOR)
    float size = plant_size();
    Impostor quad = impostor(-vec3(to_light[0].z, to_light[1].z, to_light[2].z));
    position += (vec3(0.0, 0.0, 0.5) + quad.corner) * size;
    colour_at = vec3(quad.uv, 0.0);
    vertex_alpha = 1.0;
#elif defined(MODEL)
    position += on_slope(turned(corner.xyz) * look.x);
    colour_at = uv.xyz;
    // Only some sprays cast a shadow. That stands for the light that a real crown scatters on through itself.
    vertex_alpha = step(uv.w * 0.45, fract(dot(colour.rgb, vec3(97.0, 131.0, 173.0))));
#elif defined(ALPHA)
    colour_at = vec3(uv, 0.0);
    vertex_alpha = alpha;
#endif
    gl_Position = vec4(to_light * position * scale, 1.0);
}
