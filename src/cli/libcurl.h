/* libcurl.h - libcurl's functions, loaded on first use.
 *
 * Most runs make no request. If libcurl were linked, the loader would still map and relocate its 30
 * libraries at every start, which takes about as long as a small run does. */
#ifndef BERTH_CLI_LIBCURL_H
#define BERTH_CLI_LIBCURL_H
#include "util/error.h"

#include <curl/curl.h>

#define LIBCURL_FUNCTIONS(X)                                                                       \
    X(easy_cleanup)                                                                                \
    X(easy_getinfo)                                                                                \
    X(easy_init)                                                                                   \
    X(easy_perform)                                                                                \
    X(easy_reset)                                                                                  \
    X(easy_setopt)                                                                                 \
    X(easy_strerror)                                                                               \
    X(global_init)                                                                                 \
    X(slist_append)                                                                                \
    X(slist_free_all)                                                                              \
    X(version_info)

typedef struct {
#define DECLARE(name) __typeof__(curl_##name) *name;
    LIBCURL_FUNCTIONS(DECLARE)
#undef DECLARE
} Libcurl;

/* Once libcurl_load() has succeeded, libcurl.easy_init is curl_easy_init, and so on. */
extern Libcurl libcurl;

/* Any thread may call it, any number of times. It fails with ERROR_ENVIRONMENT. */
bool libcurl_load(GError **error);
#endif
