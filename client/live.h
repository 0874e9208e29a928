// Water from a server: a remote one, or one that this starts.
#pragma once

#include "client/net/connection.h"
#include "client/options.h"
#include "client/private_server.h"
#include "client/scenery.h"
#include "protocol/recording.h"

// A zeroed Live may be closed.
typedef struct Live {
    const ClientOptions *options;
    bool owns_server;
    PrivateServer server;
    Connection *connection; // NULL until a private server listens
    ConnectionStatus status;
    Recorder *recorder;
    Script *script; // that shakes a remote server
    bool following;
    Showing showing; // of the newest frame
} Live;

// Borrows `options`. Does not wait for the server.
bool live_open(Live *live, const ClientOptions *options, Error *error);

// Brings `status` and the scenery up to date. With `skip`, a frame that another has already
// overtaken is counted and recorded but not decoded. Fails when the private server has died or the
// recording cannot be written; a connection that has failed shows in `status`.
bool live_update(Live *live, Scenery *scenery, double now, bool skip, Error *error);

// Fails if the recording could not be finished.
bool live_close(Live *live, Error *error);
