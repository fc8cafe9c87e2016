#include "server/kube/call.h"

#include "document/words.h"
#include "server/kube/table.h"
#include "util/json_writer.h"

#include <string.h>

bool refuse_as(GError **error, HttpStatus status, const char *reason, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(g_quark_from_static_string(reason), (int)status,
                                                format, arguments));
    va_end(arguments);
    return false;
}

bool refuse_conflict(const Call *call, GError **error, const char *why)
{
    return refuse_as(error, STATUS_CONFLICT, "Conflict",
                     "Operation cannot be fulfilled on %s \"%s\": %s",
                     resource_title(call->arena, call->scope.resource), call->name, why);
}

void call_set_name(Call *call, const char *name)
{
    call->name = name;
    call->key = arena_printf(call->arena, "%s/%s", call->ns ? call->ns : "", name);
}

static bool read_offer(const char *offer, Form *form)
{
    g_auto(GStrv) parts = g_strsplit(offer, ";", -1);
    if (!parts[0] || word_position(g_strstrip(parts[0]), JSON_TYPE " application/* */*") < 0)
        return false;
    *form = FORM_OBJECT;
    for (char **part = parts + 1; *part; part++) {
        g_strstrip(*part);
        if (g_str_equal(*part, "as=Table"))
            *form = FORM_TABLE;
        else if (g_str_has_prefix(*part, "as=PartialObjectMetadata"))
            *form = FORM_METADATA;
        else if (g_str_has_prefix(*part, "as=") || g_str_equal(*part, "v=v1beta1"))
            return false;
    }
    return true;
}

bool call_read_form(Call *call, GError **error)
{
    const char *accept = request_header(call->request, "Accept");
    g_auto(GStrv) offers = g_strsplit(accept && *accept ? accept : JSON_TYPE, ",", -1);
    for (char **offer = offers; *offer; offer++)
        if (read_offer(*offer, &call->form) &&
            (call->form == FORM_OBJECT || call->part <= PART_STATUS))
            return true;
    return refuse_as(error, STATUS_NOT_ACCEPTABLE, "NotAcceptable",
                     "only " JSON_TYPE " is served, and the Accept header does not allow it");
}

bool call_read_filter(const Call *call, Filter *filter, GError **error)
{
    *filter = (Filter){.ns = call->ns, .name = call->name};
    return filter_parse(filter, call->scope.resource, request_query(call->request, "labelSelector"),
                        request_query(call->request, "fieldSelector"), call->arena, error);
}

bool call_find(const Call *call, ApiObjectRef *ref, GError **error)
{
    return object_ref_find(&call->scope, call->key, ref) ||
           refuse_as(error, STATUS_NOT_FOUND, "NotFound", "%s \"%s\" not found",
                     resource_title(call->arena, call->scope.resource), call->name);
}

const char *call_body_type(const Call *call)
{
    const char *header = request_header(call->request, "Content-Type");
    g_autofree char *type = header ? g_ascii_strdown(header, (gssize)strcspn(header, "; ")) : NULL;
    return arena_printf(call->arena, "%s", type ? type : "");
}

Value *call_read_body(const Call *call, GError **error)
{
    const char *type = call_body_type(call);
    if (strstr(type, "protobuf") || strstr(type, "cbor")) {
        refuse_as(error, STATUS_UNSUPPORTED_TYPE, "UnsupportedMediaType",
                  "berth reads JSON and YAML, and not %s: set the client's content type to "
                  "%s, or pipe `kubectl create --dry-run=client -o yaml` to `kubectl apply -f -`",
                  type, JSON_TYPE);
        return NULL;
    }
    Value *body = request_value(call->request, error);
    if (!body || body->type == VALUE_MAP)
        return body;
    refuse(error, ERROR_MALFORMED, "the body must be an object");
    return NULL;
}

void call_warn(const Call *call, const char *text)
{
    reply_header(call->request, "Warning", arena_printf(call->arena, "299 - \"%s\"", text));
}

Doc metadata_only(Doc object)
{
    Doc partial = doc_typed(object.arena, "meta.k8s.io/v1", "PartialObjectMetadata");
    doc_put(partial, "metadata", value_get(object.map, "metadata"));
    return partial;
}

Doc call_present(const Call *call, Doc object, bool with_columns)
{
    if (call->form != FORM_TABLE)
        return call->form == FORM_METADATA ? metadata_only(object) : object;
    Doc table = doc_typed(object.arena, "meta.k8s.io/v1", "Table");
    doc_put(table, "metadata.resourceVersion", value_at(object.map, "metadata.resourceVersion"));
    if (with_columns)
        table_add_columns(call, table);
    value_append(doc_list(table, "rows"), table_row(call, object).map);
    return table;
}

void reply_doc(Request *request, HttpStatus status, Doc doc)
{
    JsonWriter json = {.out = g_string_new(NULL)};
    json_value(&json, NULL, doc.map);
    reply_text(request, status, JSON_TYPE, g_string_append_c(json.out, '\n'));
}

void call_reply_object(const Call *call, HttpStatus status, Doc object)
{
    reply_doc(call->request, status,
              call->part == PART_SCALE ? render_scale(call->scope.resource, object)
                                       : call_present(call, object, true));
}

static Doc new_status(const Call *call, const char *outcome)
{
    Doc status = doc_typed(call->arena, "v1", "Status");
    doc_in(status, "metadata");
    doc_text(status, "status", outcome);
    if (call->name) {
        doc_text(status, "details.name", call->name);
        doc_text(status, "details.group", call->scope.resource->group);
        doc_text(status, "details.kind", call->scope.resource->plural);
    }
    return status;
}

void call_reply_success(const Call *call, HttpStatus status, const char *uid)
{
    Doc success = new_status(call, "Success");
    doc_text(success, "details.uid", uid);
    doc_integer(success, "code", status);
    reply_doc(call->request, status, success);
}

void call_reply_error(const Call *call, const GError *error)
{
    if (error->domain == BERTH_ERROR) {
        reply_error(call->request, error);
        return;
    }
    g_autofree char *message = g_utf8_make_valid(error->message, -1);
    Doc failure = new_status(call, "Failure");
    doc_text(failure, "message", message);
    doc_text(failure, "reason", g_quark_to_string(error->domain));
    doc_integer(failure, "code", error->code);
    reply_doc(call->request, (HttpStatus)error->code, failure);
}
