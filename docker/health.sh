#!/bin/sh
# Asks the server in this container for /healthz, with or without TLS. Its certificate is for the
# name that viewers use, so it is not checked here.
ask() {
    curl --fail --silent --insecure --noproxy '*' --max-time 2 "$1://127.0.0.1:$SLOSH_PORT/healthz"
}
ask http || ask https || exit 1
