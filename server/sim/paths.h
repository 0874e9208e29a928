// Keeps a mistaken path from costing the user a file.
#pragma once

#include "common/error.h"

// Whether two paths, however they are spelled, lead to one ordinary file, or will once it is made.
bool paths_clash(const char *a, const char *b);

// Fails if a file could not be written there. Touches nothing.
bool path_check_writable(const char *path, Error *error);
