/* under_way.h - what a cluster was doing to an object when it was dumped, and berth does not. */
#ifndef BERTH_MANIFEST_LINT_UNDER_WAY_H
#define BERTH_MANIFEST_LINT_UNDER_WAY_H
#include "manifest/kubernetes/pod_spec.h"

/* These warn, and leave what they look at unread. */
void under_way_check_resize(Decoder *decoder, const Value *status, const PodSpec *pod);
void under_way_check_deletion(Decoder *decoder, const Value *document, const PodSpec *pod);
void under_way_check_creation(Decoder *decoder, const Value *document);

/* Whether it is from a dump, and neither holds room nor will make a pod: a pod or a Job that has
 * ended, or an old ReplicaSet of a Deployment. */
bool under_way_is_over(const Value *document, const Object *object);
#endif
