#include "protocol/recording.h"
#include "protocol/envelope.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    FILE *file = fmemopen((void *)data, size, "rb");
    Recording *recording = file ? recording_open_stream(file, &error) : NULL;
    Bytes bytes = {0};
    for (size_t frame = 0; recording && frame < recording_frame_count(recording); frame++) {
        REQUIRE(recording_seek(recording, recording_time(recording, frame)) >= frame);
        REQUIRE(recording_read_frame(recording, frame, &bytes, &error) &&
                binary_kind(bytes.data, bytes.size) == BINARY_FRAME);
        REQUIRE(recording_read_container(recording, frame, &bytes, &error) &&
                binary_kind(bytes.data, bytes.size) == BINARY_CONTAINER);
    }
    bytes_free(&bytes);
    recording_close(recording);
    return 0;
}
