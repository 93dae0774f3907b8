/* The pool of idle blocks.
 *
 * While a context has one in-order queue, a block is reused at once, since the next owner's work must queue
 * behind the last's. With more queues, and for SVM, which the host touches directly, a block waits for a
 * fence from each queue that used it. */
#include "memory/pool.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEFAULT_MAX_IDLE = 256 << 20, DEFAULT_MAX_IDLE_COUNT = 256 };

static clutch_pool_mode mode_from_environment(const clutch_context *context)
{
    static const char *const words[] = {
        [CLUTCH_POOL_ON] = "on", [CLUTCH_POOL_OFF] = "off", [CLUTCH_POOL_POISON] = "poison"};
    char value[CLUTCH__PATH_SIZE];
    if (clutch__os_variable("CLUTCH_POOL", value)) {
        int mode = clutch__word_index(value, words, CLUTCH__COUNT(words));
        if (mode >= 0)
            return (clutch_pool_mode)mode;
        clutch__log(&context->logger, CLUTCH_LOG_WARN,
                    "CLUTCH_POOL is \"%s\", not on, off or poison, and is ignored", value);
    }
    return context->device->quirks[CLUTCH__NO_POOL] ? CLUTCH_POOL_OFF : CLUTCH_POOL_ON;
}

clutch_status clutch__pool_open(clutch_context *context, const clutch_context_desc *desc)
{
    if ((unsigned)desc->pool_mode > CLUTCH_POOL_POISON)
        return CLUTCH__FAIL(CLUTCH_INVALID, "%u is not a pool mode", (unsigned)desc->pool_mode);
    clutch__pool *pool = context->pool = calloc(1, sizeof *pool);
    if (!pool)
        return CLUTCH__NO_MEMORY();
    clutch_pool_mode mode = desc->pool_mode ? desc->pool_mode : mode_from_environment(context);
    uint64_t share = context->device->info.global_memory / 16;
    pool->enabled = mode != CLUTCH_POOL_OFF;
    pool->poison = mode == CLUTCH_POOL_POISON;
    pool->max_idle = desc->pool_max_size        ? desc->pool_max_size
                     : share < DEFAULT_MAX_IDLE ? (size_t)share
                                                : DEFAULT_MAX_IDLE;
    pool->max_idle_count = desc->pool_max_count ? desc->pool_max_count : DEFAULT_MAX_IDLE_COUNT;
    pool->budget = desc->memory_budget;
    clutch__mutex_init(&pool->mutex);
    return CLUTCH_OK;
}

/* The functions from here to `reap` need the lock. */

static void unlink_block(clutch__pool *pool, clutch__block *block)
{
    *(block->newer ? &block->newer->older : &pool->newest) = block->older;
    *(block->older ? &block->older->newer : &pool->oldest) = block->newer;
    pool->stats.idle -= block->shape.size;
    pool->stats.idle_count--;
}

static void link_block(clutch__pool *pool, clutch__block *block)
{
    block->newer = NULL;
    block->older = pool->newest;
    *(pool->newest ? &pool->newest->newer : &pool->oldest) = block;
    pool->newest = block;
    pool->stats.idle += block->shape.size;
    pool->stats.idle_count++;
}

static void count_in_use(clutch__pool *pool, size_t size)
{
    pool->stats.in_use += size;
    pool->stats.in_use_count++;
}

static void count_free(clutch__pool *pool, size_t size)
{
    pool->stats.in_use -= size;
    pool->stats.in_use_count--;
}

/* SVM that was released while work is queued on it is in use still. */
static clutch_memory_stats totals(const clutch__pool *pool)
{
    clutch_memory_stats all = pool->stats;
    for (const clutch__block *block = pool->dying; block; block = block->older) {
        all.in_use += block->shape.size;
        all.in_use_count++;
    }
    return all;
}

