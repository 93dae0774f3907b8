/* Reads a recipe, which it checks whole before it gives any program. */
#ifndef CLUTCH_RECIPE_READER_H
#define CLUTCH_RECIPE_READER_H

#include "recipe/format.h"

#include <clutch/recipe.h>

typedef struct clutch__recipe_list {
    clutch__bytes *items;
    size_t count;
    size_t capacity;
} clutch__recipe_list;

typedef struct clutch__recipe_reader {
    clutch__text contents; /* Of a file. */
    clutch__recipe_list texts;
    clutch__recipe_list programs;
    clutch__text input; /* These two are the latest item's. */
    clutch__text original;
} clutch__recipe_reader;

/* Close it either way. The caller's bytes must outlive it. */
clutch_status clutch__recipe_open(const clutch_recipe *recipe, clutch__recipe_reader *reader);
void clutch__recipe_close(clutch__recipe_reader *reader);

/* The item lasts until the next call. A NUL follows its input and its original. */
clutch_status clutch__recipe_read(clutch__recipe_reader *reader, size_t index, clutch__recipe_item *item);

#endif
