// slosh-load: a crowd of viewers that acknowledge frames without decoding them.
// Prints "ready" once all have the container, counts frames for a while, and prints JSON.
#include <libwebsockets.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/clock.h"
#include "common/log.h"
#include "common/options.h"
#include "protocol/messages.h"

enum { TICK_MICROSECONDS = 20000, JOIN_SECONDS = 30, BUFFER_SIZE = 65536 };

typedef struct Config {
    const char *host, *token;
    int port, viewers, stalled;
    double duration;
} Config;

typedef struct Guest {
    struct lws *socket;
    bool stalls; // stops reading once frames flow, and comes back when the server drops it
    bool greeted;
    uint32_t received, acknowledged;
    int frames; // while they are counted
} Guest;

typedef struct Crowd {
    Config config;
    struct lws_context *context;
    lws_sorted_usec_list_t tick;
    Guest *guests;
    double started_at, ready_at;
    int lost, stalls;
    bool done;
} Crowd;

static const Option options[] = {
    {"--host", "HOST", "the server (127.0.0.1)", OPTION_TEXT(Config, host)},
    {"--port", "N", "its port (7680)", OPTION_INT(Config, port, 1, 65535)},
    {"--token", "TEXT", "its token or view token", OPTION_TEXT(Config, token)},
    {"--viewers", "N", "how many connect (200)", OPTION_INT(Config, viewers, 1, 10000)},
    {"--stalled", "N", "how many of those stop reading (0)", OPTION_INT(Config, stalled, 0, 9999)},
    {"--duration", "S", "how long to count frames (10)", OPTION_DOUBLE(Config, duration, 0, 86400)},
    {0},
};

static int speak(const Crowd *crowd, Guest *guest)
{
    ClientMessage message = {CLIENT_ACK, .count = guest->received};
    if (!guest->greeted) {
        message = (ClientMessage){CLIENT_HELLO, .hello = {CONTROL_VERSION, .watch = true}};
        message_text_copy(message.hello.token, TOKEN_SIZE, crowd->config.token);
    } else if (guest->acknowledged == guest->received) {
        return 0;
    }
    guest->greeted = true;
    guest->acknowledged = guest->received;
    char text[LWS_PRE + CLIENT_MESSAGE_SIZE];
    size_t size = client_message_encode(&message, text + LWS_PRE, CLIENT_MESSAGE_SIZE);
    return lws_write(guest->socket, (uint8_t *)text + LWS_PRE, size, LWS_WRITE_TEXT) < 0 ? -1 : 0;
}

static void listen_to(Crowd *crowd, Guest *guest)
{
    if (!lws_frame_is_binary(guest->socket) || !lws_is_final_fragment(guest->socket))
        return;
    guest->received++;
    guest->frames += crowd->ready_at > 0;
    if (guest->stalls && guest->received > 1)
        lws_rx_flow_control(guest->socket, 0);
    else
        lws_callback_on_writable(guest->socket);
    crowd->stalls += guest->stalls && guest->received == 2;
}

static int on_event(struct lws *socket, enum lws_callback_reasons event, void *session, void *in,
                    size_t size)
{
    (void)in, (void)size;
    Guest *guest = session;
    Crowd *crowd = socket ? lws_context_user(lws_get_context(socket)) : NULL;
    if (!guest || !crowd)
        return 0;
    if (event == LWS_CALLBACK_CLIENT_ESTABLISHED) {
        lws_callback_on_writable(socket);
    } else if (event == LWS_CALLBACK_CLIENT_WRITEABLE) {
        return speak(crowd, guest);
    } else if (event == LWS_CALLBACK_CLIENT_RECEIVE) {
        listen_to(crowd, guest);
        // A socket that is not read shows no close, so it leaves when the server will have dropped
        // it.
        if (guest->stalls && guest->received == 2)
            lws_set_timeout(socket, PENDING_TIMEOUT_USER_OK, 9);
    } else if (event == LWS_CALLBACK_CLIENT_CLOSED ||
               event == LWS_CALLBACK_CLIENT_CONNECTION_ERROR) {
        guest->socket = NULL;
        crowd->lost += !guest->stalls && !crowd->done;
    }
    return 0;
}

