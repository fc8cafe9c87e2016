/* admission_checks.h - a binding's admission checks as they run: answers, timeouts, retries,
 * rejection. */
#ifndef BERTH_ADMISSION_ADMISSION_CHECKS_H
#define BERTH_ADMISSION_ADMISSION_CHECKS_H
#include "state/options.h"

void admission_checks_begin(Engine *engine, Binding *binding); /* for a new reservation */
/* Adds and drops checks as its queue and its annotation now list them; the others keep their state.
 */
void admission_checks_follow(Engine *engine, Binding *binding);
/* Back to Pending, but for a Retry or Rejected that has ended the attempt. */
void admission_checks_reset(Engine *engine, Binding *binding);
/* It has lost its reservation. If it is admitted, the checks that it passed for that still stand.
 */
void admission_checks_abandon(Engine *engine, Binding *binding);
/* Whether its queue lists a check that has no AdmissionCheck, and so can admit nothing. */
bool admission_checks_lack_an_object(Engine *engine, const Binding *binding);

void admission_checks_answer(Engine *engine, Binding *binding, Check *check, CheckState state,
                             const char *message);

void admission_checks_take_due(Engine *engine,
                               Binding *binding); /* simulated answers, and timeouts */
Time admission_checks_next_time(const Engine *engine, const Binding *binding);
#endif
