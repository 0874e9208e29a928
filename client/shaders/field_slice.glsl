// One slice of the water for fields.glsl, from plain distances: `newest`, blended with `older`
// and cut by `bounds`, which lies on a grid of its own.

uniform sampler3D newest, older, bounds;
uniform vec3 bounds_scale, bounds_offset; // from this field's texture coordinates
uniform float blend;
uniform float cell;
uniform int bounded;

// A [1 2 1] blur of central differences, as eight fetches between the nodes.
vec3 slope(sampler3D field, vec3 uv, vec3 half_step)
{
    vec3 sum = vec3(0);
    for (int i = 0; i < 8; i++) {
        vec3 corner = 2.0 * vec3(i & 1, (i >> 1) & 1, i >> 2) - 1.0;
        sum += corner * textureLod(field, uv + corner * half_step, 0.0).r;
    }
    return sum / (4.0 * cell);
}

void run(ivec2 pixel, out vec4 node)
{
    vec3 size = vec3(textureSize(newest, 0));
    vec3 uv = (vec3(pixel, target_layer) + 0.5) / size, half_step = 0.5 / size;
    node = vec4(slope(newest, uv, half_step), textureLod(newest, uv, 0.0).r);
    if (blend < 1.0)
        node = mix(vec4(slope(older, uv, half_step), textureLod(older, uv, 0.0).r), node, blend);

    if (bounded == 1) {
        // The cut lies a cell into the wall, so that no air shows between water and glass.
        vec3 there = uv * bounds_scale + bounds_offset;
        float room = textureLod(bounds, there, 0.0).r + cell;
        if (room < node.w && node.w > 2.0 * cell)
            node.xyz = slope(bounds, there, half_step * bounds_scale);
        node.w = min(node.w, room);
    }
}
