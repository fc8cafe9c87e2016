/* spool.h - values set aside in a temporary file, with their positions. */
#ifndef BERTH_DOCUMENT_TEXT_SPOOL_H
#define BERTH_DOCUMENT_TEXT_SPOOL_H
#include "util/value.h"

#include <stdio.h>

/* On failure these give NULL or false, and errno says why. */
FILE *spool_open(void); /* the file has no name, and goes when it is closed */
bool spool_write(FILE *spool, const Value *value);
Value *spool_read(FILE *spool, Arena *arena);
#endif