/* Gives the blocks that it took out, linked by `older`. */
static clutch__block *evict(clutch__pool *pool, uint64_t max_idle)
{
    clutch__block *evicted = NULL;
    while (pool->oldest && (pool->stats.idle > max_idle || pool->stats.idle_count > pool->max_idle_count)) {
        clutch__block *block = pool->oldest;
        unlink_block(pool, block);
        block->older = evicted;
        evicted = block;
    }
    return evicted;
}

/* While a user event is open, the earlier owner's work may wait on what the next one does. */
static bool is_ready(clutch_context *context, clutch__block *block)
{
    if (!atomic_load_explicit(&block->inherited, memory_order_relaxed))
        return clutch__block_at_rest(context, block, false);
    if (!atomic_load(&context->several_queues))
        return !atomic_load(&context->open_user_events);
    return clutch__solo_work_done(context);
}

static clutch__block *find(clutch_context *context, const clutch__shape *shape)
{
    clutch__pool *pool = context->pool;
    for (clutch__block *block = pool->newest; block; block = block->older) {
        if (block->shape.size == shape->size && memcmp(&block->shape, shape, sizeof *shape) == 0 &&
            is_ready(context, block)) {
            unlink_block(pool, block);
            return block;
        }
    }
    return NULL;
}

/* Destroys the listed blocks and the dying ones, but keeps SVM that is not at rest. Hold no lock. */
static bool reap(clutch_context *context, clutch__block *list, bool wait)
{
    clutch__pool *pool = context->pool;
    clutch__lock(&pool->mutex);
    clutch__block *lists[] = {list, pool->dying};
    pool->dying = NULL;
    clutch__unlock(&pool->mutex);

    bool freed = false;
    for (size_t i = 0; i < CLUTCH__COUNT(lists); i++) {
        for (clutch__block *block = lists[i], *next = NULL; block; block = next) {
            next = block->older;
            if (!block->svm || clutch__block_at_rest(context, block, wait)) {
                clutch__block_destroy(context, block);
                freed = true;
                continue;
            }
            clutch__block_fence(context, block);
            clutch__lock(&pool->mutex);
            block->older = pool->dying;
            pool->dying = block;
            clutch__unlock(&pool->mutex);
        }
    }
    return freed;
}

static bool trim(clutch_context *context, size_t max_idle, bool wait)
{
    clutch__lock(&context->pool->mutex);
    clutch__block *evicted = evict(context->pool, max_idle);
    clutch__unlock(&context->pool->mutex);
    return reap(context, evicted, wait);
}

bool clutch__pool_trim(clutch_context *context, size_t max_idle)
{
    return trim(context, max_idle, false);
}

clutch_memory_stats clutch__pool_stats(clutch_context *context)
{
    clutch__pool *pool = context->pool;
    reap(context, NULL, false);
    clutch__lock(&pool->mutex);
    clutch_memory_stats all = totals(pool);
    clutch__unlock(&pool->mutex);
    return all;
}

void clutch__pool_close(clutch_context *context)
{
    if (context->pool)
        trim(context, 0, true);
    free(context->pool);
}

/* Eight sizes to each power of two, so that less than an eighth is wasted beyond the alignment. */
static size_t size_class(const clutch_context *context, size_t size)
{
    const clutch_device_info *info = &context->device->info;
    size_t step = ((size_t)1 << (63 - __builtin_clzll(size))) / 8;
    size_t rounded = 0;
    bool fits = clutch__round_up(size, clutch__max(step, info->buffer_alignment), &rounded) &&
                rounded <= info->max_allocation && rounded <= context->pool->max_idle;
    return fits ? rounded : size;
}

/* Counts a block that is about to be made, and makes room in the budget. Where the rounded size would pass
 * the budget, the exact size is used. */
