/* label_files.h - items filed under a namespace and a label, to find those that a selector could
 * tie to an object without asking all. Headings are hashes: a collision only finds more. */
#ifndef BERTH_MODEL_LABEL_FILES_H
#define BERTH_MODEL_LABEL_FILES_H
#include "model/labels.h"

typedef GHashTable LabelFiles;

typedef struct {
    Sym ns;
    Label label; /* zeroed for what needs none */
} Heading;

LabelFiles *label_files_new(void); /* free it with g_hash_table_unref() */
void label_files_add(LabelFiles *files, Heading heading, const void *item);
void label_files_remove(LabelFiles *files, Heading heading, const void *item);
size_t label_files_count(LabelFiles *files, Heading heading);

void label_files_gather(LabelFiles *files, Heading heading, GPtrArray *found);
/* Those under the namespace alone, and under it with any of the labels. */
void label_files_gather_for(LabelFiles *files, Sym ns, Labels labels, GPtrArray *found);
void label_files_drop_repeats(GPtrArray *found); /* which leaves them by address */
#endif
