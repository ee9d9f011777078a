// The light that falls on a prop.
#include "surroundings.glsl"

const vec3 WINDOW_LIGHT = vec3(12.0, 5.0, 1.2);  // times the tint of the glass, which is dark

// `face` is the normal without any normal map. No bump catches the light on a wall that faces away from it.
Light light_on_prop(vec3 position, vec3 face) {
    float noise = pixel_noise(gl_FragCoord.xy);
    Light light = light_here(position + vec3(0.0, 0.0, 0.5), noise);
    light.key *= object_shade(position, face, noise) * smoothstep(-0.05, 0.1, dot(face, key));
    light.open *= 1.15 * open_between_props(position, face);
    return light;
}
