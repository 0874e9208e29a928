#include "client/render/volumes.h"

#include <stdlib.h>
#include <string.h>

static const float FARTHEST = 4; // radii; nothing in sight is farther from a surface

// Stores `field` times `sign` in the stage's units, which keep a half float's precision whatever
// the container's size.
static bool upload(Volumes *volumes, Texture *texture, const DistanceField *field, float sign,
                   const Body *body, Error *error)
{
    const int *size = field->grid.size;
    GLint limit = 0;
    glGetIntegerv(GL_MAX_3D_TEXTURE_SIZE, &limit);
    if (max_i(size[0], max_i(size[1], size[2])) > limit)
        return error_set(error, "a field of %dx%dx%d is over the graphics driver's limit of %d",
                         size[0], size[1], size[2], limit);

    size_t count = grid_node_count(&field->grid);
    if (count > volumes->scratch_capacity) {
        free(volumes->scratch);
        volumes->scratch = malloc(count * sizeof(float));
        volumes->scratch_capacity = volumes->scratch ? count : 0;
        if (!volumes->scratch)
            return error_set(error, "out of memory for a distance field");
    }
    float scale = sign / body->radius, *scaled = volumes->scratch;
    for (size_t i = 0; i < count; i++)
        scaled[i] = clamp_f(field->values[i] * scale, -FARTHEST, FARTHEST);
    texture_shape(texture, GL_R16F, size[0], size[1], size[2]);
    texture_fill(texture, size[1], scaled);
    return true;
}

static void set_vec3(const Programs *programs, const char *name, Vec3 value)
{
    glUniform3f(programs_uniform(programs, name), value.x, value.y, value.z);
}

static void place_bounds(const Programs *programs, Placement field, Placement bounds)
{
    Vec3 scale = {bounds.scale.x / field.scale.x, bounds.scale.y / field.scale.y,
                  bounds.scale.z / field.scale.z};
    Vec3 shift = {field.offset.x * scale.x, field.offset.y * scale.y, field.offset.z * scale.z};
    set_vec3(programs, "bounds_scale", scale);
    set_vec3(programs, "bounds_offset", vec3_sub(bounds.offset, shift));
}

// Makes `target` from the `newest` texture, and for the water from the other two as well.
static void add_gradients(Volumes *volumes, Programs *programs, const Body *body, Target *target,
                          float blend)
{
    bool water = target == &volumes->water, bounded = water && volumes->bounded;
    const Grid *grid = water ? &volumes->water_grid : &volumes->wall_grid;
    texture_shape(&target->first, GL_RGBA16F, grid->size[0], grid->size[1], grid->size[2]);
    texture_bind(&volumes->newest, UNIT_NEWEST);
    texture_bind(&volumes->older, UNIT_OLDER);
    texture_bind(&volumes->bounds, UNIT_BOUNDS);
    programs_use(programs, PROGRAM_FIELD_SLICE);
    glUniform1f(programs_uniform(programs, "blend"), blend);
    glUniform1f(programs_uniform(programs, "cell"), grid->cell / body->radius);
    glUniform1i(programs_uniform(programs, "bounded"), bounded);
    if (bounded)
        place_bounds(programs, body_place(body, grid), body_place(body, &volumes->bounds_grid));
    programs_run(programs, target);
}

bool volumes_set_container(Volumes *volumes, Programs *programs, const Body *body,
                           const RenderContainer *container, Error *error)
{
    float far_outside[8];
    for (int i = 0; i < 8; i++)
        far_outside[i] = -FARTHEST * body->radius;
    const DistanceField nowhere = {{body->center, body->radius, {2, 2, 2}}, far_outside};

    // Within a vessel's material is outside of the space that light crosses freely.
    const DistanceField *walls = !container    ? &nowhere
                                 : body->shell ? container->field
                                               : container->vessel;
    if (!upload(volumes, &volumes->newest, walls, body->shell ? 1 : -1, body, error))
        return false;
    volumes->wall_grid = walls->grid;
    add_gradients(volumes, programs, body, &volumes->wall, 1);

    volumes->bounded = container && container->vessel;
    const DistanceField *bounds = volumes->bounded ? container->field : &nowhere;
    volumes->bounds_grid = bounds->grid;
    return upload(volumes, &volumes->bounds, bounds, 1, body, error) &&
           volumes_set_water(volumes, body, &nowhere, false, error);
}

static bool same_grid(const Grid *a, const Grid *b)
{
    return memcmp(a->size, b->size, sizeof a->size) == 0 && a->cell == b->cell &&
           vec3_length(vec3_sub(a->origin, b->origin)) == 0;
}

bool volumes_set_water(Volumes *volumes, const Body *body, const DistanceField *field, bool follows,
                       Error *error)
{
    if (!upload(volumes, &volumes->older, field, 1, body, error))
        return false;
    Texture newest = volumes->older;
    volumes->older = volumes->newest;
    volumes->newest = newest;
    volumes->has_older = follows && same_grid(&field->grid, &volumes->water_grid);
    volumes->water_grid = field->grid;
    volumes->water_blend = -1;
    return true;
}

void volumes_prepare(Volumes *volumes, Programs *programs, const Body *body, float blend,
                     Stage *stage)
{
    stage->water_blend = volumes->has_older ? clamp_f(blend, 0, 1) : 1;
    if (stage->water_blend != volumes->water_blend)
        add_gradients(volumes, programs, body, &volumes->water, stage->water_blend);
    volumes->water_blend = stage->water_blend;

    stage->wall_grid = body_place(body, &volumes->wall_grid);
    stage->water_grid = body_place(body, &volumes->water_grid);
    texture_bind(&volumes->wall.first, UNIT_WALL_FIELD);
    texture_bind(&volumes->water.first, UNIT_WATER_FIELD);
    texture_bind(&volumes->newest, UNIT_NEWEST);
}

void volumes_free(Volumes *volumes)
{
    target_free(&volumes->wall);
    target_free(&volumes->water);
    texture_free(&volumes->newest);
    texture_free(&volumes->older);
    texture_free(&volumes->bounds);
    free(volumes->scratch);
    *volumes = (Volumes){0};
}
