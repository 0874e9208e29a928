#include "protocol/packed.h"

#include <stdlib.h>
#include <zstd.h>

// Higher levels gain a few percent, and would delay the first picture.
enum { ZSTD_LEVEL = 5 };

static size_t count_of(const int size[3])
{
    return (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
}

// Takes from each value the one before it along each axis in turn, or undoes that.
static void difference(uint32_t *values, const int size[3], bool undo)
{
    size_t stride = 1;
    for (int axis = 0; axis < 3; axis++) {
        size_t block = stride * (size_t)size[axis];
        for (uint32_t *run = values; run < values + count_of(size); run += block)
            if (undo)
                for (size_t i = stride; i < block; i++)
                    run[i] += run[i - stride];
            else
                for (size_t i = block - 1; i >= stride; i--)
                    run[i] -= run[i - stride];
        stride = block;
    }
}

// Folds the values to 0, 1, 2... for 0, -1, 1..., and returns how many bytes the largest takes.
static int fold(uint32_t *values, size_t count)
{
    uint32_t all = 0;
    for (size_t i = 0; i < count; i++)
        all |= values[i] = values[i] << 1 ^ (0u - (values[i] >> 31));
    return all >> 24 ? 4 : all >> 16 ? 3 : all >> 8 ? 2 : 1;
}

void packed_put(Bytes *bytes, int32_t *values, const int size[3])
{
    uint32_t *words = (uint32_t *)values;
    size_t count = count_of(size);
    difference(words, size, false);
    size_t width = (size_t)fold(words, count), bound = ZSTD_compressBound(width * count);
    uint8_t *planes = malloc(width * count + bound);
    if (!planes) {
        bytes->failed = true;
        return;
    }
    for (size_t plane = 0; plane < width; plane++)
        for (size_t i = 0; i < count; i++)
            planes[plane * count + i] = (uint8_t)(words[i] >> 8 * plane);
    uint8_t *squeezed = planes + width * count;
    size_t length = ZSTD_compress(squeezed, bound, planes, width * count, ZSTD_LEVEL);
    if (ZSTD_isError(length)) {
        bytes->failed = true;
    } else {
        bytes_put_uint(bytes, width, 1);
        bytes_put_uint(bytes, length, 4);
        bytes_put(bytes, squeezed, length);
    }
    free(planes);
}

int32_t *packed_read(Reader *reader, const int size[3])
{
    size_t count = count_of(size), width = read_uint(reader, 1);
    Reader squeezed = read_part(reader, read_uint(reader, 4));
    reader->failed |= width < 1 || width > 4 || count == 0;
    if (reader->failed)
        return NULL;
    uint8_t *planes = malloc(width * count);
    uint32_t *words = NULL;
    if (planes &&
        ZSTD_decompress(planes, width * count, squeezed.data, squeezed.size) == width * count)
        words = calloc(count, sizeof *words);
    if (words) {
        for (size_t plane = 0; plane < width; plane++)
            for (size_t i = 0; i < count; i++)
                words[i] |= (uint32_t)planes[plane * count + i] << 8 * plane;
        for (size_t i = 0; i < count; i++)
            words[i] = words[i] >> 1 ^ (0u - (words[i] & 1));
        difference(words, size, true);
    }
    free(planes);
    reader->failed = !words;
    return (int32_t *)words;
}
