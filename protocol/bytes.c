#include "protocol/bytes.h"

#include <stdlib.h>
#include <string.h>

#define SMALLEST_CELL 1e-9f

void bytes_clear(Bytes *bytes)
{
    bytes->size = 0;
    bytes->failed = false;
}

void bytes_free(Bytes *bytes)
{
    free(bytes->data);
    *bytes = (Bytes){0};
}

bool bytes_check(const Bytes *bytes, Error *error)
{
    return !bytes->failed || error_set(error, "out of memory for a message");
}

uint8_t *bytes_extend(Bytes *bytes, size_t size)
{
    if (!bytes->data || size > bytes->capacity - bytes->size) {
        size_t capacity = 2 * bytes->size + size + size / 2 + 64;
        uint8_t *data = realloc(bytes->data, capacity);
        if (!data) {
            bytes->failed = true;
            return NULL;
        }
        bytes->data = data;
        bytes->capacity = capacity;
    }
    bytes->size += size;
    return bytes->data + bytes->size - size;
}

void bytes_put(Bytes *bytes, const void *data, size_t size)
{
    uint8_t *room = bytes_extend(bytes, size);
    if (room && size > 0)
        memcpy(room, data, size);
}

void bytes_put_uint(Bytes *bytes, uint64_t value, int size)
{
    uint8_t *room = bytes_extend(bytes, (size_t)size);
    for (int i = 0; room && i < size; i++)
        room[i] = (uint8_t)(value >> 8 * i);
}

void bytes_put_f32(Bytes *bytes, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bytes_put_uint(bytes, bits, sizeof bits);
}

void bytes_put_f64(Bytes *bytes, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bytes_put_uint(bytes, bits, sizeof bits);
}

void bytes_put_vec3(Bytes *bytes, Vec3 value)
{
    for (int axis = 0; axis < 3; axis++)
        bytes_put_f32(bytes, vec3_axis(value, axis));
}

void bytes_put_grid(Bytes *bytes, const Grid *grid)
{
    bytes_put_vec3(bytes, grid->origin);
    bytes_put_f32(bytes, grid->cell);
    for (int axis = 0; axis < 3; axis++)
        bytes_put_uint(bytes, (uint64_t)grid->size[axis], 2);
}

Reader read_part(Reader *reader, size_t size)
{
    if (reader->failed || size > reader->size) {
        *reader = (Reader){.failed = true};
        return *reader;
    }
    Reader part = {reader->data, size, false};
    if (size > 0)
        reader->data += size, reader->size -= size;
    return part;
}

uint64_t read_uint(Reader *reader, int size)
{
    Reader part = read_part(reader, (size_t)size);
    uint64_t value = 0;
    for (size_t i = 0; i < part.size; i++)
        value |= (uint64_t)part.data[i] << 8 * i;
    return value;
}

static double require(Reader *reader, bool valid, double value)
{
    reader->failed |= !valid;
    return valid ? value : 0;
}

float read_f32(Reader *reader)
{
    uint32_t bits = (uint32_t)read_uint(reader, sizeof bits);
    float value;
    memcpy(&value, &bits, sizeof value);
    return (float)require(reader, isfinite(value), value);
}

double read_f64(Reader *reader)
{
    uint64_t bits = read_uint(reader, sizeof bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return require(reader, isfinite(value), value);
}

float read_length(Reader *reader)
{
    float value = read_f32(reader);
    return (float)require(reader, fabsf(value) <= WIRE_MAX_LENGTH, value);
}

Vec3 read_vec3(Reader *reader)
{
    float x = read_length(reader), y = read_length(reader), z = read_length(reader);
    return vec3(x, y, z);
}

Grid read_grid(Reader *reader, int max_size)
{
    Grid grid;
    grid.origin = read_vec3(reader);
    grid.cell = read_length(reader);
    reader->failed |= grid.cell < SMALLEST_CELL;
    for (int axis = 0; axis < 3; axis++) {
        grid.size[axis] = (int)read_uint(reader, 2);
        reader->failed |= grid.size[axis] < 2 || grid.size[axis] > max_size;
    }
    return grid;
}
