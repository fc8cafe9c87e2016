/* error.h - why a command or an operation was refused. */
#ifndef BERTH_UTIL_ERROR_H
#define BERTH_UTIL_ERROR_H
#include <glib.h>
#include <stdbool.h>

#define BERTH_ERROR g_quark_from_static_string("berth")

typedef enum {
    ERROR_MALFORMED,   /* not YAML or JSON, or bad usage */
    ERROR_INVALID,     /* well formed, but not allowed */
    ERROR_NOT_FOUND,   /* names something that does not exist */
    ERROR_CONFLICT,    /* not in this state */
    ERROR_ENVIRONMENT, /* a disk, a port or a server failed */
} ErrorCode;

/* Sets the error and returns false. */
bool refuse(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
#endif
