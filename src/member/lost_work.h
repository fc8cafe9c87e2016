/* lost_work.h - the work that is thrown away when running pods are preempted. Call these before the
 * pod is told to stop. */
#ifndef BERTH_MEMBER_LOST_WORK_H
#define BERTH_MEMBER_LOST_WORK_H
#include "state/options.h"

void lost_work_add_pod(Engine *engine, const Pod *pod);    /* its whole binding is being evicted */
void lost_work_add_victim(Engine *engine, const Pod *pod); /* and its gang, if that then stops */
#endif
