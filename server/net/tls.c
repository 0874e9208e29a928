#include "server/net/tls.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

// Without this, OpenSSL would ask on the terminal.
static int no_passphrase(char *buffer, int size, int writing, void *context)
{
    (void)buffer, (void)size, (void)writing, (void)context;
    return -1;
}

bool tls_load(SSL_CTX *tls, const char *cert, const char *key, Error *error)
{
    if (access(cert, R_OK) != 0)
        return error_set(error, "--tls-cert %s: %s", cert, strerror(errno));
    if (access(key, R_OK) != 0)
        return error_set(error, "--tls-key %s: %s", key, strerror(errno));
    SSL_CTX_set_min_proto_version(tls, TLS1_2_VERSION);
    SSL_CTX_set_default_passwd_cb(tls, no_passphrase);
    if (SSL_CTX_use_PrivateKey_file(tls, key, SSL_FILETYPE_PEM) != 1)
        return error_set(error, "--tls-key %s is not a PEM private key without a passphrase", key);
    if (SSL_CTX_use_certificate_chain_file(tls, cert) != 1)
        return error_set(error, "--tls-cert %s is not a usable PEM certificate", cert);
    if (SSL_CTX_check_private_key(tls) != 1)
        return error_set(error, "--tls-key %s is not the key of the certificate %s", key, cert);
    return true;
}
