/* verdicts.h - a binding's admission checks as they run: answers, timeouts, retries, rejection. */
#ifndef BERTH_ENGINE_VERDICTS_H
#define BERTH_ENGINE_VERDICTS_H
#include "engine/state.h"

void verdicts_begin(Engine *engine, Binding *binding); /* for a new reservation */
/* Adds and drops checks as its queue and its annotation now list them; the others keep their state.
 */
void verdicts_follow(Engine *engine, Binding *binding);
/* Back to Pending, but for a Retry or Rejected that has ended the attempt. */
void verdicts_reset(Engine *engine, Binding *binding);

void verdict_give(Engine *engine, Binding *binding, Check *check, CheckState state,
                  const char *message);

void verdicts_take_due(Engine *engine, Binding *binding); /* simulated answers, and timeouts */
Time verdicts_next_time(const Engine *engine, const Binding *binding);
#endif
