/* feature_gates.h - what a member's Kubernetes version and feature gates switch off. */
#ifndef BERTH_MANIFEST_KUBERNETES_FEATURE_GATES_H
#define BERTH_MANIFEST_KUBERNETES_FEATURE_GATES_H
#include "manifest/fields/fields.h"

/* Reads a Cluster's status.kubernetesVersion and its annotation berth.sim/feature-gates, and gives
 * the Feature bits that are off. A gate that the member would refuse is an error. */
uint32_t field_features_off(Decoder *decoder, Value *document);

/* For one bit: the field of a pod that is dropped while it is off, and the gate that controls it.
 */
const char *feature_field(Feature feature);
const char *feature_gate_name(Feature feature);
#endif
