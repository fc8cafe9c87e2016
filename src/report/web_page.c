#include "report/web_page.h"

#include "report/result_json.h"

/* The build makes them from web/. */
extern const char web_markup[], web_style[], web_script[];

enum { SHA256_BYTES = 32 };

static char *digest_of(const char *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[SHA256_BYTES];
    gsize length = sizeof digest;
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, digest, &length);
    return g_base64_encode(digest, length);
}

char *web_page_policy(bool live)
{
    g_autofree char *script = digest_of(web_script);
    g_autofree char *style = digest_of(web_style);
    return g_strdup_printf("default-src 'none'; script-src 'sha256-%s'; style-src 'sha256-%s'; "
                           "img-src data:; connect-src %s; base-uri 'none'; form-action 'none'; "
                           "require-trusted-types-for 'script'",
                           script, style, live ? "'self'" : "'none'");
}

/* Copies the markup up to the mark, and returns what follows that. */
static const char *copy_until(GString *out, const char *markup, const char *mark)
{
    const char *found = strstr(markup, mark);
    g_assert(found);
    g_string_append_len(out, markup, found - markup);
    return found + strlen(mark);
}

/* In JSON a "<" can only be inside a string; with none left, no text can end the element. */
static void append_data(GString *out, const char *data)
{
    g_string_append(out, "<script id=\"start\" type=\"application/json\">");
    for (const char *bracket; (bracket = strchr(data, '<')); data = bracket + 1)
        g_string_append(g_string_append_len(out, data, bracket - data), "\\u003c");
    g_string_append(g_string_append(out, data), "</script>\n");
}

void web_page_write(GString *out, bool live, const char *data)
{
    g_autofree char *policy = web_page_policy(live);
    const char *rest = copy_until(out, web_markup, "<!-- policy and style -->");
    g_string_append_printf(out, "<meta http-equiv=\"Content-Security-Policy\" content=\"%s\">\n",
                           policy);
    g_string_append_printf(out, "<style>%s</style>", web_style);
    rest = copy_until(out, rest, "<!-- data and script -->");
    append_data(out, data);
    g_string_append_printf(out, "<script type=\"module\">%s</script>%s", web_script, rest);
}

void json_overview_fields(JsonWriter *json, Usage *usage, Engine *engine)
{
    json_string(json, "name", engine_scenario_object(engine)->name);
    json_result(json, "result", engine, &(ResultOptions){.summary_only = true});
    json_usage(json, "usage", usage, engine);
}
