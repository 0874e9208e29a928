// The box, sphere and cylinder, whose distances and volumes are known exactly.
#pragma once

#include "common/mesh.h"

typedef enum PrimitiveKind { PRIMITIVE_BOX, PRIMITIVE_SPHERE, PRIMITIVE_CYLINDER } PrimitiveKind;

// Its bounding box runs from the origin to `extent`. A cylinder stands upright.
typedef struct Primitive {
    PrimitiveKind kind;
    Vec3 extent;
} Primitive;

// Whether `name` is a primitive's, alone or followed by a colon.
bool primitive_is_named(const char *name);

// Reads such a name: "box:LxHxW", "sphere:D" or "cylinder:DxH". A bare one is 1 m long.
bool primitive_parse(const char *name, Primitive *primitive, Error *error);

// Positive inside.
float primitive_distance(const Primitive *primitive, Vec3 point);

double primitive_volume_below(const Primitive *primitive, double height);

// Adds the surface to an empty mesh, with no normals.
bool primitive_mesh(const Primitive *primitive, Mesh *mesh, Error *error);
