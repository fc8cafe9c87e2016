/* fields.h - typed reading of a document's fields, for the decoders of kinds.
 *
 * A wrong field is reported with its place and path, makes the object invalid, and gives the
 * fallback, so a decoder reads straight on and every error is found. A map may be NULL, and a field
 * that is null counts as absent. With a NULL key, `map` itself is the field: a list's item. */
#ifndef BERTH_MANIFEST_FIELDS_FIELDS_H
#define BERTH_MANIFEST_FIELDS_FIELDS_H
#include "document/words.h"
#include "manifest/fields/context.h"
#include "manifest/fields/names.h"
#include "manifest/fields/quantity.h"
#include "model/kubernetes.h"

#define LONGEST_TIME (DAY * 365 * 1000)
#define OBJECT_FIELDS "apiVersion kind metadata spec status" /* for fields_known */

/* "FILE:LINE:COLUMN: Kind namespace/name: path.of.map.key: text"; the field may be absent. */
void field_error(Decoder *decoder, const Value *map, const char *key, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* Likewise; `format` is also the cause, unless `cause` is given. An object of a dump that has ended
 * decides nothing, and gets no warning. */
void field_warn(Decoder *decoder, const char *cause, const Value *map, const char *key,
                const char *format, ...) G_GNUC_PRINTF(5, 6);

/* The API server's `Invalid value: "text": why`. */
void field_invalid(Decoder *decoder, const Value *map, const char *key, const char *why);

/* Runs `read` with its errors gathered rather than reported: NULL, or their text in the pool. */
const char *fields_try(Decoder *decoder, void (*read)(Decoder *, void *), void *context);
size_t fields_error_count(const Decoder *decoder); /* so far; compare before and after */

Value *field_any(Value *map, const char *key);
/* The field or, after the error "Required value", NULL. */
Value *field_require(Decoder *decoder, Value *map, const char *key);
Value *field_map(Decoder *decoder, Value *map, const char *key);
bool field_item(Decoder *decoder, Value *item); /* a list's item must be a map */
/* As field_map, but never NULL: an empty stand-in, good while the object is being decoded, lets
 * errors inside an absent map name their whole path. */
Value *field_section(Decoder *decoder, Value *map, const char *key);
Value *field_list(Decoder *decoder, Value *map, const char *key);
/* The list or map, or NULL if it has too many entries to compare each with those of another. */
Value *field_bounded(Decoder *decoder, Value *container);
const char *field_text(Decoder *decoder, Value *map, const char *key); /* the document's own */
Sym field_sym(Decoder *decoder, Value *map, const char *key);          /* NULL if absent or empty */
Sym field_required_sym(Decoder *decoder, Value *map, const char *key);
Sym field_name(Decoder *decoder, Value *map, const char *key, NameForm form); /* optional */
Sym field_required_name(Decoder *decoder, Value *map, const char *key, NameForm form);
Syms field_syms(Decoder *decoder, Value *map, const char *key);
bool field_bool(Decoder *decoder, Value *map, const char *key, bool fallback);
int64_t field_integer(Decoder *decoder, Value *map, const char *key, int64_t least, int64_t most,
                      int64_t fallback);
/* The position of the value among `names`, which are separated by spaces. */
int field_choice(Decoder *decoder, Value *map, const char *key, const char *names, int fallback);
/* A whole number of seconds, at least `least`; below 0 it gives 0, and at most 1,000 years. */
Time field_seconds(Decoder *decoder, Value *map, const char *key, int64_t least, Time fallback);
Time field_duration(Decoder *decoder, Value *map, const char *key, Time fallback);
Time field_timestamp(Decoder *decoder, Value *map, const char *key); /* since 1970, or NO_TIME */
Quantity field_quantity(Decoder *decoder, Value *map, const char *key, Quantity fallback);
int64_t field_amount(Decoder *decoder, Value *map, const char *key, Sym resource, int64_t fallback);
Amounts field_amounts(Decoder *decoder, Value *map, const char *key);
IntOrPercent field_int_or_percent(Decoder *decoder, Value *map, const char *key,
                                  IntOrPercent fallback);
/* Likewise, but not over 100%. */
IntOrPercent field_portion(Decoder *decoder, Value *map, const char *key, IntOrPercent fallback);

/* Reads each item of the list into `size` bytes, which are zero at first, and returns the pool's
 * one copy of them all. READ_LIST is the initialiser of a LIST. */
typedef void ItemReader(Decoder *decoder, Value *item, void *out);
const void *field_items(Decoder *decoder, Value *list, size_t size, ItemReader *read);
#define READ_LIST(decoder, list, Type, read)                                                       \
    {                                                                                              \
        field_items(decoder, list, sizeof(Type), read), (list) ? (list)->length : 0                \
    }

/* The first item of the list that equals an earlier one, or NULL. `items` has one entry of `size`
 * bytes for each, of which the first `compared` count. */
Value *fields_repeat(Value *list, const void *items, size_t size, size_t compared);

/* The item of status.conditions that has this type and the status "True", or NULL. */
const Value *status_condition(const Value *status, const char *type);

#define REQUIRED_TERMS "requiredDuringSchedulingIgnoredDuringExecution"
#define PREFERRED_TERMS "preferredDuringSchedulingIgnoredDuringExecution"

Labels field_labels(Decoder *decoder, Value *map, const char *key);
const Selector *field_selector(Decoder *decoder, Value *map, const char *key);
Taints field_taints(Decoder *decoder, Value *map, const char *key);
/* `taints` begin with those that field_taints() has read from the same list. */
TaintTimes field_taint_dates(Decoder *decoder, Value *map, const char *key, Taints taints);
Tolerations field_tolerations(Decoder *decoder, Value *map, const char *key);
NodeTerms field_node_terms(Decoder *decoder, Value *map, const char *key); /* a NodeSelector */
NodeAffinity field_node_affinity(Decoder *decoder, Value *map, const char *key);
SpreadConstraints field_spread(Decoder *decoder, Value *map, const char *key);

/* A selector of pods, and a label key that one uses: these keep Decoder.selects_job_names. */
const Selector *field_pod_selector(Decoder *decoder, Value *map, const char *key);
void fields_select_pods_by(Decoder *decoder, const Value *map, const char *key, Sym label);
const Selector *selector_of_labels(Decoder *decoder, Labels labels);

/* Call last: warns, with "did you mean", of each field of `map` that was not read and is not among
 * the harmless ones. `known` lists all its real fields, separated by spaces. */
void fields_known(Decoder *decoder, Value *map, const char *known);
#endif
