// Ground that touches water. The water is the ground's own surface, and its edge comes from the page,
// so there is no second sheet to fight the shore for depth.
#include "frame.glsl"
#include "fog.glsl"
#include "clouds.glsl"
#include "surface.glsl"
#ifdef DEPTH
#include "depth.glsl"
#endif

uniform sampler2D normal_map, scene_colour;  // the ripples, and the copy of the frame from scene_colour.py

out vec4 pixel;

// The colour seen along a reflected ray. Above the top of the frame, the sky stands in.
vec3 reflected(vec3 ray) {
    float depth = max(dot(ray, view_forward), 1e-3);
    vec2 in_picture = vec2(dot(ray, view_right), dot(ray, view_up))
        / (depth * vec2(dot(view_right, view_right), dot(view_up, view_up)));
    // Folded back at the picture's edge, where clamping would draw streaks.
    vec2 folded = clamp(in_picture, -1.0, 1.0) * 2.0 - in_picture;
    vec3 seen = textureLod(scene_colour, folded * 0.5 + 0.5, 0.0).rgb;
#ifdef SKY
    // Clouds that are above the picture, blurred as ripples would leave them.
    float cloudy = cloud_cover(ray, textureLod(clouds, cloud_place(ray), 2.0).r - CLEAR_SKY + 0.04);
    return mix(seen, mix(sky_colour(ray), horizon, 0.8 * cloudy), smoothstep(0.9, 1.35, in_picture.y));
#else
    return mix(seen, horizon, smoothstep(0.9, 1.35, in_picture.y));
#endif
}

void main() {
#ifdef DEPTH
    pixel = depth_pixel(position);
#else
    vec4 ground = surface();
    vec2 place = position.xy + eye_in_detail.xy;
    vec2 ripple = texture(normal_map, place / 32.0 + seconds * vec2(0.02, 0.01)).xy
        + texture(normal_map, place.yx / RIPPLE_PERIOD - seconds * vec2(0.0, 0.01)).yx - 1.004;
    vec3 ray = normalize(position), normal = normalize(vec3(ripple * 0.2 / (1.0 + length(position) / 500.0), 1.0));
    vec3 onward = reflect(ray, normal);
    onward.z = abs(onward.z);

    // A Fresnel term: water reflects most at a glancing angle.
    float glancing = 1.0 - clamp(-dot(ray, normal), 0.0, 1.0);
    float reflectance = 0.16 + 0.74 * glancing * glancing * glancing * glancing;
    // Far ripples are too small to see, and spread the sun into a wider, dimmer streak.
    float spread = 0.0004 + 0.008 * smoothstep(0.0, 2500.0, length(position));
    float glint = spread / (spread + 1.0 - dot(onward, sun));
    // The reflection ripples less than the glint, or a skyline would break up into speckles.
    vec3 calm = normalize(mix(vec3(ray.xy, abs(ray.z)), onward, 0.35));
    float sunny = 1.0 - smoothstep(SUNLIT_WATER + 0.02, SHADED_WATER, ground.a);
    vec3 water = mix(ground.rgb, reflected(calm), reflectance)
        + min(sunlight, 1.0) * glint * glint * (0.5 + 0.0012 / spread) * sunny;
#ifdef TINTED
    water = ground.rgb;
#endif
    float wet = 1.0 - smoothstep(SHADED_WATER + 0.02, SMOOTH_GROUND, ground.a);
    pixel = vec4(fogged(mix(ground.rgb, water, wet), position, fog), 1.0);
#endif
}
