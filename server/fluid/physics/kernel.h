// The smoothing kernels, as functions of q = distance / support, each with an integral of one.
#pragma once

#include "common/fluid_settings.h"
#include "common/vec3.h"

typedef struct KernelSample {
    float value;
    float slope; // -dW/dq, never negative
} KernelSample;

// Free of branches on q, so that a loop over pairs vectorises.
PORTABLE KernelSample kernel_shape(KernelKind kind, float q)
{
    float t = max_f(1 - q, 0);
    KernelSample w;
    if (kind == KERNEL_WENDLAND) {
        w.value = 21 / (2 * PI_F) * t * t * t * t * (1 + 4 * q);
        w.slope = 210 / PI_F * t * t * t * q;
    } else if (kind == KERNEL_SPIKY) {
        float u = t * (1 + q);
        w.value = 315 / (64 * PI_F) * u * u * u;
        w.slope = 45 / PI_F * t * t;
    } else {
        float u = max_f(0.5f - q, 0);
        w.value = 16 / PI_F * (t * t * t - 4 * u * u * u);
        w.slope = 48 / PI_F * (t * t - 4 * u * u);
    }
    return w;
}

// A kernel fitted to a particle spacing.
typedef struct Kernel {
    KernelKind kind;
    float support;     // m
    float per_support; // 1/m
    float value_scale; // makes the density of a cubic lattice exactly one
    float slope_scale;
    float steepest; // the longest gradient that a pair can have
} Kernel;

// What one neighbour adds to a particle. Densities are fractions of the rest density and
// gradients are per spacing, so neither depends on the scene's size.
typedef struct PairTerms {
    Vec3 gradient;  // V ∇W, which points at the neighbour
    float coupling; // the gradient's length, which weights viscosity
    float density;  // V W
} PairTerms;

// Added to a squared distance, m², so that a particle is no special case as its own neighbour.
#define KERNEL_SOFTENING 1e-24f

// `toward` runs from the particle to its neighbour. A vectorised caller makes `kind` a constant,
// and finds one over the distance in its own way.
PORTABLE PairTerms kernel_pair_of(const Kernel *kernel, KernelKind kind, Vec3 toward,
                                  float per_distance)
{
    float distance = vec3_dot(toward, toward) * per_distance;
    KernelSample w = kernel_shape(kind, distance * kernel->per_support);
    float per_metre = w.slope * kernel->slope_scale * per_distance;
    PairTerms terms = {vec3_scale(toward, per_metre), distance * per_metre,
                       w.value * kernel->value_scale};
    return terms;
}

PORTABLE PairTerms kernel_pair(const Kernel *kernel, Vec3 toward)
{
    return kernel_pair_of(kernel, kernel->kind, toward,
                          1 / sqrtf(vec3_dot(toward, toward) + KERNEL_SOFTENING));
}
