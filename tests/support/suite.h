// What every Check program shares. Each defines test_suite; support/main.c runs it.
#pragma once

#include <check.h>
#include <stdint.h>

// Returns NULL when the machine cannot run the suite, which CTest then reports as skipped.
// Run no OpenMP region here: Check forks afterwards, and the child would hang.
Suite *test_suite(void);

// Adds a case whose time limit only catches a hang: tests never measure speed.
TCase *suite_case(Suite *suite, const char *name);

// The next number of a seeded sequence, uniform in [0, 1).
static inline float test_random(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (float)(*state >> 40) * 0x1p-24f;
}
