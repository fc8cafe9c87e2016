/* label_files.h - items filed under a namespace and a label, to find those that a selector could
 * tie to an object without asking all. */
#ifndef BERTH_MODEL_LABEL_FILES_H
#define BERTH_MODEL_LABEL_FILES_H
#include "model/labels.h"

typedef struct LabelFiles LabelFiles;

typedef struct {
    Sym ns;
    Label label; /* zeroed for what needs none */
} Heading;

LabelFiles *label_files_new(void);
void label_files_free(LabelFiles *files); /* accepts NULL */

void label_files_add(LabelFiles *files, Heading heading, const void *item);
void label_files_add_for(LabelFiles *files, Sym ns, Labels labels, const void *item);
void label_files_remove(LabelFiles *files, const void *item); /* from under all its headings */
bool label_files_has(const LabelFiles *files, Heading heading, const void *item);

/* Of the labels that the selector requires, the one with the fewest items. If it requires none,
 * the namespace alone. */
Heading label_files_emptiest(const LabelFiles *files, Sym ns, const Selector *selector);

void label_files_gather(const LabelFiles *files, Heading heading, GPtrArray *found);
void label_files_drop_repeats(GPtrArray *found); /* which leaves them by address */

/* These, like label_files_add_for(), stand for several headings: the namespace alone, and the
 * namespace with each of the labels. */
void label_files_gather_for(const LabelFiles *files, Sym ns, Labels labels, GPtrArray *found);
uint64_t label_files_changes_for(const LabelFiles *files, Sym ns, Labels labels);
#endif
