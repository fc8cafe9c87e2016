/* expect.h - judging a scenario's `expect` steps against the JSON result. */
#ifndef BERTH_REPORT_EXPECT_H
#define BERTH_REPORT_EXPECT_H
#include "engine/engine.h"

/* An EngineOptions.judge; it needs no context. Each field given must equal that of the result:
 * numbers by value, lists in any order, `message` as a substring and `summary` in part. Returns
 * NULL if all do, and else what was wanted and got, which the caller frees. */
char *expect_judge(Engine *engine, const Command *expect, void *context);
#endif
