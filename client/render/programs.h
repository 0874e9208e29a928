// The shader programs, each joined from files in client/shaders.
#pragma once

#include "client/render/gpu.h"
#include "common/error.h"

typedef enum Program {
    PROGRAM_AMBIENT,
    PROGRAM_CAMERA,
    PROGRAM_FIELD_SLICE,
    PROGRAM_FLOOR,
    PROGRAM_GATHER,
    PROGRAM_GLASS,
    PROGRAM_PENUMBRA,
    PROGRAM_PHOTONS,
    PROGRAM_PRESENT,
    PROGRAM_SCENE,
    PROGRAM_SHADOW,
    PROGRAM_SPLAT,
    PROGRAM_SPRAY,
    PROGRAM_WATER,
    PROGRAM_COUNT,
} Program;

// How the same source is compiled.
typedef enum Dialect {
    DIALECT_CORE, // OpenGL 3.3
    DIALECT_ES,   // OpenGL ES 3.0
    // As DIALECT_CORE, but passes run as compute shaders. Data-centre cards run fragment shaders
    // on only a few of their processors.
    DIALECT_COMPUTE,
} Dialect;

typedef struct Programs {
    GLuint names[PROGRAM_COUNT];
    Dialect dialect;
    Program current;
} Programs;

enum { STAGE_BINDING = 0 }; // of the uniform block

Dialect programs_best_dialect(void);
bool programs_build(Programs *programs, Dialect dialect, Error *error);
void programs_free(Programs *programs);

// The functions below work on the program last given here.
void programs_use(Programs *programs, Program program);
GLint programs_uniform(const Programs *programs, const char *name);

// Runs a pass over every pixel of every layer of the target.
void programs_run(const Programs *programs, Target *target);

// Runs a pass that is never a compute shader over the bound framebuffer.
void programs_cover(const Programs *programs, int width, int height);
