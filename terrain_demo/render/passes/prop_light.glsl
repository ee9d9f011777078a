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

// A prop's albedo as the weather leaves it. No snow lies where a roof hides the sky.
vec3 weathered_prop(vec3 albedo, vec3 normal, Light light) {
    return weathered(albedo, (0.2 + 0.8 * normal.z) * smoothstep(0.15, 0.55, light.open));
}
