// A parallel counting sort with no atomics. Each thread owns a range of cells, and since particles
// move little in a step, nearly all of that range's particles lie in a few blocks.

#include <limits.h>
#include <string.h>

#include "server/fluid/cpu/cpu.h"

// The first cell of thread `rank`: ranges that held equal shares of the particles at the last sort.
static int first_cell(const Team *team, int rank)
{
    const Particles *particles = &team->cpu->backend.world.particles;
    int low = 0, high = particles->cells.count + 1;
    if (rank == team->size)
        return high;
    long wanted = (long)particles->count * rank / team->size;
    while (low < high) {
        int middle = (low + high) / 2;
        if (particles->cells.start[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void find_keys(Team *team)
{
    const Cpu *cpu = team->cpu;
    const Particles *particles = &cpu->backend.world.particles;
    const Cells cells = particles->cells;
    team_share(team, particles->count, SORT_BLOCK);
    for (int first = team->begin; first < team->end; first += SORT_BLOCK) {
        KeyRange range = {INT_MAX, 0};
        for (int i = first, end = min_i(first + SORT_BLOCK, team->end); i < end; i++) {
            int key = particle_key(&cells, particles->next.position[i]);
            cpu->key[i] = key;
            range = (KeyRange){min_i(range.low, key), max_i(range.high, key)};
        }
        cpu->block_keys[first / SORT_BLOCK] = range;
    }
}

static bool overlap(KeyRange a, KeyRange b)
{
    return a.low <= b.high && b.low <= a.high;
}

// Leaves in each owned cell's `start` how many particles it has, and returns their sum.
static int count_particles(const Cpu *cpu, KeyRange own)
{
    const Particles *particles = &cpu->backend.world.particles;
    int *start = particles->cells.start, total = 0;
    memset(&start[own.low], 0, (size_t)(own.high + 1 - own.low) * sizeof *start);
    for (int first = 0; first < particles->count; first += SORT_BLOCK) {
        if (!overlap(cpu->block_keys[first / SORT_BLOCK], own))
            continue;
        for (int i = first, end = min_i(first + SORT_BLOCK, particles->count); i < end; i++) {
            int key = cpu->key[i];
            if (key >= own.low && key <= own.high) {
                start[key]++;
                total++;
            }
        }
    }
    return total;
}

// Fills each cell from its end backwards, which leaves `start` at its beginning.
static void move_particles(const Cpu *cpu, KeyRange own)
{
    const Particles *particles = &cpu->backend.world.particles;
    const ParticleState from = particles->next, to = particles->now;
    for (int block = (particles->count - 1) / SORT_BLOCK; block >= 0; block--) {
        if (!overlap(cpu->block_keys[block], own))
            continue;
        int first = block * SORT_BLOCK;
        for (int i = min_i(first + SORT_BLOCK, particles->count) - 1; i >= first; i--) {
            int key = cpu->key[i];
            if (key < own.low || key > own.high)
                continue;
            int place = --particles->cells.start[key];
            to.position[place] = from.position[i];
            to.velocity[place] = from.velocity[i];
            to.pressure[place] = from.pressure[i];
            cpu->coordinates[0][place] = from.position[i].x;
            cpu->coordinates[1][place] = from.position[i].y;
            cpu->coordinates[2][place] = from.position[i].z;
        }
    }
}

void cpu_sort(Team *team)
{
    int *start = team->cpu->backend.world.particles.cells.start;
    KeyRange own = {first_cell(team, team->rank), first_cell(team, team->rank + 1) - 1};
    find_keys(team);
    team_sync(team);
    int end = (int)team_sum_first(team, count_particles(team->cpu, own), team->rank);
    for (int key = own.low; key <= own.high; key++)
        start[key] = end += start[key];
    move_particles(team->cpu, own);
    team_sync(team);
}
