// The server's certificate and key. libwebsockets could load them, but would not say what is wrong
// with them, and its release 4.5.2 frees their paths wrongly.
#pragma once

#include <openssl/ssl.h>

#include "common/error.h"

bool tls_load(SSL_CTX *tls, const char *cert, const char *key, Error *error);
