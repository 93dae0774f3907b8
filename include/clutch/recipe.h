/* Recipes: the list of what a program builds, with its sources, in order of first use.
 *
 * A bundle holds binaries for one device and driver. A recipe suits any, so an application can ship one and
 * have its programs compiled in the background at its first start. docs/recipes.md has the format and limits.
 */
#ifndef CLUTCH_RECIPE_H
#define CLUTCH_RECIPE_H

#include <clutch/batch.h>

CLUTCH_BEGIN_DECLARATIONS

/* A recipe in a file or in memory. Set `file`, or `data` and `size`. It never grows. */
typedef struct clutch_recipe {
    const char *file;
    const void *data;
    size_t size;
} clutch_recipe;

/* Adds each program that the context builds from now on to a file, unless the file has it already. A file
 * that does not exist is made. Call it before the context's first build, and not beside one; a later call is
 * CLUTCH_INVALID. A file that is not a sound recipe is CLUTCH_DAMAGED, and is left as it is. Any number of
 * processes may add to one file. */
CLUTCH_API clutch_status clutch_context_save_recipe(clutch_context *context, const char *file);

/* Starts a batch that builds a recipe's programs in the background, and returns. The recipe is not needed
 * after that. A program that the caller asks for meanwhile goes first, and is built once. One that does not
 * build on this device is counted in the batch's stats and passed over, so clutch_batch_wait does not fail
 * for it. Sources are code: use only recipes that you trust. */
CLUTCH_API clutch_status clutch_batch_from_recipe_sized(clutch_context *context, const clutch_recipe *recipe,
                                                        const clutch_batch_desc *desc, size_t desc_size,
                                                        clutch_batch **batch);
static inline clutch_status clutch_batch_from_recipe(clutch_context *context, const clutch_recipe *recipe,
                                                     const clutch_batch_desc *desc, clutch_batch **batch)
{
    return clutch_batch_from_recipe_sized(context, recipe, desc, sizeof *desc, batch);
}

/* Checks a recipe, and gives the number of its programs unless `count` is NULL. It needs no driver. */
CLUTCH_API clutch_status clutch_recipe_check(const clutch_recipe *recipe, size_t *count);

/* Makes an empty recipe, unless the file is a sound one already. It fails if the file cannot be added to. */
CLUTCH_API clutch_status clutch_recipe_create_file(const char *file);

CLUTCH_END_DECLARATIONS

#endif
