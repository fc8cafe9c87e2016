/* web_page.h - the page of web/, as one document. */
#ifndef BERTH_REPORT_WEB_PAGE_H
#define BERTH_REPORT_WEB_PAGE_H
#include "report/usage.h"

/* A Content-Security-Policy that allows the page's own script and style and nothing else, but for
 * a live page's requests to its server. The caller frees it. */
char *web_page_policy(bool live);

/* `data` is the JSON that the page starts from: the `Start` of web/types.d.ts. */
void web_page_write(GString *out, bool live, const char *data);

/* Into an open object: `name`, `result` and `usage`, which a report and a server both show. */
void json_overview_fields(JsonWriter *json, Usage *usage, Engine *engine);
#endif
