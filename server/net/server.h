// The network thread: accepts connections, and moves bytes between them and their viewers.
#pragma once

#include "server/net/config.h"
#include "server/net/room.h"

typedef struct Server Server;

// Borrows all three arguments. On failure fills `error` and returns NULL.
Server *server_create(const ServerConfig *config, int listener, Room *room, Error *error);
void server_destroy(Server *server);

// Serves until the mailbox is asked to stop or the simulation fails, and then says goodbye.
void server_run(Server *server);
