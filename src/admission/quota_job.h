/* quota_job.h - a binding as the quota module sees it: requests and flavors by pod set. */
#ifndef BERTH_ADMISSION_QUOTA_JOB_H
#define BERTH_ADMISSION_QUOTA_JOB_H
#include "state/options.h"

/* Here and below, `requests` has one entry for each pod set. */
QuotaJob *quota_job_new(Engine *engine, Binding *binding, const Amounts *requests,
                        SetFlavors required);
void quota_job_drop(Engine *engine, QuotaJob **job);

bool quota_job_is_for(const QuotaJob *job, const Amounts *requests);
/* It must be in no queue and hold nothing, or be about to be given to quota_reserve(). */
void quota_job_resize(Pool *pool, QuotaJob *job, const Amounts *requests);
/* A job that holds quota is charged anew, with the binding's present priority. With NULL, its
 * requests stay. */
void quota_job_recharge(Engine *engine, QuotaJob *job, const Amounts *requests, SetFlavors flavors);

/* Reserves free quota for a job whose pods were loaded. Else drops it, and returns why. */
const char *quota_job_take_as_given(Engine *engine, QuotaJob **job, Arena *arena);

SetFlavors flavors_held(const Binding *binding); /* under its grant */
/* Those that it would have on taking the offer. */
SetFlavors flavors_with_offer(Pool *pool, const Binding *binding, const QuotaOffer *offer);
#endif
