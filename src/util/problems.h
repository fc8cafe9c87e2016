/* problems.h - the errors and warnings of an input, gathered so that all are reported together. */
#ifndef BERTH_UTIL_PROBLEMS_H
#define BERTH_UTIL_PROBLEMS_H
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *file; /* NULL: no place */
    uint32_t line, column;
} Place;

typedef struct Problems Problems;

typedef enum {
    PROBLEMS_NORMAL,
    PROBLEMS_STRICT,     /* warnings are errors */
    PROBLEMS_KEEP_GOING, /* an invalid object is skipped with a warning */
} ProblemsMode;

Problems *problems_new(ProblemsMode mode);
void problems_free(Problems *problems);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Problems, problems_free)

/* Each message reads "FILE:LINE:COLUMN: text" or "FILE:LINE:COLUMN: warning: text", and ends in a
 * newline. Control characters are made visible. */
void problems_error(Problems *problems, Place place, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The caller leaves the object out: an error, or under --keep-going a warning. */
void problems_invalid(Problems *problems, Place place, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Only the first warning with a given cause is kept; true for that one. */
bool problems_warn(Problems *problems, const char *cause, Place place, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
bool problems_has_warned(const Problems *problems, const char *cause);

size_t problems_error_count(const Problems *problems);
size_t problems_fault_count(const Problems *problems); /* errors, but for --strict's warnings */
/* Those not taken yet, a line each; NULL for none. Errors stop at 50, and say how many are left. */
char *problems_take_errors(Problems *problems);
char *problems_take_warnings(Problems *problems);
#endif
