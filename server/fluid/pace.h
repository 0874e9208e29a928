// Chooses how long each step is and how hard it is solved, from how the water last behaved.
#pragma once

#include "server/fluid/fluid.h"
#include "server/fluid/physics/step.h"

#define EARTH_GRAVITY 9.81f

typedef struct Pace {
    Quality quality;
    float depth;         // of the water at the start, m
    float acceleration;  // of the frame, gravity included, m/s²
    float top_speed;     // in the bulk, m/s
    float typical_speed; // the fourth root of the mean fourth power, m/s
    float pressure;      // the root mean square of p/ρ, m²/s²
} Pace;

Pace pace_start(const FluidSettings *settings, float depth);
float pace_step_limit(const Pace *pace, const Model *model);
Step pace_plan(const Pace *pace, const Model *model, const FrameMotion *motion, float dt);

// Steps that are taken before anyone sees the water. A block only makes room for itself along the
// container's edges; a level fill comes to rest.
enum { PACE_SEPARATING_STEPS = 12, PACE_SETTLING_STEPS = 100 };
Step pace_separate(const Pace *pace, const Model *model);
Step pace_settle(const Pace *pace, const Model *model, int number);

void pace_update(Pace *pace, const Step *step, const Totals *totals, int particles);
