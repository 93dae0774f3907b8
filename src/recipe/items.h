/* Turns a prepared program into a recipe's item, and an item into a program prepared for any device. */
#ifndef CLUTCH_RECIPE_ITEMS_H
#define CLUTCH_RECIPE_ITEMS_H

#include "recipe/format.h"
#include "source/client.h"

/* False for a program that has no place in a recipe, as no key covers it. The item borrows from both. */
bool clutch__item_of_program(const clutch__target *target, const clutch_program_desc *desc,
                             const clutch__prepared *prepared, clutch__recipe_item *item);

/* For a program that a key covers. Gives NULL, or the reason why a recipe would build something else. */
const char *clutch__item_of_client(clutch__bytes original, const clutch__prepared *prepared,
                                   clutch__recipe_item *item);

/* Gives the key that the program itself would look for. Free the result either way. */
clutch_status clutch__prepare_item(clutch__target *target, const clutch__recipe_item *item,
                                   clutch__prepared *prepared);

#endif
