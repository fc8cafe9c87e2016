/* pages.h - blocks of memory that are large enough to gain from huge pages: one fault and one entry
 * of the TLB then do for 512. */
#ifndef BERTH_UTIL_PAGES_H
#define BERTH_UTIL_PAGES_H
#include <stddef.h>

enum { HUGE_PAGE = 2 << 20 };

void *pages_new(size_t size);              /* of any size, not cleared */
void pages_free(void *block, size_t size); /* the size that it was made with; accepts NULL */
#endif
