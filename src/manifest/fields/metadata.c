#include "manifest/fields/metadata.h"

#include "manifest/fields/decoder_state.h"
#include "manifest/fields/fields.h"
#include "manifest/fields/generated_names.h"

#include <string.h>

static const char metadata_fields[] =
    "name namespace labels annotations uid resourceVersion generation creationTimestamp "
    "managedFields generateName ownerReferences finalizers deletionTimestamp "
    "deletionGracePeriodSeconds selfLink clusterName";

static Sym generate_name(Decoder *decoder, Value *metadata, NameForm form, const Object *object)
{
    const char *prefix = field_text(decoder, metadata, "generateName");
    if (!prefix)
        return NULL;
    Sym name = names_generate(decoder, prefix, object);
    const char *fault = name_fault(form, name);
    if (fault)
        field_invalid(decoder, metadata, "generateName", fault);
    /* The source of the object around it must give the same name when it is decoded again. */
    if (decoder->state->frame->outer)
        value_set(metadata, "name", value_new_string(pool_arena(decoder->pool), name));
    return name;
}

static void read_name(Decoder *decoder, Value *metadata, const KindInfo *info, Object *object)
{
    NameForm form = info ? info->name_form : NAME_PATH_SEGMENT;
    size_t errors = fields_error_count(decoder);
    object->name = field_sym(decoder, metadata, "name");
    if (object->name) {
        /* A stored object may date from milder rules. */
        const char *fault = name_fault(object->uid ? NAME_PATH_SEGMENT : form, object->name);
        if (fault)
            field_invalid(decoder, metadata, "name", fault);
        return;
    }
    object->name = generate_name(decoder, metadata, form, object);
    if (!object->name && info)
        object->name = pool_sym(decoder->pool, info->default_name);
    if (object->name)
        return;
    if (fields_error_count(decoder) == errors)
        field_error(decoder, metadata, "name", "Required value: name or generateName is required");
    object->name = pool_sym(decoder->pool, "(unnamed)");
}

static Sym read_namespace(Decoder *decoder, Value *metadata, const KindInfo *info)
{
    Sym ns = field_sym(decoder, metadata, "namespace");
    if (!info)
        return ns;
    if (!(info->traits & TRAIT_NAMESPACED))
        return NULL;
    return ns ? ns : SYM_DEFAULT;
}

static const Owner *read_owner(Decoder *decoder, Value *metadata)
{
    const Owner *controller = NULL;
    Value *references = field_list(decoder, metadata, "ownerReferences");
    VALUE_FOR_EACH (reference, references) {
        if (!field_map(decoder, reference, NULL))
            continue;
        Owner owner = {.api_version = field_sym(decoder, reference, "apiVersion")};
        owner.kind_name = field_required_sym(decoder, reference, "kind");
        owner.name = field_required_sym(decoder, reference, "name");
        bool controls = field_bool(decoder, reference, "controller", false);
        if (controls && controller)
            field_invalid(decoder, reference, "controller",
                          "Only one reference can have Controller set to true");
        if (controls)
            controller = POOL_SHARE(decoder->pool, &owner);
        fields_known(decoder, reference, "apiVersion kind name uid controller blockOwnerDeletion");
    }
    return controller;
}

/* A dump repeats the same few keys, so each is matched against the table only once. */
const char *key_warning(Decoder *decoder, WarningSite site, Sym key, const char *value)
{
    DecoderState *state = decoder->state;
    if (!key || g_hash_table_contains(state->plain_keys, key))
        return NULL;
    if (!warnings_name_key(key))
        g_hash_table_add(state->plain_keys, (void *)key);
    return warning_for_key(state->frame->object, site, key, value);
}

