// A Whittaker smoother: it minimises the squared distance from the samples plus a penalty on jerk,
// so it leaves constant acceleration alone. The penalty starts high, and is eased wherever a
// sample would move by more than its rounding.
#include "common/rounding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CUTOFF (2 * M_PI * 2.5) // rad/s; slower motion is never taken for rounding
#define STIFFEST 1e11           // beyond this the equations lose too many digits
#define EASING 8                // of the penalty, in each round
#define FINEST_STEP 1e-9
enum { BAND = 4, ROUNDS = 16 };

typedef struct Row {
    double tolerance;    // how far this sample may move
    double jerk[BAND];   // the weights of this sample and the next three, with unit length
    double penalty;      // on the square of that jerk
    double factor[BAND]; // of the equations: D, then a column of L, in L D Lᵀ
    double shift;        // what is taken off the sample
} Row;

static bool is_multiple(double value, double step)
{
    double steps = value / step;
    return fabs(steps - rint(steps)) <= 1e-6 + 4e-16 * fabs(steps);
}

double rounding_step(const double *values, int count, double coarsest)
{
    double step = coarsest;
    for (int i = 0; i < count && step >= FINEST_STEP; i++)
        while (step >= FINEST_STEP && !is_multiple(values[i], step))
            step /= 10;
    return step >= FINEST_STEP ? step : 0;
}

// The place of a number's first digit.
static double leading_place(double value)
{
    return value == 0 ? 0 : pow(10, floor(log10(fabs(value))));
}

// For numbers that are written to so many significant digits: the last one's place over the
// first's.
static double relative_step(const double *values, int count)
{
    double step = 1;
    for (int i = 0; i < count && step > 0; i++)
        if (values[i] != 0)
            step = rounding_step(&(double){values[i] / leading_place(values[i])}, 1, step);
    return step;
}

static void set_tolerances(Row *rows, const double *times, const double *values, int count,
                           double time_step, double coarsest)
{
    double step = rounding_step(values, count, coarsest), relative = relative_step(values, count);
    for (int i = 0; i < count; i++) {
        int next = i + 1 < count ? i + 1 : i, previous = i > 0 ? i - 1 : i;
        double after = next > i ? (values[next] - values[i]) / (times[next] - times[i]) : INFINITY;
        double before =
            previous < i ? (values[i] - values[previous]) / (times[i] - times[previous]) : INFINITY;
        double speed = fmin(fabs(before), fabs(after)); // a jump is no speed
        rows[i].tolerance =
            fmin(fmax(step, relative * leading_place(values[i])), coarsest) + speed * time_step;
    }
}

// Six times the third divided difference estimates the jerk.
static void set_penalties(Row *rows, const double *times, int count)
{
    for (int i = 0; i + BAND <= count; i++) {
        double *jerk = rows[i].jerk, squares = 0;
        for (int k = 0; k < BAND; k++) {
            jerk[k] = 6;
            for (int other = 0; other < BAND; other++)
                jerk[k] /= other == k ? 1 : (times[i + k] - times[i + other]) * CUTOFF;
            squares += jerk[k] * jerk[k];
        }
        for (int k = 0; k < BAND; k++)
            jerk[k] /= sqrt(squares);
        rows[i].penalty = fmin(squares, STIFFEST);
    }
}

// Factors I + P, where P is the penalty's banded matrix.
static void factorise(Row *rows, int count)
{
    for (int i = 0; i < count; i++)
        memcpy(rows[i].factor, (double[BAND]){1}, sizeof rows[i].factor);
    for (int i = 0; i + BAND <= count; i++)
        for (int j = 0; j < BAND; j++)
            for (int k = j; k < BAND; k++)
                rows[i + j].factor[k - j] += rows[i].penalty * rows[i].jerk[j] * rows[i].jerk[k];
    for (int i = 0; i < count; i++) {
        double *column = rows[i].factor;
        for (int j = 1; j < BAND && i + j < count; j++) {
            double multiple = column[j] / column[0];
            for (int k = j; k < BAND; k++)
                rows[i + j].factor[k - j] -= multiple * column[k];
            column[j] = multiple;
        }
    }
}

// Replaces `x` with its rough part, (I + P)⁻¹ P x. The shifts are scratch space.
static void keep_rough_part(Row *rows, double *x, int count)
{
    for (int i = 0; i < count; i++)
        rows[i].shift = 0;
    for (int i = 0; i + BAND <= count; i++) {
        double jerk = 0;
        for (int k = 1; k < BAND; k++)
            jerk += rows[i].jerk[k] * (x[i + k] - x[i]);
        for (int k = 0; k < BAND; k++)
            rows[i + k].shift += rows[i].penalty * rows[i].jerk[k] * jerk;
    }
    for (int i = 0; i < count; i++)
        for (int k = 1; k < BAND && i + k < count; k++)
            rows[i + k].shift -= rows[i].factor[k] * rows[i].shift;
    for (int i = count - 1; i >= 0; i--) {
        x[i] = rows[i].shift / rows[i].factor[0];
        for (int k = 1; k < BAND && i + k < count; k++)
            x[i] -= rows[i].factor[k] * x[i + k];
    }
}

// Eases the penalty, as far as the smoother reaches, around each sample that moved too much.
// Returns whether there was one.
static bool ease(Row *rows, const double *shifts, int count, int round)
{
    bool eased = false;
    for (int i = 0, done = 0; i < count; i++) {
        if (fabs(shifts[i]) <= rows[i].tolerance)
            continue;
        double penalty = rows[i + BAND <= count ? i : count - BAND].penalty;
        int reach = BAND + (int)(2 * pow(penalty, 1.0 / 6));
        for (int k = i - reach > done ? i - reach : done; k < i + reach && k < count; done = ++k)
            rows[k].penalty = round < ROUNDS ? rows[k].penalty / EASING : 0;
        eased = true;
    }
    return eased;
}

bool rounding_remove(const double *times, double *values, int count, double time_step,
                     double coarsest, Error *error)
{
    if (count < BAND)
        return true;
    Row *rows = calloc(count, sizeof *rows);
    double *shifts = calloc(count, sizeof *shifts);
    bool ok = rows && shifts;
    if (ok) {
        set_tolerances(rows, times, values, count, time_step, coarsest);
        set_penalties(rows, times, count);
        int round = 0;
        do {
            factorise(rows, count);
            memcpy(shifts, values, count * sizeof *shifts);
            // The second pass puts back what the first took from the motion itself.
            keep_rough_part(rows, shifts, count);
            keep_rough_part(rows, shifts, count);
        } while (round <= ROUNDS && ease(rows, shifts, count, ++round));
        for (int i = 0; i < count; i++)
            values[i] -= fmin(fmax(shifts[i], -rows[i].tolerance), rows[i].tolerance);
    }
    free(rows);
    free(shifts);
    return ok || error_set(error, "out of memory");
}