static clutch_status reserve(clutch__pool *pool, size_t *size, size_t exact, clutch__block **evicted)
{
    if (pool->budget) {
        uint64_t room = pool->budget - pool->stats.in_use;
        if (exact > room)
            return CLUTCH__FAIL(CLUTCH_OUT_OF_DEVICE_MEMORY,
                                "the budget is %zu bytes, and %" PRIu64 " are in use", pool->budget,
                                pool->stats.in_use);
        *size = *size > room ? exact : *size;
        *evicted = evict(pool, room - *size);
    }
    count_in_use(pool, *size);
    return CLUTCH_OK;
}

/* A driver that is full gets the idle memory back, and is then asked for the exact size. */
static clutch_status allocate(clutch_context *context, const clutch__shape *shape, const clutch__shape *exact,
                              const void *data, clutch__block **block)
{
    clutch__pool *pool = context->pool;
    clutch_status status = clutch__block_create(context, shape, data, block);
    if ((status == CLUTCH_OUT_OF_DEVICE_MEMORY || status == CLUTCH_OUT_OF_HOST_MEMORY) &&
        (clutch__pool_trim(context, 0) || shape->size != exact->size))
        status = clutch__block_create(context, exact, data, block);
    clutch__lock(&pool->mutex);
    count_free(pool, shape->size);
    if (!status)
        count_in_use(pool, (*block)->shape.size);
    pool->stats.misses += !status;
    clutch_memory_stats now = totals(pool);
    if (!status && now.in_use + now.idle > now.peak)
        pool->stats.peak = now.in_use + now.idle;
    clutch__unlock(&pool->mutex);
    return status;
}

clutch_status clutch__pool_take(clutch_context *context, const clutch__shape *shape, const void *data,
                                clutch__block **block)
{
    clutch__pool *pool = context->pool;
    bool pooled = pool->enabled && !data;
    clutch__shape wanted = *shape;
    if (pooled && !shape->width)
        wanted.size = size_class(context, shape->size);

    clutch__block *evicted = NULL;
    clutch_status status = CLUTCH_OK;
    clutch__lock(&pool->mutex);
    *block = pooled ? find(context, &wanted) : NULL;
    /* One that was made when there was no room to round. */
    if (!*block && wanted.size != shape->size)
        *block = find(context, shape);
    if (*block) {
        pool->stats.hits++;
        count_in_use(pool, (*block)->shape.size);
    } else {
        status = reserve(pool, &wanted.size, shape->size, &evicted);
    }
    clutch__unlock(&pool->mutex);
    if (*block || status)
        return status;

    reap(context, evicted, false);
    status = allocate(context, &wanted, shape, data, block);
    if (!status)
        atomic_store(&(*block)->unpoolable, !pooled || wanted.size > pool->max_idle);
    return status;
}

/* Whoever makes a second queue sets its flag and then reads ours, so one of us sees the other. */
static bool can_pass_on_at_once(clutch_context *context, const clutch__block *block)
{
    if (block->svm || context->pool->poison || context->queue->info.out_of_order || block->use_count != 1)
        return false;
    if (!atomic_load(&context->solo_reuse))
        atomic_store(&context->solo_reuse, true);
    return !atomic_load(&context->several_queues);
}

void clutch__pool_return(clutch_context *context, clutch__block *block)
{
    clutch__pool *pool = context->pool;
    bool keep =
        !atomic_load(&block->unpoolable) && !atomic_load(&block->maps) && !atomic_load(&context->lost);
    if (keep && can_pass_on_at_once(context, block))
        atomic_store_explicit(&block->inherited, true, memory_order_relaxed);
    else if (keep)
        keep = clutch__block_fence(context, block) && (!pool->poison || clutch__block_poison(context, block));

    clutch__block *evicted = block;
    block->older = NULL;
    clutch__lock(&pool->mutex);
    count_free(pool, block->shape.size);
    if (keep) {
        link_block(pool, block);
        evicted = evict(pool, pool->max_idle);
    }
    clutch__unlock(&pool->mutex);
    if (evicted)
        reap(context, evicted, false);
}
