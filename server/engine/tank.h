// A container with its water: the part of a scene that depends on the particles' spacing.
#pragma once

#include "server/engine/engine.h"
#include "server/motion/motion.h"

// A zeroed Tank is empty and valid.
typedef struct Tank {
    Container *container;
    float container_spacing; // that the container was built for, m
    FluidConfig config;
    Fluid *fluid;
    float depth; // of the water when it lies level, m
    ScriptScale scale;
} Tank;

// The scene gives a spacing or a number of particles. Building again, for the same shape, keeps the
// container if it suits the new particles. Destroy the tank even if this fails.
bool tank_build(Tank *tank, const Scene *scene, const Shape *shape, Error *error);
void tank_destroy(Tank *tank);

// Makes the water still again. On failure the water stays as it was.
bool tank_reset(Tank *tank, Error *error);

// Simulates `seconds`, under the gravity of `tank->config`. Updates `state` and `totals`.
FrameOutcome tank_advance(Tank *tank, Motion *motion, double seconds, EngineState *state,
                          EngineTotals *totals, Error *error);

// Whether the water has not blown up. Costs a pass over the particles.
bool tank_is_sound(Tank *tank, Error *error);

// The next step, when `remaining` seconds of a frame are left and no step may pass `limit`.
// The steps come out equal, so that the frame does not end in a sliver.
double tank_step_length(double remaining, double limit);
