/* output.h - where results go: standard output, or a file that appears whole or not at all. */
#ifndef BERTH_CLI_OUTPUT_H
#define BERTH_CLI_OUTPUT_H
#include "util/error.h"

typedef enum {
    USE_READ,
    USE_OUTPUT,  /* "-" is standard output */
    USE_REPLACE, /* "-" is a name like any other, as it is for the next */
    USE_DATABASE,
} FileUse;

typedef struct {
    const char *flag, *path; /* the path is NULL if the flag was not given */
    FileUse use;
    /* The suffixes of input that it may have, if it is new or begins as that flag's files do. */
    const char *suffixes, *start;
} FileFlag;

/* ERROR_MALFORMED if a file would be written twice, or over what is read. `sources` holds
 * InputSource. Call it before any of them is opened. */
bool output_check_files(const FileFlag *files, size_t count, const GArray *sources, GError **error);

typedef struct Output Output;

/* A NULL path or "-" is standard output, which never fails to open. */
Output *output_open(const char *path, GError **error);
/* A file that was not finished is removed, and one that it would have replaced is kept. */
void output_free(Output *output); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

GString *output_buffer(Output *output); /* append to this */
/* Writes the buffer out if it is large. It fits ResultOptions.drain; errors wait for the finish. */
void output_drain(GString *buffer, void *output);
bool output_has_failed(const Output *output);
/* Writes the rest and puts a file in its place; ERROR_ENVIRONMENT if any write failed. Standard
 * output can be written to and finished again. */
bool output_finish(Output *output, GError **error);
/* Likewise with this text in place of the buffer, and without allocating. */
void output_finish_with(Output *output, const char *text);

/* All of the above, for a text that is complete. */
bool output_write(const char *path, const char *text, GError **error);
#endif
