/* child_jobs.h - the Jobs among which a JobSet or the like divides the pods of a set. Each counts
 * its own failures. A pod's ordinal, modulo the set's count, tells which of them it belongs to. */
#ifndef BERTH_WORKLOADS_CHILD_JOBS_H
#define BERTH_WORKLOADS_CHILD_JOBS_H
#include "state/binding.h"

GangStatus *gang_status_of(Work *work); /* made if need be */
const GangSetPolicy *gang_set_policy(const Binding *binding, unsigned set);

uint32_t child_job_number(const Pod *pod);
ChildJob *child_job_of(const Pod *pod); /* made if need be */
void child_job_restore(Work *work, ChildJob job);
void child_job_add_vacancy(Work *work, ChildJob *job);

/* Moves the set's next ordinal on to one of a Job that lacks a pod, if any does. */
void child_jobs_fill_vacancy(Work *work, unsigned set);
/* All the set's pods are about to be made anew. */
void child_jobs_drop_vacancies(Work *work, unsigned set);
void child_jobs_forget(Work *work);
#endif
