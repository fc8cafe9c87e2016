/* kueue.h - fields that several of Kueue's kinds have. */
#ifndef BERTH_MANIFEST_KUEUE_KUEUE_H
#define BERTH_MANIFEST_KUEUE_KUEUE_H
#include "manifest/fields/fields.h"
#include "model/kueue.h"

void kueue_limit_items(Decoder *decoder, Value *map, const char *key, uint32_t most);
void kueue_warn_unsimulated(Decoder *decoder, Value *map, const char *key, const char *what);
StopPolicy kueue_stop_policy(Decoder *decoder, Value *spec);
#endif
