// All that is behind the land: the air, the sun, moon and stars, the clouds, and any fog before them.
#include "flat_clouds.glsl"
#include "heavens.glsl"
#include "screen_ray.glsl"
#ifdef HDR
#include "cloud_view.glsl"
#endif

in vec2 uv;
out vec4 pixel;

void main() {
    vec3 direction = normalize(ray_through(uv));
    float veiled = overcast * (1.0 - smoothstep(cloud_base, cloud_top, eye_height));
    vec3 colour = backdrop(direction) + heavens(direction) * (1.0 - veiled);
#ifndef HDR
    vec4 cloud = flat_clouds(direction);
    colour = mix(colour, cloud.rgb, cloud.a * step(0.0, direction.z) * step(0.0, sheet_height()));
#endif
#ifdef FOG
    // A ray that sinks ends on the valley floors.
    float distance = min(max(eye_height - floor_height, 10.0) / max(-direction.z, 1e-6), 3.0 * far);
    colour = through(in_fog(Haze(vec3(1.0), vec3(0.0)), direction * distance, distance, dot(direction, key)), colour);
#endif
#ifdef HDR
    vec4 cloud = clouds_before(0.0);
    pixel = vec4(finished(colour * cloud.a + cloud.rgb), 1.0);
#else
    // Dithering by one 8-bit step hides the bands in the gradient.
    pixel = vec4(finished(colour) + (pixel_noise(gl_FragCoord.xy) - 0.5) / 255.0, 1.0);
#endif
}
