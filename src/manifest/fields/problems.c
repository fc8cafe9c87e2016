/* problems.c - errors and warnings about fields, each with its place, object and path. */
#include "document/doc.h"
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/fields.h"
#include "model/kubernetes.h"

#include <string.h>

/* Finding a path walks lists, so one object gets only so many messages. */
enum { MOST_MESSAGES = 64, LONGEST_SHOWN = 100 };

static void append_shortened(GString *out, const char *text)
{
    size_t length = strnlen(text, LONGEST_SHOWN);
    while (length > 0 && (text[length] & 0xc0) == 0x80)
        length--;
    g_string_append_len(out, text, (gssize)length);
    if (text[length] != '\0')
        g_string_append(out, "...");
}

static void append_key(GString *path, const char *key)
{
    bool plain = !strpbrk(key, "./");
    g_string_append(path, !plain ? "[" : path->len > 0 ? "." : "");
    append_shortened(path, key);
    if (!plain)
        g_string_append_c(path, ']');
}

static void append_path(GString *path, const Value *value, const Value *root)
{
    if (!value || value == root || !value->parent)
        return;
    append_path(path, value->parent, root);
    if (value->parent->type != VALUE_LIST) {
        append_key(path, value->key);
        return;
    }
    size_t index = 0;
    for (const Value *item = value->parent->first; item && item != value; item = item->next)
        index++;
    g_string_append_printf(path, "[%zu]", index);
}

static void append_object(GString *out, const Object *object)
{
    if (!object->kind_name)
        return;
    append_shortened(out, object->kind_name);
    if (object->name) {
        g_string_append_c(out, ' ');
        if (object->ns) {
            append_shortened(out, object->ns);
            g_string_append_c(out, '/');
        }
        append_shortened(out, object->name);
    }
    g_string_append(out, ": ");
}

static Place place_of(const Decoder *decoder, const Value *map, const char *key)
{
    if (decoder->origin.file)
        return decoder->origin;
    const Frame *frame = decoder->state->frame;
    const Value *value = key && value_get(map, key) ? value_get(map, key) : map;
    if (!value && frame)
        value = frame->document;
    while (value && value->line == 0)
        value = value->parent;
    return value ? (Place){decoder->file, value->line, value->column} : (Place){0};
}

static G_GNUC_PRINTF(4, 0) char *describe(const Frame *frame, const Value *map, const char *key,
                                          const char *format, va_list arguments)
{
    g_autoptr(GString) path = g_string_new(NULL);
    append_path(path, map, frame ? frame->document : NULL);
    if (key)
        append_key(path, key);
    GString *out = g_string_new(NULL);
    if (frame)
        append_object(out, frame->object);
    if (path->len > 0)
        g_string_append_printf(out, "%s: ", path->str);
    g_string_append_vprintf(out, format, arguments);
    return g_string_free(out, FALSE);
}

static void gather(GString *gathered, Place place, const char *text)
{
    if (gathered->len > 0)
        g_string_append_c(gathered, '\n');
    if (place.file)
        g_string_append_printf(gathered, "%s:%u:%u: ", place.file, place.line, place.column);
    g_string_append(gathered, text);
}

void field_error(Decoder *decoder, const Value *map, const char *key, const char *format, ...)
{
    DecoderState *state = decoder_state(decoder);
    state->errors++;
    if (state->frame && ++state->frame->errors > MOST_MESSAGES)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = describe(state->frame, map, key, format, arguments);
    va_end(arguments);
    if (state->gathered)
        gather(state->gathered, place_of(decoder, map, key), text);
    else
        problems_invalid(decoder->problems, place_of(decoder, map, key), "%s", text);
}

void field_invalid(Decoder *decoder, const Value *map, const char *key, const char *why)
{
    const Value *value = key ? value_get(map, key) : map;
    if (!value_text(value)) {
        field_error(decoder, map, key, "Invalid value: %s", why);
        return;
    }
    g_autoptr(GString) shown = g_string_new(NULL);
    append_shortened(shown, value->text);
    const char *quote = value->type == VALUE_STRING ? "\"" : "";
    field_error(decoder, map, key, "Invalid value: %s%s%s: %s", quote, shown->str, quote, why);
}

static bool is_first_warning(Frame *frame, const char *cause)
{
    if (!frame->causes)
        frame->causes = g_ptr_array_new_with_free_func(g_free);
    if (frame->causes->len >= MOST_MESSAGES ||
        g_ptr_array_find_with_equal_func(frame->causes, cause, g_str_equal, NULL))
        return false;
    g_ptr_array_add(frame->causes, g_strdup(cause));
    return true;
}

