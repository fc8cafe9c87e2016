/* migrations.h - the SQL that brings a database from each format to the next. */
#ifndef BERTH_STORE_MIGRATIONS_H
#define BERTH_STORE_MIGRATIONS_H
#include <stdint.h>

const char *migration_from(int64_t format); /* from 1 */
#endif
