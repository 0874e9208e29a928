#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "protocol/frame.h"
#include "protocol/recording.h"
#include "protocol/recording_format.h"

#define JUMP_SECONDS (1.0 / 60)

struct Recorder {
    int file;
    off_t whole; // the file's length up to its last whole record
    Bytes record;
    bool has_frame, new_container;
    double time, simulated; // of the last frame
    char path[];
};

static bool cannot_write(const Recorder *recorder, Error *error)
{
    return error_set(error, "cannot write %s: %s", recorder->path, strerror(errno));
}

// Nothing is buffered, so a crash loses one record at most.
static bool append_record(Recorder *recorder, Error *error)
{
    const Bytes *record = &recorder->record;
    if (!bytes_check(record, error))
        return false;
    for (size_t done = 0; done < record->size;) {
        ssize_t written = write(recorder->file, record->data + done, record->size - done);
        if (written < 0 && errno != EINTR) {
            cannot_write(recorder, error);
            // A pipe or a device cannot take its bytes back, and a reader stops at the cut.
            if (ftruncate(recorder->file, recorder->whole) == 0)
                lseek(recorder->file, recorder->whole, SEEK_SET);
            return false;
        }
        done += written > 0 ? (size_t)written : 0;
    }
    recorder->whole += (off_t)record->size;
    return true;
}

Recorder *recorder_create(const char *path, Error *error)
{
    Recorder *recorder = calloc(1, sizeof *recorder + strlen(path) + 1);
    if (!recorder) {
        error_set(error, "out of memory for the recording %s", path);
        return NULL;
    }
    memcpy(recorder->path, path, strlen(path) + 1);
    recorder->file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bytes_put(&recorder->record, RECORDING_SIGNATURE, RECORDING_SIGNATURE_BYTES);
    bytes_put_uint(&recorder->record, RECORDING_VERSION, 4);
    if (recorder->file < 0)
        cannot_write(recorder, error);
    else if (append_record(recorder, error))
        return recorder;
    Error later;
    recorder_close(recorder, &later);
    return NULL;
}

static void advance_clock(Recorder *recorder, double simulated)
{
    bool jumped = recorder->new_container || simulated < recorder->simulated;
    if (recorder->has_frame)
        recorder->time += jumped ? JUMP_SECONDS : simulated - recorder->simulated;
    recorder->simulated = simulated;
    recorder->has_frame = true, recorder->new_container = false;
}

bool recorder_write(Recorder *recorder, const uint8_t *data, size_t size, Error *error)
{
    if (size < BINARY_HEADER_BYTES || size > BINARY_MAX_BYTES)
        return true; // no message, and a reader would take its record for the cut
    FrameInfo info;
    Error unreadable;
    if (frame_decode_info(data, size, &info, &unreadable))
        advance_clock(recorder, info.time);
    recorder->new_container |= binary_kind(data, size) == BINARY_CONTAINER;
    bytes_clear(&recorder->record);
    bytes_put_uint(&recorder->record, size, 4);
    bytes_put_f64(&recorder->record, recorder->time);
    bytes_put(&recorder->record, data, size);
    return append_record(recorder, error);
}

bool recorder_close(Recorder *recorder, Error *error)
{
    if (!recorder)
        return true;
    bool closed = recorder->file < 0 || close(recorder->file) == 0 || cannot_write(recorder, error);
    bytes_free(&recorder->record);
    free(recorder);
    return closed;
}
