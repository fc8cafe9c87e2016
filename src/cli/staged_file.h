/* staged_file.h - a file that is written under a hidden name, and appears whole or not at all. */
#ifndef BERTH_CLI_STAGED_FILE_H
#define BERTH_CLI_STAGED_FILE_H
#include <stdbool.h>

typedef struct {
    char *target;
    char *draft; /* where it is until it is published */
    int descriptor;
    bool is_published;
} StagedFile;

/* NULL, with errno. The mode is for a new file: one that is replaced passes on its own. */
StagedFile *staged_file_open(const char *path, int mode);
/* Closes it, and gives it its name. False, with errno. It does not allocate. */
bool staged_file_publish(StagedFile *file);
void staged_file_free(StagedFile *file); /* removes it, unless it was published; accepts NULL */

/* Removes all drafts, for a process that must end at once. A fatal signal does so by itself. */
void staged_files_remove(void);
#endif
