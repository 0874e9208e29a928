// What the libFuzzer targets share.
#pragma once

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// What a decoder promises of whatever it accepts.
#define REQUIRE(promise) ((promise) ? (void)0 : abort())
