// The floor's albedo: honed limestone tiles. It repeats in both directions.

const float TILES = 4.0;

float hash(ivec2 cell, int seed)
{
    uint h = uint(cell.x) * 0x8da6b343u + uint(cell.y) * 0xd8163841u + uint(seed) * 0xcb1ab31fu;
    h = (h ^ (h >> 15)) * 0x2c1b3c6du;
    h = (h ^ (h >> 12)) * 0x297a2d39u;
    return float((h ^ (h >> 15)) >> 8) / 8388608.0 - 1.0;
}

float value_noise(vec2 at, int seed)
{
    ivec2 cell = ivec2(floor(at));
    vec2 f = smoothstep(0.0, 1.0, fract(at));
    return mix(mix(hash(cell, seed), hash(cell + ivec2(1, 0), seed), f.x),
               mix(hash(cell + ivec2(0, 1), seed), hash(cell + 1, seed), f.x), f.y);
}

float clouds(vec2 at, int seed)
{
    float sum = 0.0, height = 0.5;
    for (int i = 0; i < 5; i++) {
        sum += height * value_noise(at + 64.0, seed + i);
        at = mat2(1.7, 1.1, -1.1, 1.7) * at;
        height *= 0.68;
    }
    return sum;
}

void run(ivec2 pixel, out vec4 albedo)
{
    vec2 at = TILES * (vec2(pixel) + 0.5) / vec2(target_size);
    ivec2 tile = ivec2(at);
    vec2 within = fract(at);
    int seed = 16 * (tile.x + 4 * tile.y);

    bool dark = ((tile.x + tile.y) & 1) == 1;
    vec3 stone = dark ? vec3(0.15, 0.152, 0.158) : vec3(0.235, 0.228, 0.215);
    float mottle = clouds(4.0 * within, seed), grain = value_noise(110.0 * within, seed + 8);
    float pits = smoothstep(0.8, 0.95, value_noise(70.0 * within.yx, seed + 9) + 0.25 * mottle);
    stone *= 1.0 + 0.05 * hash(tile, 1) + 0.16 * mottle + 0.05 * grain - 0.2 * pits;

    vec2 to_joint = min(within, 1.0 - within);
    float joint = min(to_joint.x, to_joint.y) + 0.0015 * grain;
    vec3 grout = vec3(0.06, 0.058, 0.055) * (1.0 + 0.2 * grain);
    albedo = vec4(mix(grout, stone, smoothstep(0.004, 0.011, joint)), 1);
}
