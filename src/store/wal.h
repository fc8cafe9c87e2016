/* wal.h - the write-ahead log: how far it may grow, and what a failed commit leaves in it. */
#ifndef BERTH_STORE_WAL_H
#define BERTH_STORE_WAL_H
#include "store/database.h"

typedef struct {
    Database *database;
    int frames;      /* as of the last commit */
    int most_frames; /* 0: the database has no log */
    bool is_held;    /* by a reader, when that was last tried */
} Wal;

/* Takes over the checkpoints. A database of limited size gets a log of limited size. */
void wal_start(Wal *wal, Database *database, bool is_limited);

/* Before a transaction: false if the log is full, and a reader keeps it from being emptied. */
bool wal_make_room(Wal *wal, GError **error);

/* After a COMMIT that failed with this extended code, and was rolled back: true if it is certain
 * that no later start can find the transaction. */
bool wal_annul(Wal *wal, int code);

/* Copies what is committed into the main file. Any thread may call it, at any time. */
void wal_copy_back(const Wal *wal);
#endif
