/* label_files.h - items filed under a namespace and a label, to find those that a selector could
 * tie to an object without asking all. */
#ifndef BERTH_MODEL_LABEL_FILES_H
#define BERTH_MODEL_LABEL_FILES_H
#include "model/object.h"

typedef struct LabelFiles LabelFiles;

typedef struct {
    Sym ns;
    Label label; /* zeroed for what needs none */
} Heading;

/* For what names an object. No label has such a heading. */
Heading heading_of_object(Kind kind, Sym ns, Sym name);

LabelFiles *label_files_new(void);
void label_files_free(LabelFiles *files); /* accepts NULL */

void label_files_add(LabelFiles *files, Heading heading, const void *item);
void label_files_remove(LabelFiles *files, const void *item); /* from under all its headings */
bool label_files_has(const LabelFiles *files, Heading heading, const void *item);
void label_files_gather(const LabelFiles *files, Heading heading, GPtrArray *found);

/* What has labels stands for the namespace alone, and for the namespace with each of them. */
void label_files_add_for(LabelFiles *files, Sym ns, Labels labels, const void *item);
void label_files_gather_for(const LabelFiles *files, Sym ns, Labels labels, GPtrArray *found);
uint64_t label_files_changes_for(const LabelFiles *files, Sym ns, Labels labels); /* only grows */

/* A selector stands for the values of the `In` requirement that has the fewest items. If it has
 * none, or is NULL, it stands for the namespace alone. */
void label_files_add_selecting(LabelFiles *files, Sym ns, const Selector *selector,
                               const void *item);
void label_files_gather_selected(const LabelFiles *files, Sym ns, const Selector *selector,
                                 GPtrArray *found);

void label_files_drop_repeats(GPtrArray *found); /* which leaves them by address */
#endif
