/* taints.c - taints and tolerations. */
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/fields.h"

static int64_t read_effects(Decoder *decoder, Value *item)
{
    int position =
        field_choice(decoder, item, "effect", "NoSchedule PreferNoSchedule NoExecute", -1);
    return position < 0 ? EFFECTS_ALL : 1 << position;
}

static void read_taint(Decoder *decoder, Value *item, void *out)
{
    Taint *taint = out;
    if (!field_item(decoder, item))
        return;
    taint->key = field_required_name(decoder, item, "key", NAME_QUALIFIED);
    Sym value = field_name(decoder, item, "value", NAME_LABEL_VALUE);
    taint->value = value ? value : SYM_EMPTY;
    field_require(decoder, item, "effect");
    taint->effect = read_effects(decoder, item);
    fields_known(decoder, item, "key value effect timeAdded");
}

TaintTimes field_taint_dates(Decoder *decoder, Value *map, const char *key, Taints taints)
{
    TaintTime *dates = SCRATCH_NEW(decoder, TaintTime, taints.count);
    size_t count = 0, position = 0;
    Value *list = value_get(map, key);
    VALUE_FOR_EACH (item, value_is(list, VALUE_LIST) ? list : NULL) {
        Time added =
            value_is(item, VALUE_MAP) ? field_timestamp(decoder, item, "timeAdded") : NO_TIME;
        const Taint *taint = position < taints.count ? &taints.at[position++] : NULL;
        if (added != NO_TIME && taint && taint->effect == EFFECT_NO_EXECUTE)
            dates[count++] = (TaintTime){*taint, added};
    }
    return (TaintTimes)LIST_SHARE(decoder->pool, dates, count);
}

Taints field_taints(Decoder *decoder, Value *map, const char *key)
{
    Value *list = field_bounded(decoder, field_list(decoder, map, key));
    Taints taints = READ_LIST(decoder, list, Taint, read_taint);
    if (taints.count < 2)
        return taints;
    Taint *valueless = SCRATCH_NEW(decoder, Taint, taints.count);
    for (size_t i = 0; i < taints.count; i++)
        valueless[i] = (Taint){taints.at[i].key, NULL, taints.at[i].effect};
    Value *repeat = fields_repeat(list, valueless, sizeof *valueless, sizeof *valueless);
    if (repeat)
        field_error(decoder, repeat, NULL,
                    "Duplicate value: taints must be unique by key and effect pair");
    return taints;
}

static void read_toleration(Decoder *decoder, Value *item, void *out)
{
    Toleration *toleration = out;
    if (!field_item(decoder, item))
        return;
    size_t errors = fields_error_count(decoder);
    toleration->key = field_name(decoder, item, "key", NAME_QUALIFIED);
    bool exists = field_choice(decoder, item, "operator", "Equal Exists", 0);
    Sym value = field_name(decoder, item, "value", NAME_LABEL_VALUE);
    toleration->value = exists ? NULL : value ? value : SYM_EMPTY;
    toleration->effects = read_effects(decoder, item);
    toleration->seconds = field_seconds(decoder, item, "tolerationSeconds", INT64_MIN, NEVER);
    fields_known(decoder, item, "key operator value effect tolerationSeconds");
    if (fields_error_count(decoder) > errors)
        return;
    if (!toleration->key && !exists)
        field_invalid(decoder, item, "operator",
                      "operator must be Exists when `key` is empty, which means \"match all values "
                      "and all keys\"");
    if (exists && value)
        field_invalid(decoder, item, "value", "value must be empty when `operator` is 'Exists'");
    if (toleration->seconds != NEVER && toleration->effects != EFFECT_NO_EXECUTE)
        field_invalid(decoder, item, "effect",
                      "effect must be 'NoExecute' when `tolerationSeconds` is set");
}

Tolerations field_tolerations(Decoder *decoder, Value *map, const char *key)
{
    Value *list = field_bounded(decoder, field_list(decoder, map, key));
    return (Tolerations)READ_LIST(decoder, list, Toleration, read_toleration);
}
