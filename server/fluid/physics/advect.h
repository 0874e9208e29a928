// Moving a particle through one step of a frame that accelerates and turns.
//
// A particle flies straight, as it does in the world, and the axes then turn under it. That gives
// the Euler, centrifugal and Coriolis terms together, exactly, however fast the container spins.
#pragma once

#include "server/fluid/physics/forces.h"
#include "server/fluid/physics/pressure.h"

// The last guard, for what pressure does not stop: lone drops and violent impacts.
#define GUARD_CLEARANCE 0.1f    // spacings between a particle's centre and the glass
#define GUARD_STRIDE 0.5f       // spacings between two looks at the field: less than any wall
#define GUARD_RESTITUTION 0.05f // water hardly bounces
enum { GUARD_MAX_STRIDES = 16 };

typedef struct Flight {
    Vec3 position;
    Vec3 velocity; // relative to the container
    bool hit;
} Flight;

// Moves by `travel`, sliding along any wall that comes within `clearance`. Never ends in a wall.
PORTABLE Flight fly(const World *world, Flight flight, Vec3 travel, float clearance)
{
    const Model *model = &world->model;
    float strides_needed = vec3_length(travel) / (GUARD_STRIDE * model->spacing);
    int strides = (int)min_f(strides_needed + 1, GUARD_MAX_STRIDES);
    Vec3 stride = vec3_scale(travel, 1 / max_f((float)strides, strides_needed));
    for (int k = 0; k < strides; k++) {
        Vec3 to = vec3_add(flight.position, stride);
        DistanceSample wall = distance_field_sample(&model->container, to);
        if (wall.distance < clearance) {
            Vec3 n = vec3_normalize(wall.gradient);
            float approach = min_f(vec3_dot(flight.velocity, n), 0);
            Vec3 sliding = vec3_add_scaled(flight.velocity, n, -approach);
            // Coulomb friction: the loss along the wall is in proportion to the blow.
            float kept =
                max_f(1 + model->wall_friction * approach / (vec3_length(sliding) + 1e-12f), 0);
            flight.velocity =
                vec3_add_scaled(vec3_scale(sliding, kept), n, -GUARD_RESTITUTION * approach);
            flight.hit = true;
            to = vec3_add_scaled(to, n, clearance - wall.distance);
            if (distance_field_at(&model->container, to) < 0.1f * clearance)
                break; // a corner, or a crack too narrow to enter
        }
        flight.position = to;
    }
    return flight;
}

// How far a point at rest in the world moves in the container's coordinates during the step.
PORTABLE Vec3 frame_drift(const World *world, Vec3 point)
{
    Quat q = world->step.unturn;
    Vec3 t = vec3_scale(vec3_cross(quat_xyz(q), vec3_sub(point, world->model.pivot)), 2);
    return vec3_add_scaled(vec3_cross(quat_xyz(q), t), t, q.w);
}

PORTABLE void tally_wall_impulse(const World *world, Vec3 point, Vec3 change, Totals *totals)
{
    Vec3 impulse = vec3_scale(change, world->step.reach);
    Vec3 arm = vec3_scale(vec3_sub(point, world->model.pivot), 1 / world->model.spacing);
    tally_add_vector(&totals->sum[STEP_IMPULSE], impulse);
    tally_add_vector(&totals->sum[STEP_TORQUE], vec3_cross(arm, impulse));
}

PORTABLE void advect(const World *world, int i, Vec3 pushes, Totals *totals)
{
    const Model *model = &world->model;
    const Particles *particles = &world->particles;
    const Step *step = &world->step;
    Vec3 position = vec4_xyz(particles->now.position[i]);
    Vec3 velocity = quat_rotate(step->unturn, pushed_velocity(particles, i, pushes));
    Vec3 moving =
        step->project_only ? vec3_sub(velocity, vec4_xyz(particles->now.velocity[i])) : velocity;
    Vec3 travel = vec3_scale(moving, step->dt);
    travel = vec3_add(travel, frame_drift(world, position));

    Flight flight = {vec3_add(position, travel), vec3_sub(velocity, wall_velocity(world, position)),
                     false};
    Vec4 wall = particles->wall[i];
    if (wall.w > 0 || !(vec3_dot(travel, travel) < model->spacing * model->spacing)) {
        Flight free_flight = {position, flight.velocity, false};
        flight = fly(world, free_flight, travel, GUARD_CLEARANCE * model->spacing);
        Vec3 blow = vec3_sub(flight.velocity, free_flight.velocity);
        Vec3 change = vec3_add_scaled(blow, vec4_xyz(wall), -WALL_MIRROR * particles->impulse[i]);
        if (!step->project_only)
            change = vec3_add(change, wall_grip(world, i));
        tally_wall_impulse(world, position, change, totals);
        velocity = vec3_add(velocity, blow);
    }

    float speed = vec3_length(flight.velocity);
    if (speed > model->speed_limit) {
        velocity = vec3_add_scaled(wall_velocity(world, flight.position), flight.velocity,
                                   model->speed_limit / speed);
        speed = model->speed_limit;
    }
    float carried = max_f(particles->impulse[i] - model->tune[8] * particles->floor[i], 0);
    particles->next.position[i] = vec4(flight.position, 1);
    particles->next.velocity[i] = vec4(vec3_scale(velocity, step->keep_speed), 0);
    particles->next.pressure[i] = carried / step->reach;

    float courant = speed * step->reach, load = carried * step->reach;
    totals->sum[STEP_COMPRESSION] += tally(max_f(particles->density[i] - 1, 0));
    totals->sum[STEP_SPEED_4] += tally(courant * courant * courant * courant);
    totals->sum[STEP_PRESSURE_2] += tally(load * load);
    tally_raise(&totals->peak[STEP_TOP_SPEED], courant * particles->now.position[i].w);
}
