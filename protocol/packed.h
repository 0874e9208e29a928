// Arrays of integers that change little from one to the next, as differences under zstd.
#pragma once

#include "protocol/bytes.h"

// Appends a box of values, x fastest; a list is a box one value high and deep. They are replaced
// by their differences.
void packed_put(Bytes *bytes, int32_t *values, const int size[3]);

// Returns the values for the caller to free, or NULL with the reader failed.
int32_t *packed_read(Reader *reader, const int size[3]);
