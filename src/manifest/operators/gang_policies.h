/* gang_policies.h - what each operator does when a pod of its gang fails. */
#ifndef BERTH_MANIFEST_OPERATORS_GANG_POLICIES_H
#define BERTH_MANIFEST_OPERATORS_GANG_POLICIES_H
#include "manifest/operators/draft.h"

/* Each fills in `draft->gang`, once the draft has all its pod sets. */
void gang_policy_read(WorkloadDraft *draft);                      /* by the object's kind */
void gang_policy_read_job_set(WorkloadDraft *draft, Value *spec); /* of a JobSet that it runs */
#endif
