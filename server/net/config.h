// slosh-server's own flags.
#pragma once

#include "server/net/access.h"
#include "server/net/listener.h"

typedef struct ServerConfig {
    const char *bind;
    int port;
    Access access;
    const char *tls_cert, *tls_key;
    int max_viewers;
    const char *library;
    double stuck_after; // s
    bool exit_with_stdin;
} ServerConfig;

ServerConfig server_config_default(void);
OptionTable server_options(ServerConfig *config);

// Finds what is wrong with the flags, and the address to listen on.
bool server_config_check(const ServerConfig *config, Address *address, Error *error);

// Finds what would make the server fail later: an unusable certificate or key, or too few
// descriptors. Sets the process's limit on those to what the server needs.
bool server_config_prepare(const ServerConfig *config, Error *error);
