// Writers for write_whole_file, each named for its contents and its format.
#pragma once

#include "common/mesh.h"
#include "server/fluid/fluid.h"
#include "server/sim/output.h"

// Where to write things: a point p goes to pose_apply(pose, pivot, p).
typedef struct Placing {
    Pose pose;
    Vec3 pivot;
} Placing;

typedef struct PlacedMesh {
    Placing placing;
    const Mesh *mesh;
} PlacedMesh;

typedef struct PlacedParticles {
    Placing placing;
    const FluidParticle *particles;
    int count;
} PlacedParticles;

typedef struct PlacedDroplets {
    Placing placing;
    const Droplet *droplets;
    int count;
} PlacedDroplets;

FileWriter write_mesh_ply, write_mesh_obj; // of a PlacedMesh
FileWriter write_particles_vtk;            // of PlacedParticles
FileWriter write_droplets_ply;             // of PlacedDroplets
