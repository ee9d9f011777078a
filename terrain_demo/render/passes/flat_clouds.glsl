// The clouds as one flat sheet, for a picture that has no pass for their volume.
#include "clouds.glsl"
#include "haze.glsl"

// Metres from the eye up to the sheet.
float sheet_height() {
    return mix(cloud_base, cloud_top, 0.25) - eye_height;
}

// The sheet's light in a direction, and in alpha how much it hides. It fades as the eye passes through it.
vec4 flat_clouds(vec3 direction) {
    float rise = abs(direction.z), height = sheet_height();
    vec3 position = direction * abs(height) / (rise + 0.02 * step(0.0, height) + 1e-4);
    vec4 cloud = cloud_sheet(position, direction, true);
    float distance = length(position) * air_scale, clear = 1.0 / (1.0 + distance * (0.02 + 0.5 * murk));
    return vec4(cloud.rgb, cloud.a * mix(clear * smoothstep(0.0, 0.06, rise), 1.0, overcast * step(height, 0.0))
        * smoothstep(0.0, 150.0, abs(height)));
}
