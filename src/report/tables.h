/* tables.h - results and explanations for people. Unlike the JSON, their layout may change. */
#ifndef BERTH_REPORT_TABLES_H
#define BERTH_REPORT_TABLES_H
#include "engine/engine.h"
#include "report/page.h"

void page_result(Page *page, Engine *engine, bool summary_only);
void page_clusters(Page *page, const Engine *engine);
void page_bindings(Page *page, Engine *engine);

void page_pod_explanation(Page *page, const PodExplanation *explanation);
void page_binding_explanation(Page *page, const BindingExplanation *explanation);
void page_capacity(Page *page, Engine *engine, const Binding *binding, Capacities capacities);

Tone binding_state_tone(BindingState state);

/* How many of `count` rows or names to show: all, unless that is well over `most`. */
size_t page_fold(const Page *page, size_t count, size_t most);
#define UNFOLD_HINT "(--all lists them)"

/* "a, b, c and 7 more". The caller frees it. */
char *join_texts(const Page *page, Texts texts);
#endif
