#include "server/net/config.h"

#include <errno.h>
#include <openssl/ssl.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "server/net/client_limits.h"

// For connections on their way out, files, and a GPU's driver.
enum { SPARE_DESCRIPTORS = 256 };

static const Option options[] = {
    {"--bind", "ADDR", "the address to listen on (127.0.0.1); others need a token or --public",
     OPTION_TEXT(ServerConfig, bind)},
    {"--port", "N", "the port to listen on (7680); 0 picks one",
     OPTION_INT(ServerConfig, port, 0, 65535)},
    {"--token", "TEXT", "the secret that lets a viewer watch and control",
     OPTION_TEXT(ServerConfig, access.token)},
    {"--view-token", "TEXT", "the secret that lets a viewer only watch",
     OPTION_TEXT(ServerConfig, access.view_token)},
    {"--public", NULL, "listen beyond loopback with no token, so that anyone may control",
     OPTION_SWITCH(ServerConfig, access.is_public)},
    {"--allow-origin", "ORIGIN", "let web pages from there connect, or * for all; repeatable",
     OPTION_TEXTS(ServerConfig, access.origins)},
    {"--tls-cert", "FILE", "serve wss:// with this PEM certificate chain",
     OPTION_TEXT(ServerConfig, tls_cert)},
    {"--tls-key", "FILE", "and this PEM private key", OPTION_TEXT(ServerConfig, tls_key)},
    {"--max-viewers", "N", "the most viewers at once (256)",
     OPTION_INT(ServerConfig, max_viewers, 1, 10000)},
    {"--library", "DIR", "let viewers choose the mesh files in this folder",
     OPTION_TEXT(ServerConfig, library)},
    {"--stuck-after", "S", "fail /healthz once a frame has taken this long (10)",
     OPTION_DOUBLE(ServerConfig, stuck_after, 0.1, 86400)},
    {"--exit-with-stdin", NULL, "stop when standard input closes, as when a parent process ends",
     OPTION_SWITCH(ServerConfig, exit_with_stdin)},
    {0},
};

ServerConfig server_config_default(void)
{
    return (ServerConfig){.bind = "127.0.0.1", .port = 7680, .max_viewers = 256, .stuck_after = 10};
}

OptionTable server_options(ServerConfig *config)
{
    return (OptionTable){"Server", options, config, .environment = true};
}

bool server_config_check(const ServerConfig *config, Address *address, Error *error)
{
    if (!config->tls_cert != !config->tls_key)
        return error_set(error, "--tls-cert and --tls-key go together");
    if (!address_resolve(address, config->bind, config->port, error))
        return error_prefix(error, "--bind");
    return access_check(&config->access, address_is_loopback(address), error);
}

// libwebsockets loads the same files, but does not say what is wrong with them.
static bool check_tls(const char *cert, const char *key, Error *error)
{
    if (access(cert, R_OK) != 0)
        return error_set(error, "--tls-cert %s: %s", cert, strerror(errno));
    if (access(key, R_OK) != 0)
        return error_set(error, "--tls-key %s: %s", key, strerror(errno));
    SSL_CTX *tls = SSL_CTX_new(TLS_server_method());
    if (!tls)
        return error_set(error, "cannot set up TLS");
    SSL_CTX_set_default_passwd_cb_userdata(tls, ""); // or it would ask on the terminal
    bool ok = true;
    if (SSL_CTX_use_PrivateKey_file(tls, key, SSL_FILETYPE_PEM) != 1)
        ok = error_set(error, "--tls-key %s is not a PEM private key without a passphrase", key);
    else if (SSL_CTX_use_certificate_chain_file(tls, cert) != 1)
        ok = error_set(error, "--tls-cert %s is not a usable PEM certificate", cert);
    else if (SSL_CTX_check_private_key(tls) != 1)
        ok = error_set(error, "--tls-key %s is not the key of the certificate %s", key, cert);
    SSL_CTX_free(tls);
    return ok;
}

// The limit goes down as well as up: libwebsockets sizes its tables by it, and in a container it
// can be a billion.
static bool reserve_descriptors(int viewers, Error *error)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = (rlim_t)viewers + MAX_WAITING + SPARE_DESCRIPTORS;
    if (setrlimit(RLIMIT_NOFILE, &limit) == 0)
        return true;
    return error_set(error, "--max-viewers %d needs %lu descriptors, and `ulimit -Hn` allows %lu",
                     viewers, (unsigned long)limit.rlim_cur, (unsigned long)limit.rlim_max);
}

bool server_config_prepare(const ServerConfig *config, Error *error)
{
    return (!config->tls_cert || check_tls(config->tls_cert, config->tls_key, error)) &&
           reserve_descriptors(config->max_viewers, error);
}