static void connect_guest(Crowd *crowd, Guest *guest)
{
    *guest = (Guest){.stalls = guest->stalls, .frames = guest->frames};
    const Config *config = &crowd->config;
    lws_client_connect_via_info(&(struct lws_client_connect_info){
        .context = crowd->context,
        .address = config->host,
        .port = config->port,
        .host = config->host,
        .path = "/",
        .protocol = CONTROL_SUBPROTOCOL,
        .userdata = guest,
        .pwsi = &guest->socket,
    });
}

static void tick(lws_sorted_usec_list_t *timer)
{
    Crowd *crowd = lws_container_of(timer, Crowd, tick);
    int joined = 0;
    for (int i = 0; i < crowd->config.viewers; i++) {
        Guest *guest = &crowd->guests[i];
        if (!guest->socket)
            connect_guest(crowd, guest);
        joined += guest->received > 1;
    }
    double now = clock_seconds();
    if (crowd->ready_at == 0 && joined == crowd->config.viewers) {
        crowd->ready_at = now;
        puts("ready");
        fflush(stdout);
    }
    crowd->done = crowd->ready_at > 0 ? now - crowd->ready_at >= crowd->config.duration
                                      : now - crowd->started_at > JOIN_SECONDS || crowd->lost > 0;
    if (crowd->done)
        lws_cancel_service(crowd->context);
    else
        lws_sul_schedule(crowd->context, 0, timer, tick, TICK_MICROSECONDS);
}

static void report(const Crowd *crowd)
{
    const Config *config = &crowd->config;
    int fewest = INT_MAX, most = 0;
    for (int i = config->stalled; i < config->viewers; i++) {
        fewest = min_i(fewest, crowd->guests[i].frames);
        most = max_i(most, crowd->guests[i].frames);
    }
    printf("{\"seconds\":%.3f,\"fewest_frames\":%d,\"most_frames\":%d,\"lost\":%d,\"stalls\":%d}\n",
           clock_seconds() - crowd->ready_at, fewest, most, crowd->lost, crowd->stalls);
    fflush(stdout);
}

static bool run(Crowd *crowd)
{
    static const struct lws_protocols protocols[] = {
        {CONTROL_SUBPROTOCOL, on_event, .rx_buffer_size = BUFFER_SIZE},
        {0},
    };
    lws_set_log_level(0, NULL);
    unsetenv("http_proxy");
    crowd->context = lws_create_context(&(struct lws_context_creation_info){
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = protocols,
        .pt_serv_buf_size = BUFFER_SIZE,
        .gid = -1,
        .uid = -1,
        .user = crowd,
    });
    if (!crowd->context)
        return false;
    crowd->started_at = clock_seconds();
    tick(&crowd->tick);
    while (!crowd->done)
        lws_service(crowd->context, 0);
    if (crowd->ready_at > 0)
        report(crowd);
    lws_context_destroy(crowd->context);
    return crowd->ready_at > 0;
}

int main(int argc, char **argv)
{
    Crowd crowd = {.config = {"127.0.0.1", "", .port = 7680, .viewers = 200, .duration = 10}};
    OptionTable table = {"Load", options, .target = &crowd.config};
    CommandLine line = {"slosh-load", .about = "Puts a crowd of viewers on a server.",
                        .tables = &table, .table_count = 1};
    int status;
    if (!options_parse(&line, argc, argv, NULL, &status))
        return status;
    if (crowd.config.stalled >= crowd.config.viewers) {
        log_error("--stalled must be less than --viewers");
        return EXIT_BAD_FLAGS;
    }
    crowd.guests = calloc((size_t)crowd.config.viewers, sizeof *crowd.guests);
    for (int i = 0; crowd.guests && i < crowd.config.stalled; i++)
        crowd.guests[i].stalls = true;
    bool ok = crowd.guests && run(&crowd);
    if (!ok)
        log_error("not every viewer could join %s:%d", crowd.config.host, crowd.config.port);
    free(crowd.guests);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
