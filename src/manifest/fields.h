/* fields.h - typed reading of a document's fields, for the decoders of kinds.
 *
 * A wrong field is reported with its place and path, makes the object invalid, and gives the
 * fallback, so a decoder reads straight on and every error is found. A map may be NULL, and a field
 * that is null counts as absent. With a NULL key, `map` itself is the field: a list's item. */
#ifndef BERTH_MANIFEST_FIELDS_H
#define BERTH_MANIFEST_FIELDS_H
#include "manifest/decoder.h"
#include "model/kubernetes.h"

/* "FILE:LINE:COLUMN: Kind namespace/name: path.of.map.key: text"; the field may be absent. */
void field_error(Decoder *decoder, const Value *map, const char *key, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* Likewise; `format` is also the cause, unless `cause` is given. */
void field_warn(Decoder *decoder, const char *cause, const Value *map, const char *key,
                const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Runs `read` with its errors gathered rather than reported: NULL, or their text in the pool. */
const char *fields_try(Decoder *decoder, void (*read)(Decoder *, void *), void *context);
size_t fields_error_count(const Decoder *decoder); /* so far; compare before and after */

Value *field_any(Value *map, const char *key);
bool field_require(Decoder *decoder, Value *map, const char *key); /* "Required value" */
Value *field_map(Decoder *decoder, Value *map, const char *key);
Value *field_list(Decoder *decoder, Value *map, const char *key);
Sym field_sym(Decoder *decoder, Value *map, const char *key); /* NULL if absent or empty */
Sym field_required_sym(Decoder *decoder, Value *map, const char *key);
Syms field_syms(Decoder *decoder, Value *map, const char *key);
bool field_bool(Decoder *decoder, Value *map, const char *key, bool fallback);
int64_t field_integer(Decoder *decoder, Value *map, const char *key, int64_t least, int64_t most,
                      int64_t fallback);
/* The position of the value among `names`, which are separated by spaces. */
int field_choice(Decoder *decoder, Value *map, const char *key, const char *names, int fallback);
Time field_duration(Decoder *decoder, Value *map, const char *key, Time fallback);
Time field_timestamp(Decoder *decoder, Value *map, const char *key); /* since 1970, or NO_TIME */
int64_t field_amount(Decoder *decoder, Value *map, const char *key, Sym resource, int64_t fallback);
Amounts field_amounts(Decoder *decoder, Value *map, const char *key);

Labels field_labels(Decoder *decoder, Value *map, const char *key);
const Selector *field_selector(Decoder *decoder, Value *map, const char *key);
Taints field_taints(Decoder *decoder, Value *map, const char *key);
Tolerations field_tolerations(Decoder *decoder, Value *map, const char *key);
NodeTerms field_node_terms(Decoder *decoder, Value *map, const char *key); /* a NodeSelector */
NodeAffinity field_node_affinity(Decoder *decoder, Value *map, const char *key);
SpreadConstraints field_spread(Decoder *decoder, Value *map, const char *key);

/* Call last: warns, with "did you mean", of each field of `map` that was not read and is not among
 * the harmless ones. `known` lists all its real fields, separated by spaces. */
void fields_known(Decoder *decoder, Value *map, const char *known);

/* The word of `known` that `word` may be a slip for, in the pool; NULL if none is near. */
Sym nearest_word(Pool *pool, const char *word, const char *known);
#endif
