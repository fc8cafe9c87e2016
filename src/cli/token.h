/* token.h - the bearer token of a server and its clients. */
#ifndef BERTH_CLI_TOKEN_H
#define BERTH_CLI_TOKEN_H
#include "util/error.h"

/* The file's one word, which the caller frees. A NULL path gives NULL, and is no error. */
bool token_read(const char *path, char **token, GError **error);
#endif