/* An object of a dump that holds no resources and will make no pod changes no result. This reads
 * the document, since labels are checked before the owner and the status are decoded. */
static bool has_ended(const Value *document, const Object *object)
{
    if (!object->uid)
        return false;
    const Value *status = value_get(document, "status");
    if (object->kind == KIND_POD)
        return text_is(status, "phase", "Succeeded") || text_is(status, "phase", "Failed");
    if (object->kind == KIND_JOB)
        return status_condition(status, "Complete") || status_condition(status, "Failed");
    const Value *owner =
        item_with(value_at(document, "metadata.ownerReferences"), "controller", "true");
    return object->kind == KIND_REPLICA_SET &&
           (text_is(owner, "kind", "Deployment") || text_is(owner, "kind", "Rollout")) &&
           text_is(document, "spec.replicas", "0");
}

typedef struct {
    char *cause, *text;
    Place place;
} HeldWarning;

/* Only its kind's decoder can tell whether an operator's workload has ended. */
static Frame *frame_that_may_have_ended(Frame *frame)
{
    while (frame && frame->outer && frame->outer->object->kind == KIND_WORKLOAD)
        frame = frame->outer;
    return frame && frame->object->kind == KIND_WORKLOAD && frame->object->uid ? frame : NULL;
}

static void hold(Frame *frame, HeldWarning warning)
{
    if (!frame->held)
        frame->held = g_array_new(FALSE, FALSE, sizeof warning);
    g_array_append_val(frame->held, warning);
}

void frame_release_warnings(Decoder *decoder, Frame *frame)
{
    const WorkloadSpec *spec = frame->object->spec;
    for (guint i = 0; i < frame->held->len; i++) {
        HeldWarning warning = g_array_index(frame->held, HeldWarning, i);
        if (!spec || !(spec->complete || spec->has_failed))
            problems_warn(decoder->problems, warning.cause, warning.place, "%s", warning.text);
        g_free(warning.cause);
        g_free(warning.text);
    }
    g_clear_pointer(&frame->held, g_array_unref);
}

void field_warn(Decoder *decoder, const char *cause, const Value *map, const char *key,
                const char *format, ...)
{
    Frame *frame = decoder_state(decoder)->frame;
    cause = cause ? cause : format;
    if (frame && (!is_first_warning(frame, cause) || has_ended(frame->document, frame->object)))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = describe(frame, map, key, format, arguments);
    va_end(arguments);
    Place place = place_of(decoder, map, key);
    Frame *holder = frame_that_may_have_ended(frame);
    if (holder)
        hold(holder, (HeldWarning){g_strdup(cause), g_steal_pointer(&text), place});
    else
        problems_warn(decoder->problems, cause, place, "%s", text);
}

const char *fields_try(Decoder *decoder, void (*read)(Decoder *, void *), void *context)
{
    DecoderState *state = decoder_state(decoder);
    g_autoptr(GString) gathered = g_string_new(NULL);
    GString *outer = state->gathered;
    size_t errors = state->errors, frame_errors = state->frame ? state->frame->errors : 0;
    state->gathered = gathered;
    read(decoder, context);
    bool failed = state->errors > errors;
    state->gathered = outer;
    state->errors = errors;
    if (state->frame)
        state->frame->errors = frame_errors;
    return failed ? pool_sym(decoder->pool, gathered->str) : NULL;
}

size_t fields_error_count(const Decoder *decoder)
{
    return decoder->state ? decoder->state->errors : 0;
}

static void warn_unknown(Decoder *decoder, const Value *field, const char *known)
{
    g_autofree char *cause = g_strconcat("unknown field ", field->key, NULL);
    Sym guess = nearest_word(decoder->pool, field->key, known);
    if (guess)
        field_warn(decoder, cause, field, NULL, "unknown field, ignored; did you mean \"%s\"?",
                   guess);
    else
        field_warn(decoder, cause, field, NULL, "unknown field, ignored");
}

void fields_known(Decoder *decoder, Value *map, const char *known)
{
    if (!value_is(map, VALUE_MAP))
        return;
    size_t unknown = 0;
    VALUE_FOR_EACH (field, map)
        if (!field->read && word_position(field->key, known) < 0 && unknown++ < MOST_MESSAGES)
            warn_unknown(decoder, field, known);
}
