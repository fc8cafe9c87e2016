/* shards.h - a part of a study as a file, and a whole study from such files. */
#ifndef BERTH_CLI_COMPARE_SHARDS_H
#define BERTH_CLI_COMPARE_SHARDS_H
#include "cli/compare/runner.h"

bool shard_parse(const char *text, Shard *shard, GError **error); /* "I/N" */
void json_shard(JsonWriter *json, const Study *study, Shard shard);

/* `files` has an InputSource for each shard of one study, in any order. Anything else is refused.
 */
Study *shards_merge(const GArray *files, GError **error);
#endif
