// What each particle adds to the measurements of the whole water.
#pragma once

#include "server/fluid/physics/step.h"

// A measurement's Totals. Lengths are in spacings from the cells' origin, and speeds are in units
// of reading_speed.
enum { READ_POSITION = 0, READ_SPEED_2 = 3, READ_ESCAPED };
enum { READ_TOP_SPEED, READ_FRONT };

PORTABLE float reading_speed(const Model *model)
{
    return model->speed_limit / 64;
}

PORTABLE void measure_particle(const World *world, int i, Totals *totals)
{
    const Model *model = &world->model;
    Vec4 position = world->particles.now.position[i];
    Vec3 point = vec4_xyz(position), velocity = relative_velocity(world, i);
    bool inside = vec3_is_finite(point) && vec3_is_finite(velocity) &&
                  distance_field_at(&model->container, point) >= 0;
    Vec3 place = vec3_scale(vec3_sub(point, world->particles.cells.origin), 1 / model->spacing);
    float speed = vec3_length(velocity) / reading_speed(model);
    // The front is that of the body of water, not of a film one particle thick that runs before it.
    bool in_body = position.w > 0 && world->particles.neighbors[i] >= model->rest_neighbors / 2;
    totals->sum[READ_ESCAPED] += !inside;
    tally_add_vector(&totals->sum[READ_POSITION], place);
    totals->sum[READ_SPEED_2] += tally(speed * speed);
    tally_raise(&totals->peak[READ_TOP_SPEED], speed);
    tally_raise(&totals->peak[READ_FRONT], in_body ? place.x : 0);
}
