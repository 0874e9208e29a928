// The search and the solves, against sums over all pairs in double precision that share no code
// with them.

#include <stdlib.h>

#include "server/fluid/state.h"
#include "tests/fluid/tank.h"

enum { MOST = 1000 };
#define SPACING 0.02

// As the textbooks write them, without their constant factors.
static double kernel(KernelKind kind, double q)
{
    if (q >= 1)
        return 0;
    if (kind == KERNEL_WENDLAND)
        return pow(1 - q, 4) * (1 + 4 * q);
    if (kind == KERNEL_SPIKY)
        return pow(1 - q * q, 3);
    return q < 0.5 ? 6 * (q * q * q - q * q) + 1 : 2 * pow(1 - q, 3);
}

static double kernel_derivative(KernelKind kind, double q)
{
    if (kind == KERNEL_SPIKY) // 45/π of the spiky kernel, over the 315/64π of poly6
        return q < 1 ? -45.0 * 64 / 315 * pow(1 - q, 2) : 0;
    return (kernel(kind, q + 1e-6) - kernel(kind, q - 1e-6)) / 2e-6;
}

static double lattice_sum(KernelKind kind, double support)
{
    double sum = 0;
    for (int x = -3; x <= 3; x++)
        for (int y = -3; y <= 3; y++)
            for (int z = -3; z <= 3; z++)
                sum += kernel(kind, sqrt(x * x + y * y + z * z) * SPACING / support);
    return sum;
}

typedef struct Reference {
    double density, gradient[3];
    int surely_near, perhaps_near;
} Reference;

static Reference sum_all_pairs(const Tank *tank, KernelKind kind, double support, int i)
{
    Reference sums = {0};
    double volume = 1 / lattice_sum(kind, support);
    for (int j = 0; j < tank->count; j++) {
        Vec3 from_j = vec3_sub(tank->particles[i].position, tank->particles[j].position);
        double r = vec3_length(from_j), q = r / support;
        sums.density += volume * kernel(kind, q);
        if (j == i || q > 1.001)
            continue;
        sums.surely_near += q < 0.999;
        sums.perhaps_near++;
        for (int axis = 0; axis < 3; axis++)
            sums.gradient[axis] += volume * kernel_derivative(kind, q) * SPACING / support *
                                   vec3_axis(from_j, axis) / r;
    }
    return sums;
}

static void open_sloshing(Tank *tank, KernelKind kind, Quality quality)
{
    FluidConfig config = tank_config(SPACING, 0);
    config.settings.kernel = kind;
    config.settings.quality = quality;
    config.block = vec3(0.16f, 0.22f, 0.18f);
    tank_open(tank, "box:0.4x0.3x0.18", config);
    tank_run(tank, still(), 0.12f);
    tank_read(tank);
}

START_TEST(densities_and_gradients_are_those_of_all_pairs)
{
    KernelKind kind = (KernelKind)(KERNEL_CUBIC + _i % 3);
    Tank tank;
    open_sloshing(&tank, kind, _i < 3 ? QUALITY_FAST : QUALITY_ACCURATE);
    FluidBackend *backend = tank.fluid->backend;
    const Particles *particles = &backend->world.particles;
    static float density[MOST];
    static Vec4 gradient[MOST], wall[MOST], position[MOST];
    static uint8_t neighbors[MOST];
    size_t count = (size_t)tank.count;
    backend->read(backend, density, particles->density, count * sizeof *density);
    backend->read(backend, gradient, particles->gradient_sum, count * sizeof *gradient);
    backend->read(backend, wall, particles->wall, count * sizeof *wall);
    backend->read(backend, position, particles->now.position, count * sizeof *position);
    backend->read(backend, neighbors, particles->neighbors, count);
    while (position[tank.count - 1].w < 0)
        tank.count--; // parked particles come last, and are nobody's neighbours

    for (int i = 0; i < tank.count; i++) {
        Reference want = sum_all_pairs(&tank, kind, _i < 3 ? 2 * SPACING : 3 * SPACING, i);
        ck_assert_int_ge(neighbors[i], want.surely_near);
        ck_assert_int_le(neighbors[i], want.perhaps_near);
        ck_assert_double_eq_tol(density[i] - wall[i].w, want.density, 2e-4);
        Vec3 of_water = vec3_sub(vec4_xyz(gradient[i]), vec4_xyz(wall[i]));
        for (int axis = 0; axis < 3; axis++)
            ck_assert_double_eq_tol(vec3_axis(of_water, axis), want.gradient[axis], 2e-3);
    }
    tank_close(&tank);
}
END_TEST

START_TEST(a_falling_block_stays_incompressible)
{
    Tank tank;
    open_sloshing(&tank, KERNEL_CUBIC, QUALITY_FAST);
    double compression = 0;
    for (int i = 0; i < tank.count; i++)
        compression += fmax(sum_all_pairs(&tank, KERNEL_CUBIC, 2 * SPACING, i).density - 1, 0);
    ck_assert_double_le(compression / tank.count, 0.0015);
    tank_close(&tank);
}
END_TEST

// Newton's second law for the water as a whole: pressure between particles must cancel.
START_TEST(the_force_on_the_container_is_the_momentum_that_the_water_loses)
{
    FluidConfig config = tank_config(SPACING, 0);
    config.settings.solver = (Solver)_i;
    config.settings.wall_friction = 0.2f;
    config.block = vec3(0.16f, 0.22f, 0.18f);
    Tank tank;
    tank_open(&tank, "box:0.4x0.3x0.18", config);
    float seconds = 0.25f;
    Run run = tank_run(&tank, still(), seconds);
    Vec3 expected = vec3_add_scaled(still().gravity, run.force, -1 / tank.mass);
    ck_assert_float_gt(tank_velocity(&tank).x, 0.2f);
    ck_assert_vec3_near(tank_velocity(&tank), vec3_scale(expected, seconds), 2e-5f);
    ck_assert_float_le(run.compression, 0.02f);
    tank_close(&tank);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = tank_suite("fluid against all pairs");
    if (!suite)
        return NULL;
    TCase *tests = suite_case(suite, "reference");
    tcase_add_loop_test(tests, densities_and_gradients_are_those_of_all_pairs, 0, 6);
    tcase_add_test(tests, a_falling_block_stays_incompressible);
    tcase_add_loop_test(tests, the_force_on_the_container_is_the_momentum_that_the_water_loses,
                        SOLVER_DFSPH, SOLVER_EOS + 1);
    return suite;
}
