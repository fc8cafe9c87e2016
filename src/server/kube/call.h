/* call.h - one request for a resource, with its path understood; and its handlers. */
#ifndef BERTH_SERVER_KUBE_CALL_H
#define BERTH_SERVER_KUBE_CALL_H
#include "server/kube/filter.h"
#include "server/kube/render.h"
#include "server/request.h"

typedef enum { PART_WHOLE, PART_STATUS, PART_SCALE, PART_EVICTION } Part;

/* What the Accept header asks for. */
typedef enum { FORM_OBJECT, FORM_TABLE, FORM_METADATA } Form;

typedef struct {
    Request *request;
    Arena *arena; /* the request's */
    Scope scope;
    const char *ns;   /* NULL: all, or the kind has none */
    const char *name; /* NULL: the collection */
    const char *key;  /* of both */
    Part part;
    Form form;
    bool dry_run;
} Call;

/* A handler either ends the request, or gives an error that call_reply_error() can send. */
typedef bool Handler(Call *call, GError **error);
Handler handle_get, handle_list, handle_watch;
Handler handle_create, handle_update, handle_patch;
Handler handle_delete, handle_delete_all, handle_eviction;

/* Besides a BERTH_ERROR, an error may be an HttpStatus whose domain is a Status's reason. */
bool refuse_as(GError **error, HttpStatus status, const char *reason, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
bool refuse_conflict(const Call *call, GError **error, const char *why);

void call_set_name(Call *call, const char *name);
bool call_read_form(Call *call, GError **error);
bool call_read_filter(const Call *call, Filter *filter, GError **error);
bool call_find(const Call *call, ApiObjectRef *ref, GError **error);

/* The Content-Type, in lower case and without parameters; "" if there is none. */
const char *call_body_type(const Call *call);
Value *call_read_body(const Call *call, GError **error); /* a JSON or YAML map */

void call_warn(const Call *call, const char *text); /* plain ASCII, without quotes */

/* In the form that was asked for. */
Doc call_present(const Call *call, Doc object, bool with_columns);
Doc metadata_only(Doc object);

void call_reply_object(const Call *call, HttpStatus status, Doc object); /* or its part */
void call_reply_success(const Call *call, HttpStatus status, const char *uid);
void call_reply_error(const Call *call, const GError *error);
void reply_doc(Request *request, HttpStatus status, Doc doc);
#endif
