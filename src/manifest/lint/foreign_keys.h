/* foreign_keys.h - the labels and annotations by which other programs would decide something. */
#ifndef BERTH_MANIFEST_LINT_FOREIGN_KEYS_H
#define BERTH_MANIFEST_LINT_FOREIGN_KEYS_H
#include "manifest/decoder.h"

/* These warn, and leave what they look at unread. */
void foreign_check_labels(Decoder *decoder, const Value *metadata, Labels labels);
void foreign_check_annotation(Decoder *decoder, const Value *entry);
#endif
