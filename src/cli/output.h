/* output.h - where results go: standard output, or a file that appears whole or not at all. */
#ifndef BERTH_CLI_OUTPUT_H
#define BERTH_CLI_OUTPUT_H
#include "util/error.h"

typedef struct Output Output;

/* A NULL path or "-" is standard output, which never fails to open. */
Output *output_open(const char *path, GError **error);
/* A file that was not finished is removed, and one that it would have replaced is kept. */
void output_free(Output *output); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

GString *output_buffer(Output *output); /* append to this */
/* Writes the buffer out if it is large. It fits ResultOptions.drain; errors wait for the finish. */
void output_drain(GString *buffer, void *output);
/* Writes the rest and puts a file in its place; ERROR_ENVIRONMENT if any write failed. Standard
 * output can be written to and finished again. */
bool output_finish(Output *output, GError **error);

/* All of the above, for a text that is complete. */
bool output_write(const char *path, const char *text, GError **error);
#endif
