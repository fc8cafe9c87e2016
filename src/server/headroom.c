#include "server/headroom.h"

#include "util/memory.h"
#include "util/numbers.h"

/* A state that was loaded into the last quarter must still take the writes that shrink it. */
enum { LARGEST_OVERDRAFT = 1 << 20 };

void headroom_note(Headroom *headroom)
{
    headroom->left_before = memory_room().left;
}

bool headroom_is_kept(Headroom *headroom, size_t restoring_bytes)
{
    MemoryRoom room = memory_room();
    if (room.left >= greater(room.limit / 4, room.limit / 8 + (int64_t)restoring_bytes))
        headroom->overdraft = 0;
    else
        headroom->overdraft += headroom->left_before - room.left;
    return headroom->overdraft <= LARGEST_OVERDRAFT;
}
