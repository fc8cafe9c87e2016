/* libcurl.c - opens the library, checks its kind, and initialises it once. */
#include "cli/libcurl.h"

#include <dlfcn.h>

#define SONAME "libcurl.so.4"

Libcurl libcurl;

/* Returns why it failed, or NULL. */
static void *load_once(G_GNUC_UNUSED void *unused)
{
    void *library = dlopen(SONAME, RTLD_NOW);
    bool found = library != NULL;
#define FIND(name)                                                                                 \
    found = found && (libcurl.name =                                                               \
                          __extension__(__typeof__(libcurl.name)) dlsym(library, "curl_" #name));
    LIBCURL_FUNCTIONS(FIND)
#undef FIND
    if (!found)
        return g_strdup(dlerror());
    if (libcurl.global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return SONAME " failed to start";
    /* An older one ignores options that the client relies on, and the client sets up an SSL_CTX. */
    const curl_version_info_data *version = libcurl.version_info(CURLVERSION_NOW);
    if (version->version_num < CURL_VERSION_BITS(7, 88, 0) || !version->ssl_version ||
        !g_str_has_prefix(version->ssl_version, "OpenSSL/"))
        return SONAME " must be version 7.88 or later, built with OpenSSL";
    return NULL;
}

bool libcurl_load(GError **error)
{
    static GOnce once = G_ONCE_INIT;
    const char *failure = g_once(&once, load_once, NULL);
    return !failure || refuse(error, ERROR_ENVIRONMENT, "cannot load libcurl: %s", failure);
}
