// What assimp does not tell about a mesh file.
#pragma once

#include "common/error.h"

// Refuses a file that holds less than its header promises, or more than the limit. Given such a
// file assimp makes up the rest, or hangs.
bool file_check_whole(const char *path, Error *error);

// Whether it stops, with no line ending, where nothing tells if more should follow.
bool file_may_be_cut_off(const char *path);

// The metres in the file's unit, or 0 if its format has none.
bool file_unit(const char *path, float *unit, Error *error);
