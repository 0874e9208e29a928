// The two pressure solves of DFSPH, one particle at a time.
//
// Both look for impulses that leave no residual, the speed at which a particle is being squeezed,
// and hardly pull. They share one impulse a particle: the divergence solve finds what stops the
// compression that the old velocities cause, and the density solve adds what carries the weight and
// removes the compression that is already there.
#pragma once

#include "server/fluid/physics/density.h"

enum { MAX_DIVERGENCE_ITERATIONS = 4, MAX_DENSITY_ITERATIONS = 40 };

// No step removes more compression than this, so that a crushed particle is eased out, not fired.
#define MAX_CORRECTION 0.05f

// Water that lacks more density than this is not yet in contact, and may close this share of the
// gap in a step before it feels any pressure.
#define CONTACT_GAP 0.01f
#define GAP_CLOSING 0.5f

// Water with nowhere to go, as in a full tank, would wind its pressure up without end. Past the
// yield pressure it is allowed this much compression for each further such pressure.
#define YIELD 0.1f
#define MAX_YIELD 1.0f

// m/s: far past anything real, it keeps the numbers finite whatever is done to the water.
#define MAX_IMPULSE 1e5f

// Iteration k of Chebyshev's method of the fourth kind. n of these reach as far through the water
// as about n² Jacobi iterations, and they may stop after any number.
typedef struct Relaxation {
    float momentum, gain;
} Relaxation;

PORTABLE Relaxation relaxation(int k)
{
    float n = (float)k;
    Relaxation r = {k ? (2 * n - 1) / (2 * n + 3) : 0, (8 * n + 4) / (2 * n + 3)};
    return r;
}

// `outflow` is the sum of gradient · velocity over the neighbours.
PORTABLE float residual_of(const Particles *particles, int i, Vec4 velocity, float outflow)
{
    Vec3 gradient_sum = vec4_xyz(particles->gradient_sum[i]);
    return particles->source[i] + vec3_dot(vec4_xyz(velocity), gradient_sum) - outflow;
}

// Moves the impulse towards the solution, no lower than `least`. Returns the residual, or zero
// where the water is free to expand.
PORTABLE float relax(const Particles *particles, int i, Relaxation r, float residual, float least)
{
    float before = particles->impulse[i];
    float change =
        r.momentum * particles->momentum[i] + r.gain * particles->gradient_sum[i].w * residual;
    float after = clamp_f(before + change, least, MAX_IMPULSE);
    particles->impulse[i] = after;
    particles->momentum[i] = after - before;
    return max_f(residual, 0);
}

// The velocity that the impulses give. `pushes` is the sum of gradient × impulse over neighbours.
PORTABLE Vec3 pushed_velocity(const Particles *particles, int i, Vec3 pushes)
{
    Vec3 own = vec3_scale(vec4_xyz(particles->gradient_sum[i]), particles->impulse[i]);
    return vec3_sub(vec4_xyz(particles->next.velocity[i]), vec3_add(own, pushes));
}

PORTABLE void begin_divergence(const World *world, int i)
{
    const Particles *particles = &world->particles;
    Vec3 wall = wall_velocity(world, vec4_xyz(particles->now.position[i]));
    particles->source[i] = -vec3_dot(wall, vec4_xyz(particles->wall[i]));
    particles->impulse[i] = particles->momentum[i] = 0;
}

// Water that is not yet packed may close up freely: stopping it would only take energy.
PORTABLE float relax_divergence(const World *world, int i, Relaxation r, Vec4 velocity,
                                float outflow)
{
    const Particles *particles = &world->particles;
    bool packed = particles->density[i] > 1 - CONTACT_GAP;
    return relax(particles, i, r, packed ? residual_of(particles, i, velocity, outflow) : 0, 0);
}

PORTABLE void add_gravity(const World *world, int i)
{
    Vec4 *velocity = &world->particles.next.velocity[i];
    *velocity = vec4(vec3_add_scaled(vec4_xyz(*velocity), world->step.gravity, world->step.dt),
                     velocity->w);
}

PORTABLE void begin_density(const World *world, int i)
{
    const Particles *particles = &world->particles;
    const Step *step = &world->step;
    float overload = max_f(particles->now.pressure[i] / step->yield_pressure - 1, 0);
    float excess = particles->density[i] - 1, gap = min_f(excess + CONTACT_GAP, 0);
    excess -= min_f(YIELD * overload, MAX_YIELD);
    float removed = step->correction * (excess - gap) + max_f(step->correction, GAP_CLOSING) * gap;
    particles->source[i] += min_f(removed, MAX_CORRECTION) * step->urgency;
    particles->impulse[i] += step->warm_start * particles->now.pressure[i] * step->reach;
    add_gravity(world, i);
}

PORTABLE float relax_density(const World *world, int i, Relaxation r, float outflow)
{
    const Particles *particles = &world->particles;
    float residual = residual_of(particles, i, particles->trial[i], outflow);
    // Stray particles may pull a little, which keeps them from drifting off the surface.
    float stray = clamp_f((0.8f - particles->density[i]) * 4, 0, 1);
    return relax(particles, i, r, residual, -world->model.cohesion * stray * world->step.reach);
}

// SOLVER_EOS: pressure follows from density, through the speed of sound.
PORTABLE void impulse_from_state(const World *world, int i)
{
    const Step *step = &world->step;
    float excess = max_f(world->particles.density[i] - 1, 0);
    world->particles.impulse[i] = step->sound_speed * step->sound_speed * excess * step->reach;
}

// SOLVER_PBF: one Jacobi iteration on the density constraints, at the present positions.
PORTABLE void impulse_from_constraint(const World *world, int i)
{
    const Particles *particles = &world->particles;
    float excess = clamp_f(particles->density[i] - 1, 0, MAX_CORRECTION);
    particles->impulse[i] =
        relaxation(0).gain * particles->gradient_sum[i].w * excess / world->step.reach;
}
