// The forms in which a back end hands its cached pairs to the physics.
#pragma once

#include "common/vec3.h"

// Sums over a particle's neighbours, of their velocities.
typedef struct Flow {
    Vec4 weighted;  // of coupling × velocity, in all four components
    float coupling; // of the couplings alone
    float outflow;  // of gradient · velocity
} Flow;

typedef enum Phase {
    PHASE_SORT,
    PHASE_SEARCH,
    PHASE_DIVERGENCE,
    PHASE_DENSITY,
    PHASE_ADVECT,
    PHASE_SPLASH,
    PHASE_COUNT
} Phase;
