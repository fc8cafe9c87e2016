#include "manifest/taught_kinds.h"

#include "manifest/fields/definitions.h"
#include "manifest/fields/fields.h"
#include "manifest/operators/declared.h"

const void *decode_taught(Decoder *decoder, Value *document, Object *object)
{
    Sym key = definition_key_for(decoder->pool, document);
    WorkloadKind kind = *(const WorkloadKind *)definitions_use(decoder, key, NULL)->spec;
    /* The field is a convention, and one of another type may mean anything. */
    if (value_is(value_at(document, "spec.suspend"), VALUE_BOOL))
        kind.suspend = "spec.suspend";
    return decode_declared(decoder, document, object, &kind);
}

static void check_taught_kind(Decoder *decoder, const Value *spec, const WorkloadKind *kind)
{
    g_autofree char *api_version = g_strconcat(kind->group, "/", NULL);
    if (g_str_equal(kind->group, BERTH_GROUP))
        field_invalid(decoder, spec, "group", "is berth's own");
    else if (!kind_can_be_taught(api_version, kind->kind))
        field_invalid(decoder, spec, "kind", "is built into berth, and cannot be taught");
}

void definition_check(Decoder *decoder, const Value *document, Object *definition)
{
    const Annotations *annotations = definition->annotations;
    const char *timing = annotations->arrive_at > 0        ? "berth.sim/arrive-at"
                         : annotations->delete_at != NEVER ? "berth.sim/delete-at"
                         : annotations->copies >= 0        ? "berth.sim/copies"
                                                           : NULL;
    if (timing)
        field_error(decoder, value_at(document, "metadata.annotations"), timing,
                    "Forbidden: a %s holds from when it is applied until it is deleted; use a "
                    "Scenario's steps",
                    definition->kind_name);
    if (definition->kind != KIND_WORKLOAD_KIND)
        return;
    check_taught_kind(decoder, value_get(document, "spec"), definition->spec);
    definition->cluster = NULL; /* a kind is the same in the whole fleet */
}
