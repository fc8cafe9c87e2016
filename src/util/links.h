/* links.h - doubly linked lists whose links live inside the items. A zeroed list is empty. */
#ifndef BERTH_UTIL_LINKS_H
#define BERTH_UTIL_LINKS_H
#include <stddef.h>

typedef struct Link {
    struct Link *next;     /* NULL at the end */
    struct Link *previous; /* the first item's is the last item */
} Link;

typedef struct {
    Link *first;
} Links;

static inline void *link_item(const Link *link, size_t offset)
{
    return link ? (char *)link - offset : NULL;
}
#define LINK_ITEM(link, Type, member) ((Type *)link_item(link, offsetof(Type, member)))

/* The body may remove the item that it is given, and no other. */
#define LINKS_FOR_EACH(item, links, Type, member)                                                  \
    for (Type *item = LINK_ITEM((links).first, Type, member), *item##_next;                        \
         item && (item##_next = LINK_ITEM(item->member.next, Type, member), 1);                    \
         item = item##_next)

static inline Link *links_last(const Links *links)
{
    return links->first ? links->first->previous : NULL;
}

static inline Link *links_before(const Links *links, const Link *link)
{
    return link == links->first ? NULL : link->previous;
}

/* With no anchor, at the front. */
static inline void links_insert_after(Links *links, Link *anchor, Link *link)
{
    Link **from = anchor ? &anchor->next : &links->first;
    link->previous = anchor ? anchor : links_last(links);
    link->next = *from;
    *from = link;
    (link->next ? link->next : links->first)->previous = link;
}

static inline void links_append(Links *links, Link *link)
{
    /* The last item is only written to, so that nothing waits for it to come from memory. */
    Link *last = links_last(links);
    *link = (Link){.previous = last};
    *(last ? &last->next : &links->first) = link;
    links->first->previous = link;
}

static inline void links_remove(Links *links, Link *link)
{
    (link->next ? link->next : links->first)->previous = link->previous;
    *(link == links->first ? &links->first : &link->previous->next) = link->next;
    *link = (Link){0};
}
#endif
