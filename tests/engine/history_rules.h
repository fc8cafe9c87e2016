/* history_rules.h - the grammar of manifests and commands that every history starts from. */
#ifndef BERTH_TESTS_HISTORY_RULES_H
#define BERTH_TESTS_HISTORY_RULES_H
#include "engine/grammar.h"

#define KUEUE "{apiVersion: kueue.x-k8s.io/v1beta2, kind: "
#define KARMADA "{apiVersion: policy.karmada.io/v1alpha1, kind: "
#define APPS "{apiVersion: apps/v1, kind: "
#define PATCH(target, merge) "patch: {target: " target ", merge: {" merge "}}"

extern const Rule history_rules[];
#endif
