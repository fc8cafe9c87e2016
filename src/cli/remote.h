/* remote.h - the server that a client subcommand speaks to, as its flags name it. */
#ifndef BERTH_CLI_REMOTE_H
#define BERTH_CLI_REMOTE_H
#include "cli/http_client.h"
#include "cli/subcommand.h"

typedef struct {
    char *server, *token_file, *ca_file;
} RemoteFlags;

#define REMOTE_FLAGS(remote)                                                                       \
    VALUE_FLAG("server", "URL", &(remote).server, "the server ($BERTH_SERVER, or the local one)"), \
        VALUE_FLAG("token-file", "FILE", &(remote).token_file,                                     \
                   "its bearer token ($BERTH_TOKEN_FILE)"),                                        \
        VALUE_FLAG("ca-file", "FILE", &(remote).ca_file,                                           \
                   "trust these certificates for HTTPS ($BERTH_CA_FILE)")

/* Fills in the request's URL and credentials, sends it, and gives the body of a 2xx reply, which
 * the caller frees. A refusal is ERROR_INVALID with the server's message; if the server cannot be
 * reached or cannot serve, that is ERROR_ENVIRONMENT. */
char *remote_request(const RemoteFlags *remote, const char *path, HttpRequest request,
                     GError **error);

/* The same, for a reply that is a JSON object. A NULL body is none. */
Value *remote_json(const RemoteFlags *remote, const char *method, const char *path,
                   const Value *body, Arena *arena, GError **error);

/* Appends "?key=value" or "&key=value", unless the value is NULL. */
void query_add(GString *path, const char *key, const char *value);
#endif
