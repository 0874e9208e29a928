// An environment made ready to draw with: exposed, and parted into one key light, which casts
// the shadow and the caustics, and the soft light of the rest of the sky.
#pragma once

#include "client/render/environment.h"
#include "client/render/gpu.h"

// Lights are given as the radiance of white paper on the open floor; together they make 1.
typedef struct Lighting {
    float exposure;     // what the environment's radiance is multiplied by
    Vec3 key_direction; // towards the light
    float key_spread;   // its standard deviation along one axis, rad
    Vec3 key_light, soft_light;
    Texture sky, soft_sky; // cube maps, the second without the key light
    float sky_gain;        // what their texels are multiplied by: a sun overflows a half float
} Lighting;

bool lighting_create(Lighting *lighting, const Environment *environment, Error *error);
void lighting_free(Lighting *lighting);
