/* pod_identity.h - which of its owner's pods an adopted one is. */
#ifndef BERTH_INTAKE_POD_IDENTITY_H
#define BERTH_INTAKE_POD_IDENTITY_H
#include "state/binding.h"

uint8_t set_of_adopted_pod(const Work *work, const Object *pod);
uint32_t ordinal_of_adopted_pod(const Binding *binding, unsigned set, const Object *pod);
#endif
