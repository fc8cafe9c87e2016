/* remote.c - requests to a berth server, and its refusals as errors. */
#include "cli/remote.h"

#include "cli/token.h"
#include "document/reader.h"
#include "server/http/status.h"
#include "util/json_writer.h"

#define REPLY_TIMEOUT (2 * MINUTE)
#define USUAL_SERVER "http://127.0.0.1:8642"

static const char *setting(const char *flag, const char *variable, const char *otherwise)
{
    const char *value = flag ? flag : g_getenv(variable);
    return value && *value ? value : otherwise;
}

static bool check_server(const RemoteFlags *remote, const char *server, GError **error)
{
    if (http_url_is_valid(server))
        return true;
    return refuse(error, ERROR_MALFORMED, "%s: \"%s\" is not a URL such as " USUAL_SERVER,
                  remote->server ? "--server" : "$BERTH_SERVER", server);
}

static void explain_refusal(int status, const char *body, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *message = value_text(value_get(read_json(arena, body), "message"));
    bool our_fault = message && status < STATUS_INTERNAL_ERROR && status != STATUS_UNAUTHORIZED &&
                     status != STATUS_FORBIDDEN;
    if (our_fault)
        refuse(error, ERROR_INVALID, "%s", message);
    else
        refuse(error, ERROR_ENVIRONMENT, "the server answered %d%s%s", status, message ? ": " : "",
               message ? message : "");
}

char *remote_request(const RemoteFlags *remote, const char *path, HttpRequest request,
                     GError **error)
{
    g_autofree char *token = NULL;
    if (!token_read(setting(remote->token_file, "BERTH_TOKEN_FILE", NULL), &token, error))
        return NULL;
    const char *server = setting(remote->server, "BERTH_SERVER", USUAL_SERVER);
    if (!check_server(remote, server, error))
        return NULL;
    int length = (int)strlen(server) - g_str_has_suffix(server, "/");
    g_autofree char *url = g_strdup_printf("%.*s%s", length, server, path);
    request.url = url;
    request.bearer_token = token;
    request.ca_file = setting(remote->ca_file, "BERTH_CA_FILE", NULL);
    request.timeout = REPLY_TIMEOUT;
    int status;
    g_autofree char *body = http_request(&request, &status, error);
    if (!body || status / 100 == STATUS_OK / 100)
        return g_steal_pointer(&body);
    explain_refusal(status, body, error);
    return NULL;
}

Value *remote_json(const RemoteFlags *remote, const char *method, const char *path,
                   const Value *body, Arena *arena, GError **error)
{
    g_autofree char *sent = body ? value_to_json(body) : NULL;
    g_autofree char *text =
        remote_request(remote, path, (HttpRequest){.method = method, .body = sent}, error);
    Value *reply = text ? read_json(arena, text) : NULL;
    if (text && !value_is(reply, VALUE_MAP)) {
        refuse(error, ERROR_ENVIRONMENT, "the reply is not that of a berth server");
        return NULL;
    }
    return reply;
}

void query_add(GString *path, const char *key, const char *value)
{
    if (!value)
        return;
    g_string_append_printf(path, "%c%s=", strchr(path->str, '?') ? '&' : '?', key);
    g_string_append_uri_escaped(path, value, NULL, FALSE);
}
