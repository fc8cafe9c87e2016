/* html_report.h - follows a run, and writes it as one web page that needs no other file. */
#ifndef BERTH_REPORT_HTML_REPORT_H
#define BERTH_REPORT_HTML_REPORT_H
#include "engine/engine.h"

typedef struct HtmlReport HtmlReport;

HtmlReport *html_report_new(void);
void html_report_free(HtmlReport *report); /* accepts NULL */

/* For the engine's options of the same names. */
void html_report_on_event(HtmlReport *report, const Event *event);
void html_report_on_settled(HtmlReport *report, Engine *engine);

void html_report_write(HtmlReport *report, Engine *engine, GString *out);
#endif
