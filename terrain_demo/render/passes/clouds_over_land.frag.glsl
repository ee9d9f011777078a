// Blends the clouds over the land. Alpha is what they let through.
#include "flat_clouds.glsl"
#include "screen_ray.glsl"
#ifdef HDR
#include "cloud_view.glsl"
#endif

in vec2 uv;
out vec4 pixel;

void main() {
#ifdef HDR
    pixel = clouds_before(texelFetch(scene_nearness, ivec2(gl_FragCoord.xy), 0).r);
#else
    // The sheet is seen from above. Its depth lets the peaks stand through it.
    vec3 ray = ray_through(uv);
    if (ray.z >= 0.0) discard;
    float depth = clamp(sheet_height() / ray.z, near, far);
    gl_FragDepth = WORLD_DEPTH * far / (far - near) * (1.0 - near / depth);
    vec4 cloud = flat_clouds(normalize(ray));
    pixel = vec4(finished(cloud_in_haze(cloud.rgb, ray * sheet_height() / ray.z)) * cloud.a, 1.0 - cloud.a);
#endif
}
