/* junit.h - a run as a JUnit XML file, in which each expectation is a test. */
#ifndef BERTH_REPORT_JUNIT_H
#define BERTH_REPORT_JUNIT_H
#include "engine/engine.h"

/* `error` is what ended the run early, or NULL. Expectations that were not reached are skipped.
 * `engine` is NULL if the input was refused. */
void junit_write(GString *out, const Engine *engine, const char *error);
#endif
