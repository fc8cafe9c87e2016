/* subject.h - the pod or binding that a command line asks about. */
#ifndef BERTH_CLI_SUBJECT_H
#define BERTH_CLI_SUBJECT_H
#include "engine/engine.h"

typedef struct {
    bool is_pod;
    char *name; /* "namespace/name" */
} Subject;

/* "pod/NAMESPACE/NAME" or "binding/NAMESPACE/NAME"; the namespace is `default` if left out. */
bool subject_parse(const char *text, Subject *subject, GError **error);
void subject_clear(Subject *subject);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)

/* Adds advice to the error of a failed search: the name that was probably meant, or how to tell
 * namesakes apart. */
void subject_advise(const Subject *subject, const Engine *engine, GError *error);
#endif
