/* A hash table keyed by digest, whose nodes lie inside the caller's objects. The caller locks it. */
#ifndef CLUTCH_BASE_TABLE_H
#define CLUTCH_BASE_TABLE_H

#include "base/digest.h"

typedef struct clutch__node {
    struct clutch__node *next;
    clutch__digest key;
} clutch__node;

/* Zero is empty. */
typedef struct clutch__table {
    clutch__node **buckets; /* NULL while `only` serves as the one bucket. */
    clutch__node *only;
    size_t mask;
    size_t count;
} clutch__table;

clutch__node *clutch__table_find(clutch__table *table, const clutch__digest *key);

/* The key must be new. Never fails: with no memory to grow, the table is only slower. */
void clutch__table_insert(clutch__table *table, clutch__node *node);

/* Returns the node that it took out, or NULL. */
clutch__node *clutch__table_remove(clutch__table *table, const clutch__digest *key);

/* Walks the table from NULL to NULL. To remove on the way, fetch the next node first. */
clutch__node *clutch__table_next(clutch__table *table, const clutch__node *node);

/* Empties the table, giving each node to `release` unless that is NULL. */
void clutch__table_clear(clutch__table *table, void (*release)(void *node));

#endif
