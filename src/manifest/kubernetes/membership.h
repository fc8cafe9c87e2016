/* membership.h - the labels and annotations by which a Pod joins one of Kueue's pod groups. */
#ifndef BERTH_MANIFEST_KUBERNETES_MEMBERSHIP_H
#define BERTH_MANIFEST_KUBERNETES_MEMBERSHIP_H
#include "manifest/kubernetes/pod_spec.h"
#include "model/pod_group.h"

/* NULL for a pod of no group. `pod` has all else that its document says. */
const Membership *membership_read(Decoder *decoder, Value *document, const Object *object,
                                  const WorkloadSpec *pod);

/* Whether the document is a Pod that Kueue gates on behalf of its group or of its owner. */
bool pod_is_gated_for_others(const Value *document);
#endif