static void check_label(Decoder *decoder, const Value *metadata, Sym key, Sym value)
{
    if (key == SYM_QUEUE_NAME || key == SYM_QUEUE_PRIORITY)
        return;
    const char *warning = key_warning(decoder, IN_LABELS, key, value);
    Sym guess = key[0] == 'k' && g_str_has_prefix(key, "kueue")
                    ? nearest_word(decoder->pool, key,
                                   "kueue.x-k8s.io/queue-name kueue.x-k8s.io/priority-class")
                    : NULL;
    if (warning)
        field_warn(decoder, key, value_get(metadata, "labels"), key, "%s", warning);
    else if (guess)
        field_warn(decoder, key, value_get(metadata, "labels"), key,
                   "unknown label, ignored; did you mean \"%s\"?", guess);
}

static Labels read_labels(Decoder *decoder, Value *metadata)
{
    Labels labels = field_labels(decoder, metadata, "labels");
    FOR_EACH (label, labels)
        check_label(decoder, metadata, label->key, label->value);
    return labels;
}

static Sym read_membership(Decoder *decoder, Value *metadata, Labels labels)
{
    Sym member = NULL;
    FOR_EACH (label, labels)
        if (strcmp(label->key, CLUSTER_LABEL) == 0)
            member = label->value;
        else if (strncmp(label->key, "berth.sim/", strlen("berth.sim/")) == 0)
            field_warn(decoder, label->key, value_get(metadata, "labels"), label->key,
                       "unknown label, ignored; berth's only label is " CLUSTER_LABEL
                       ", and the rest are annotations");
    if (!member || member == SYM_EMPTY)
        return decoder->cluster;
    if (decoder->cluster && decoder->cluster != member)
        field_warn(decoder, NULL, value_get(metadata, "labels"), CLUSTER_LABEL,
                   "the label overrides --cluster %s", decoder->cluster);
    return member;
}

void metadata_read(Decoder *decoder, Value *document, const KindInfo *info, Object *object)
{
    Value *metadata = field_section(decoder, document, "metadata");
    object->uid = field_sym(decoder, metadata, "uid");
    object->ns = read_namespace(decoder, metadata, info);
    read_name(decoder, metadata, info, object);
    if (object->ns && object->ns != SYM_DEFAULT && name_fault(NAME_DNS_LABEL, object->ns))
        field_invalid(decoder, metadata, "namespace", name_fault(NAME_DNS_LABEL, object->ns));
    object->labels = read_labels(decoder, metadata);
    object->cluster = read_membership(decoder, metadata, object->labels);
    object->annotations = annotations_read(decoder, metadata, object->kind);
    names_register(decoder, object);
    object->owner = read_owner(decoder, metadata);
    field_syms(decoder, metadata, "finalizers");
    object->created = field_timestamp(decoder, metadata, "creationTimestamp");
    object->deleting = field_timestamp(decoder, metadata, "deletionTimestamp") != NO_TIME;
    fields_known(decoder, metadata, metadata_fields);
}

Labels metadata_read_template(Decoder *decoder, Value *template, const Annotations **annotations)
{
    Value *metadata = field_map(decoder, template, "metadata");
    Labels labels = read_labels(decoder, metadata);
    const Annotations *read = annotations_read(decoder, metadata, KIND_COUNT);
    if (annotations)
        *annotations = read;
    else if (read->ready_after != NO_TIME)
        field_warn(decoder, NULL, value_get(metadata, "annotations"), "berth.sim/ready-after",
                   "has no effect on this kind");
    fields_known(decoder, metadata, metadata_fields);
    return labels;
}

void metadata_check_template_labels(Decoder *decoder, const Value *document)
{
    const Value *own = value_at(document, "metadata.labels");
    const Value *given = value_at(document, "spec.template.metadata.labels");
    VALUE_FOR_EACH (label, value_is(own, VALUE_MAP) ? own : NULL)
        if (!g_str_has_prefix(label->key, "berth.sim/") && !value_get(given, label->key)) {
            field_warn(decoder, NULL, label, NULL,
                       "has no effect here; move it to spec.template.metadata.labels");
            return;
        }
}

void metadata_read_embedded(Decoder *decoder, Value *template, Object *object)
{
    Value *metadata = field_map(decoder, template, "metadata");
    object->labels = read_labels(decoder, metadata);
    object->annotations = annotations_read(decoder, metadata, object->kind);
    fields_known(decoder, metadata, metadata_fields);
}
