// A curve through samples, with continuous acceleration. It is the cubic spline wherever the
// samples are smooth, and does not ring around a jump, a stop or a sharp corner.
#pragma once

#include "common/error.h"

typedef struct Curve {
    const double *times, *values; // borrowed
    double *speeds, *accelerations;
    int count;
} Curve;

// Takes two samples or more, at rising times in seconds.
bool curve_create(Curve *curve, const double *times, const double *values, int count, Error *error);
void curve_free(Curve *curve);

// Before the first sample the curve carries on; after the last it settles on it within a second.
double curve_at(const Curve *curve, double time);
