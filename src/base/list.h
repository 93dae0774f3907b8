/* A doubly linked list whose links lie inside the caller's objects. The caller locks it. */
#ifndef CLUTCH_BASE_LIST_H
#define CLUTCH_BASE_LIST_H

#include <stddef.h>

typedef struct clutch__link {
    struct clutch__link *previous, *next;
} clutch__link;

/* Zero is empty. */
typedef struct clutch__list {
    clutch__link *first, *last;
} clutch__list;

/* The object of `type` whose `member` is the link, which must not be NULL. */
#define CLUTCH__LINKED(link, type, member) ((type *)(void *)((char *)(link)-offsetof(type, member)))

static inline void clutch__list_append(clutch__list *list, clutch__link *link)
{
    *link = (clutch__link){.previous = list->last};
    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
}

static inline void clutch__list_prepend(clutch__list *list, clutch__link *link)
{
    *link = (clutch__link){.next = list->first};
    *(list->first ? &list->first->previous : &list->last) = link;
    list->first = link;
}

static inline void clutch__list_remove(clutch__list *list, clutch__link *link)
{
    *(link->previous ? &link->previous->next : &list->first) = link->next;
    *(link->next ? &link->next->previous : &list->last) = link->previous;
}

/* Takes out the first link, or gives NULL. */
static inline clutch__link *clutch__list_take(clutch__list *list)
{
    clutch__link *first = list->first;
    if (first) {
        list->first = first->next;
        *(first->next ? &first->next->previous : &list->last) = NULL;
    }
    return first;
}

#endif
