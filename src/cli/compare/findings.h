/* findings.h - a finished study as a table, as JSON or as CSV. `names` are the figures to show. */
#ifndef BERTH_CLI_COMPARE_FINDINGS_H
#define BERTH_CLI_COMPARE_FINDINGS_H
#include "cli/compare/study.h"
#include "report/page.h"

/* The few that a table shows unless others are asked for. The strings are borrowed. */
GPtrArray *headline_figures(const Study *study);

void page_findings(Page *page, const Study *study, const GPtrArray *names);
void json_findings(JsonWriter *json, const Study *study, const GPtrArray *names);
void csv_findings(GString *out, const Study *study, const GPtrArray *names);
#endif
