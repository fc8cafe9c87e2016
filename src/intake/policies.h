/* policies.h - which propagation policy claims a binding, and which override policies select it. It
 * follows Karmada's resource detector. */
#ifndef BERTH_INTAKE_POLICIES_H
#define BERTH_INTAKE_POLICIES_H
#include "state/options.h"

void binding_match_policy(Engine *engine, Binding *binding);
void binding_review_policy(Engine *engine, Binding *binding); /* only policies have changed */

/* A member whose template changes with them keeps its earlier one until it is dispatched. */
void binding_match_overrides(Engine *engine, Binding *binding);

/* Likewise, before a member gets a Cluster object for which other rules may hold. */
void overrides_expect_cluster(Engine *engine, const Cluster *cluster, const Object *next_object);

/* Likewise, before the workload gets a version to which they may not apply. */
void overrides_expect_workload(Engine *engine, Binding *binding, const Object *next);

/* The first of the policy's dependentOverrides that is absent, or NULL. Until then it is not
 * applied. */
Sym policy_absent_override(const Engine *engine, const Object *policy);
Sym binding_awaited_override(const Engine *engine, const Binding *binding);

/* For one that was restored: all that follows from its objects and its policy. */
void binding_derive_spec(Engine *engine, Binding *binding);

/* For what has no binding: all that select it, and perhaps others. */
ObjectList policies_that_may_claim(const Engine *engine, const Object *object);
#endif
