#include "protocol/lattice_codec.h"

bool lattice_encode(const Lattice *lattice, const uint64_t *active, int crossing_bits,
                    Bytes *scratch, Bytes *bytes, Error *error)
{
    bytes_put_uint(bytes, (uint64_t)crossing_bits, 1);
    Coder coder = coder_for_writing(bytes);
    code_signs(&coder, lattice, active);
    if (!code_crossings(&coder, lattice, crossing_bits, scratch, error))
        return false;
    coder_finish_writing(&coder);
    return bytes_check(bytes, error);
}

bool lattice_decode(Reader section, const Grid *grid, const uint64_t *active, Bytes *scratch,
                    Lattice *lattice, Error *error)
{
    int crossing_bits = (int)read_uint(&section, 1);
    if (crossing_bits < LEAST_CROSSING_BITS || crossing_bits > MOST_CROSSING_BITS)
        return error_set(error, "the lattice is missing or has no valid precision");
    if (!lattice_reset(lattice, grid, error))
        return false;
    Coder coder = coder_for_reading(section);
    code_signs(&coder, lattice, active);
    if (!coder.input.failed && (!lattice_find_edges(lattice, active, error) ||
                                !code_crossings(&coder, lattice, crossing_bits, scratch, error)))
        return false;
    return !coder.input.failed || error_set(error, "the lattice is cut off");
}
