/* What the tests of this folder share. */
#ifndef TEST_RECIPES_H
#define TEST_RECIPES_H

#include "batch/batches.h"

/* A context with an empty cache of its own. */
static inline clutch_context *fresh_context(void)
{
    static unsigned count;
    return test_new_context(&(clutch_context_desc){
        .cache = test_cache(test_path(test_format("cache %u", count++)), CLUTCH_CACHE_ON), .log = test_log});
}

/* Builds the programs in a new context that saves them, and gives the recipe's path. */
static inline const char *save(const char *name, const clutch_program_desc *programs, size_t count)
{
    clutch_context *context = fresh_context();
    assert_ok(clutch_context_save_recipe(context, test_path(name)));
    for (size_t i = 0; i < count; i++)
        test_program(context, &programs[i]);
    return test_path(name);
}

static inline clutch_batch *begin(clutch_context *context, const clutch_recipe *recipe)
{
    clutch_batch *batch = NULL;
    assert_ok(clutch_batch_from_recipe(context, recipe, NULL, &batch));
    test_defer(release_batch, batch);
    return batch;
}

static inline clutch_batch_stats finish(clutch_batch *batch)
{
    clutch_batch_stats stats;
    assert_ok(clutch_batch_wait(batch));
    assert_ok(clutch_batch_get_stats(batch, &stats));
    return stats;
}

static inline size_t programs_in(const char *path)
{
    size_t count = 0;
    assert_ok(clutch_recipe_check(&(clutch_recipe){.file = path}, &count));
    return count;
}

#endif
