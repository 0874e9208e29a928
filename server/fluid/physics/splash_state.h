// Water finer than a particle, and air in the water: fixed pools, so that a splash costs a bounded
// time and a bounded number of bytes on the wire.
#pragma once

#include "common/vec3.h"

enum { SHOWER_DROPS = 12, BUBBLES_PER_SHOWER = 4 };

typedef struct Drop {
    Vec3 position;
    Vec3 velocity; // as particles keep it
    float share;   // of a particle's mass
    float age;     // s; it stops when the drop lands
    bool flying;
} Drop;

// The drops that one particle has burst into.
typedef struct Shower {
    Drop drops[SHOWER_DROPS];
    int nominee; // one more than the index of the particle that is to burst next, or 0
    bool falling;
} Shower;

typedef struct Bubble {
    Vec3 position;
    Vec3 velocity; // as particles keep it
    float radius;  // m
    float life;    // s left; the place is free at zero
    int nominee;   // one more than the index of the particle that is to shed the next one, or 0
    bool foam;
} Bubble;

typedef struct Splash {
    int shower_count, bubble_count;
    Shower *showers;
    Bubble *bubbles;
} Splash;

// Of the particles that ask for one place the last wins, in whatever order they ask.
PORTABLE void nominate(int *nominee, int i)
{
#ifdef __CUDA_ARCH__
    atomicMax(nominee, i + 1);
#else
    int seen = 0;
    while (seen < i + 1 && !__atomic_compare_exchange_n(nominee, &seen, i + 1, false,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
}

// A number in [0, 1) that looks random, but is the same in every run.
PORTABLE float splash_random(unsigned *seed)
{
    *seed = *seed * 747796405u + 2891336453u;
    unsigned mixed = ((*seed >> ((*seed >> 28) + 4)) ^ *seed) * 277803737u;
    return (float)((mixed ^ mixed >> 22) >> 8) * 0x1p-24f;
}

// In the cube from -1 to 1.
PORTABLE Vec3 splash_random_vector(unsigned *seed)
{
    float x = splash_random(seed), y = splash_random(seed), z = splash_random(seed);
    return vec3(2 * x - 1, 2 * y - 1, 2 * z - 1);
}
