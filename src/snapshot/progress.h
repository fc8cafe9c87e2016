/* progress.h - how far a work has got: its gang's clock and failures, or its pods' checkpoints. */
#ifndef BERTH_SNAPSHOT_PROGRESS_H
#define BERTH_SNAPSHOT_PROGRESS_H
#include "snapshot/codec.h"

bool work_has_progress(const Work *work); /* that outlasts its pods */
void progress_save(Saving *saving, const Work *work);
void progress_restore(Restoring *restoring, Work *work, const Value *saved); /* after its pods */
#endif
