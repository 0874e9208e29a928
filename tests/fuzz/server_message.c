#include "protocol/messages.h"
#include "tests/fuzz/fuzz.h"

// What is accepted can be written again, and is accepted then too.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static ServerMessage message;
    static char text[1 << 16];
    Error error;
    if (server_message_decode((const char *)data, size, &message, &error)) {
        size_t length = server_message_encode(&message, text, sizeof text);
        REQUIRE(length == 0 || server_message_decode(text, length, &message, &error));
    }
    return 0;
}
