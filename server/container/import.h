// Mesh files, through assimp.
#pragma once

#include <stddef.h>

#include "common/mesh.h"

enum { IMPORT_MAX_TRIANGLES = 5000000, IMPORT_MAX_MEGABYTES = 1024 };

// Reads every triangle into an empty mesh, with node transforms applied and no normals. Sets `unit`
// to the metres in the file's unit, or 0 if its format has none. Never hangs or crashes: assimp,
// which may do either on a damaged file, runs in a child process with a time limit.
bool import_file(const char *path, Mesh *mesh, float *unit, Error *error);

// The same for a PLY file that is part of the program.
bool import_embedded(const unsigned char *ply, size_t size, Mesh *mesh, Error *error);
