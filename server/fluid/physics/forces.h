// Everything but pressure and gravity: viscosity, surface tension, and the walls' grip.
#pragma once

#include "server/fluid/physics/pairs.h"
#include "server/fluid/physics/splash.h"

// How much harder the wall holds a sheet a particle or two thick, such as a dam break's tip, which
// is all boundary layer.
#define SHEET_DRAG 15.0f

// The change of velocity from friction on the walls. As under a turbulent boundary layer, the
// stress goes with the square of the speed.
PORTABLE Vec3 wall_grip(const World *world, int i)
{
    if (world->step.wall_drag == 0)
        return vec3(0, 0, 0);
    Vec4 wall = world->particles.wall[i];
    Vec3 velocity = relative_velocity(world, i), n = vec3_normalize(vec4_xyz(wall));
    Vec3 sliding = vec3_add_scaled(velocity, n, -vec3_dot(velocity, n));
    float filled = (float)world->particles.neighbors[i] / (float)world->model.rest_neighbors;
    float thinness = clamp_f(8 * (0.58f - filled), 0, 1);
    float drag = world->step.wall_drag * vec3_length(sliding) * lerp_f(1, SHEET_DRAG, thinness);
    return vec3_scale(sliding, -wall_contact(wall) * drag / (1 + drag));
}

// `pull` is as tension_of takes it.
PORTABLE void apply_forces(const World *world, int i, Flow flow, Vec4 pull, Totals *totals)
{
    const Particles *particles = &world->particles;
    Vec3 velocity = vec4_xyz(particles->now.velocity[i]);
    Vec3 shear = vec3_add_scaled(vec4_xyz(flow.weighted), velocity, -flow.coupling);
    velocity = vec3_add_scaled(velocity, shear, world->step.smoothing);
    Vec4 tension = tension_of(&world->model, particles->stress[i], particles->wall[i], pull,
                              flow.weighted.w, world->step.dt);
    velocity = vec3_add(velocity, vec4_xyz(tension));
    // Over the whole surface tension cancels, but for its pull on the glass at the waterline.
    if (particles->stress[i].w > 0)
        tally_wall_impulse(world, vec4_xyz(particles->now.position[i]), vec4_xyz(tension), totals);
    if (particles->wall[i].w > 0)
        velocity = vec3_add(velocity, wall_grip(world, i));
    particles->next.velocity[i] = vec4(velocity, tension.w);

    if (particles->now.position[i].w == 0)
        ask_to_burst(world, i);
    else if (particles->stress[i].w > 0)
        ask_to_trap_air(world, i, vec3_scale(shear, 1 / world->model.rest_coupling));
}
