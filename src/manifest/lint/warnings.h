/* warnings.h - input by which another tool would change the result, and what to say of it. */
#ifndef BERTH_MANIFEST_LINT_WARNINGS_H
#define BERTH_MANIFEST_LINT_WARNINGS_H
#include "model/object.h"
#include "util/value.h"

typedef enum {
    IN_DOCUMENT = 0,
    IN_LABELS = 1 << 0,
    IN_ANNOTATIONS = 1 << 1,
    IN_CONDITIONS = 1 << 2, /* the key is a condition's type, and the value is its status */
} WarningSite;

/* Whether any row names the key. Few do, so a caller can remember the answer. */
bool warnings_name_key(const char *key);

/* These return the text of the first row that matches, or NULL. */
const char *warning_for_key(const Object *object, WarningSite site, const char *key,
                            const char *value);
const char *warning_for_document(const char *group, const char *kind_name, const Value *document);
#endif
