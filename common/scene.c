#include "common/scene.h"

#include "common/lattice.h"

// From a capillary to a lake, m.
#define SHORTEST 1e-5
#define LONGEST 1e4

enum { SCALE = 1, AMOUNT, RESOLUTION };

static bool parse_block(const Option *option, const char *text, void *field, Error *error)
{
    double sides[3];
    bool valid = parse_numbers(text, 'x', sides, 3);
    for (int axis = 0; valid && axis < 3; axis++)
        valid = sides[axis] >= SHORTEST && sides[axis] <= LONGEST;
    if (!valid)
        return error_set(error, "'%s' is not %s, three lengths from %g to %g m", text,
                         option->value, SHORTEST, LONGEST);
    *(Vec3 *)field = vec3((float)sides[0], (float)sides[1], (float)sides[2]);
    return true;
}

static const Option options[] = {
    {"--container", "C", "bunny (default), box:LxHxW, sphere:D, cylinder:DxH, or a mesh file",
     OPTION_TEXT(Scene, container)},
    {"--size", "M", "scale the container's longest side to this many metres",
     OPTION_FLOAT(Scene, size, SHORTEST, LONGEST), .group = SCALE},
    {"--units", "m|cm|mm|in", "the mesh file's unit", OPTION_CHOICE(Scene, units, UNITS_M),
     .group = SCALE},
    {"--up", "y|z", "the mesh file's up axis (y)", OPTION_CHOICE(Scene, up, SCENE_UP_Y)},
    {"--interior", "solid|cavity",
     "water goes inside the surface (solid), or into the hollow of a vessel such as a mug",
     OPTION_CHOICE(Scene, interior, SCENE_INTERIOR_SOLID)},
    {"--obstacle", "FILE", "a baffle or other solid, in the container's coordinates; repeatable",
     OPTION_TEXTS(Scene, obstacles)},

    {"--fill", "F", "fill this fraction of the container's volume (0.5)",
     OPTION_FLOAT(Scene, water.fill, 0.001, 1), .group = AMOUNT},
    {"--depth", "M", "or fill to this depth", OPTION_FLOAT(Scene, water.depth, SHORTEST, LONGEST),
     .group = AMOUNT},
    {"--litres", "L", "or pour this much", OPTION_FLOAT(Scene, water.litres, 1e-9, 1e15),
     .group = AMOUNT},
    {"--block", "LxHxW", "or start with a block of water in the low corner",
     OPTION_CUSTOM(Scene, water.block, parse_block), .group = AMOUNT},

    {"--particles", "N",
     "about how many particles (a server: the most that hold real time; slosh-sim: 20000)",
     OPTION_INT(Scene, particles, 1, 1e9), .group = RESOLUTION},
    {"--spacing", "M", "or the distance between them", OPTION_FLOAT(Scene, spacing, 1e-6, 1e3),
     .group = RESOLUTION},
    {"--quality", "fast|accurate", "fast (default) for play, accurate for numbers",
     OPTION_CHOICE(Scene, fluid.quality, QUALITY_FAST)},
    {"--solver", "dfsph|pbf|eos", "how pressure is found (dfsph)",
     OPTION_CHOICE(Scene, fluid.solver, SOLVER_DFSPH)},
    {"--kernel", "cubic|wendland|spiky", "the smoothing kernel (chosen by the quality)",
     OPTION_CHOICE(Scene, fluid.kernel, KERNEL_CUBIC)},
    {"--gravity", "G", "m/s² (9.81)", OPTION_FLOAT(Scene, fluid.gravity, 0, 1000)},
    {"--viscosity", "NU", "kinematic viscosity, m²/s (1e-6)",
     OPTION_FLOAT(Scene, fluid.viscosity, 0, 1)},
    {"--tension", "SIGMA", "surface tension, N/m (0.0728)",
     OPTION_FLOAT(Scene, fluid.tension, 0, 10)},
    {"--wall-friction", "F", "from 0, free slip, to 1, no slip (0 at fast, 0.008 at accurate)",
     OPTION_FLOAT(Scene, fluid.wall_friction, 0, 1)},

    {"--motion", "M", "none (default), shake, sweep, sway:A,T, roll:DEG,T, or a CSV file",
     OPTION_TEXT(Scene, motion)},
    {"--pivot", "X,Y,Z", "centre of rotation and of torque (the centre of the bounding box)",
     OPTION_POINT(Scene, pivot)},

    {"--surface-cells", "N", "the most lattice cells along the longest side (192)",
     OPTION_INT(Scene, surface_cells, 8, LATTICE_MAX_CELLS)},
    {"--rate", "HZ", "frames per simulated second (60)", OPTION_DOUBLE(Scene, rate, 0.1, 1e5)},
    {"--backend", "auto|cpu|cuda", "where to compute; auto (default) prefers a GPU",
     OPTION_CHOICE(Scene, fluid.backend, BACKEND_AUTO)},
    {"--threads", "N", "CPU threads (as many as the process may use)",
     OPTION_INT(Scene, threads, 1, 1024)},
    {"--spare-cores", "N", "without --threads, leave this many cores to other programs",
     OPTION_INT(Scene, spare_cores, 0, 1024)},
    {0},
};

Scene scene_default(void)
{
    return (Scene){
        .container = "bunny",
        .water = {.fill = 0.5f},
        .fluid = fluid_settings_default(),
        .motion = "none",
        .pivot = {NAN, NAN, NAN},
        .surface_cells = 192,
        .rate = 60,
    };
}

OptionTable scene_options(Scene *scene)
{
    return (OptionTable){"Scene", options, scene, .environment = true};
}
