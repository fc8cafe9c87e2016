#include "store/migrations.h"

/* In format 1 a binding had one back-off, for one member or for all. From format 2 each member has
 * its own, and whether a binding is rolling follows from its pods. */
static const char from_1[] =
    "UPDATE binding_versions SET body = json_set("
    "  json_remove(body, '$.rolling', '$.replaceAt', '$.backsOffIn', '$.refusals', "
    "'$.lastRefusal'),"
    "  '$.shares', json(("
    "    SELECT json_group_array(json(iif("
    "      coalesce(body ->> 'backsOffIn' = value ->> 'cluster', TRUE),"
    "      json_patch(value, json_object('replaceAt', body -> 'replaceAt',"
    "        'refusals', body -> 'refusals', 'lastRefusal', body -> 'lastRefusal')),"
    "      value)))"
    "    FROM json_each(body, '$.shares'))))"
    " WHERE iif(json_valid(body), coalesce(body -> 'rolling', body -> 'lastRefusal'), NULL) NOT "
    "NULL";

const char *migration_from(int64_t format)
{
    static const char *const migrations[] = {[1] = from_1};
    return migrations[format];
}
