// Everything but pressure and gravity: viscosity, surface tension, and the walls' grip.
#pragma once

#include "server/fluid/physics/pairs.h"
#include "server/fluid/physics/splash.h"

// The density that a flat wall adds to the layer of particles that touches it, near enough.
#define TOUCHING_WALL_DENSITY 0.15f

// A particle's surface stress, share (I - n n), acting across a pair. Both particles of a pair feel
// the sum of their two, so tension keeps momentum.
PORTABLE Vec3 surface_pull(Vec4 stress, Vec3 gradient)
{
    Vec3 m = vec4_xyz(stress);
    return vec3_add_scaled(vec3_scale(gradient, stress.w), m, -vec3_dot(m, gradient));
}

// The change of velocity from friction on the walls and from wetting them.
PORTABLE Vec3 wall_grip(const World *world, int i)
{
    Vec4 wall = world->particles.wall[i];
    Vec3 change = vec3_scale(vec4_xyz(wall), world->model.adhesion * world->step.dt);
    if (world->step.wall_drag > 0) {
        Vec3 velocity = relative_velocity(world, i), n = vec3_normalize(vec4_xyz(wall));
        Vec3 sliding = vec3_add_scaled(velocity, n, -vec3_dot(velocity, n));
        float contact = min_f(wall.w * (1 / TOUCHING_WALL_DENSITY), 1);
        // As under a turbulent boundary layer, the stress goes with the square of the speed.
        float drag = world->step.wall_drag * vec3_length(sliding);
        change = vec3_add_scaled(change, sliding, -contact * drag / (1 + drag));
    }
    return change;
}

// `pull` is the sum of surface_pull over the neighbours' stresses.
PORTABLE void apply_forces(const World *world, int i, Flow flow, Vec3 pull)
{
    const Particles *particles = &world->particles;
    Vec3 velocity = vec4_xyz(particles->now.velocity[i]);
    Vec3 shear = vec3_add_scaled(vec4_xyz(flow.weighted), velocity, -flow.coupling);
    velocity = vec3_add_scaled(velocity, shear, world->step.smoothing);
    Vec3 water_gradient =
        vec3_sub(vec4_xyz(particles->gradient_sum[i]), vec4_xyz(particles->wall[i]));
    pull = vec3_add(pull, surface_pull(particles->stress[i], water_gradient));
    velocity = vec3_add_scaled(velocity, pull, world->model.tension * world->step.dt);
    if (particles->wall[i].w > 0)
        velocity = vec3_add(velocity, wall_grip(world, i));
    particles->next.velocity[i] = vec4(velocity, 0);

    if (particles->now.position[i].w == 0)
        ask_to_burst(world, i);
    else if (flow.weighted.w > 0)
        ask_to_trap_air(world, i, vec3_scale(shear, 1 / world->model.rest_coupling));
}
