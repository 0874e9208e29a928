// Sums over particles. They are kept in fixed point, because integers add up to the same in any
// order: that is why the result does not depend on the number of threads.
#pragma once

#include <stdint.h>

#include "common/vec3.h"

typedef long long Tally;

// Terms are in spacings and steps, so they are near one at any scale. Cutting them short
// in place of rounding would lose some of the force in every step.
PORTABLE Tally tally(float term)
{
    return llrintf(clamp_f(term, -4096, 4096) * 0x1p28f);
}

PORTABLE float tally_value(Tally sum)
{
    return (float)sum * 0x1p-28f;
}

PORTABLE void tally_add_vector(Tally *sums, Vec3 term)
{
    sums[0] += tally(term.x);
    sums[1] += tally(term.y);
    sums[2] += tally(term.z);
}

PORTABLE Vec3 tally_vector(const Tally *sums)
{
    return vec3(tally_value(sums[0]), tally_value(sums[1]), tally_value(sums[2]));
}

PORTABLE void tally_raise(Tally *largest, float term)
{
    Tally value = tally(term);
    *largest = value > *largest ? value : *largest;
}

enum { TOTALS_SUMS = 12, TOTALS_PEAKS = 2 };

// What one pass over the particles reports. Each pass names the entries that it uses.
typedef struct Totals {
    Tally sum[TOTALS_SUMS];
    Tally peak[TOTALS_PEAKS]; // largest terms, none below zero
} Totals;

PORTABLE void totals_merge(Totals *totals, const Totals *part)
{
    for (int k = 0; k < TOTALS_SUMS; k++)
        totals->sum[k] += part->sum[k];
    for (int k = 0; k < TOTALS_PEAKS; k++)
        totals->peak[k] = part->peak[k] > totals->peak[k] ? part->peak[k] : totals->peak[k];
}
