/* Places tensors by their lifetimes.
 *
 * Each try takes the tensors in some order, and puts each in the lowest gap among those already placed that
 * are live with it. No one order is best for every model, so while the plan is above the bound and effort is
 * left, whatever stuck out on top moves to the front of the order and the next try begins. */
#include "base/count.h"
#include "base/error.h"

#include <clutch/plan.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_TENSORS = 100000, MOST_TRIES = 200, EFFORT = 4000000 };

typedef struct item {
    size_t size; /* Rounded up to the alignment, for a tensor at an offset. */
    size_t arena;
    size_t offset;
    uint32_t first;
    uint32_t last;
    uint32_t index; /* Among the caller's tensors. */
    bool placed;
    double priority;
} item;

typedef struct span {
    size_t arena;
    size_t start;
    size_t end;
} span;

typedef struct planner {
    clutch_tensor *tensors;
    size_t count;
    size_t alignment;
    size_t arena_limit;
    bool whole;
    size_t bound;
    size_t effort;
    item *items;      /* By first use. */
    uint32_t *latest; /* For each item as the root of a binary search, the last use in its subtree. */
    item **order;
    span *taken;
    size_t taken_count;
    size_t *sizes;         /* Of this try's arenas. */
    const item **founders; /* The first item of each. */
    size_t arena_count;
} planner;

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int by_first_use(const void *a, const void *b)
{
    const item *x = a;
    const item *y = b;
    return x->first != y->first ? COMPARE(x->first, y->first) : COMPARE(x->index, y->index);
}

static int by_priority(const void *a, const void *b)
{
    const item *x = *(item *const *)a;
    const item *y = *(item *const *)b;
    return x->priority != y->priority ? COMPARE(y->priority, x->priority) : COMPARE(x, y);
}

static int by_last_use(const void *a, const void *b)
{
    return COMPARE((*(item *const *)a)->last, (*(item *const *)b)->last);
}

static int by_place(const void *a, const void *b)
{
    const span *x = a;
    const span *y = b;
    return x->arena != y->arena ? COMPARE(x->arena, y->arena) : COMPARE(x->start, y->start);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of the count. */
static uint32_t index_lifetimes(planner *state, size_t low, size_t high)
{
    if (low == high)
        return 0;
    size_t middle = low + (high - low) / 2;
    size_t below = clutch__max(index_lifetimes(state, low, middle), index_lifetimes(state, middle + 1, high));
    return state->latest[middle] = (uint32_t)clutch__max(below, state->items[middle].last);
}

/* NOLINTNEXTLINE(misc-no-recursion): likewise. */
static void gather_live(planner *state, const item *with, size_t low, size_t high)
{
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const item *other = &state->items[middle];
        state->effort++;
        if (state->latest[middle] < with->first)
            return;
        gather_live(state, with, low, middle);
        if (other->first > with->last)
            return;
        if (other->placed && other->last >= with->first)
            state->taken[state->taken_count++] =
                (span){other->arena, other->offset, other->offset + other->size};
        low = middle + 1;
    }
}

static bool same_kind(const planner *state, const item *a, const item *b)
{
    const clutch_tensor *x = &state->tensors[a->index];
    const clutch_tensor *y = &state->tensors[b->index];
    return x->width == y->width && (!x->width || (x->height == y->height && x->size == y->size));
}

/* Takes the arena that must grow least, and among those the smallest. */
static void place(planner *state, item *next)
{
    bool whole = state->whole || state->tensors[next->index].width;
    state->taken_count = 0;
    gather_live(state, next, 0, state->count);
    qsort(state->taken, state->taken_count, sizeof *state->taken, by_place);
    state->effort += 8 * state->taken_count + state->arena_count;

    size_t least_growth = SIZE_MAX;
    next->arena = state->arena_count;
    next->offset = 0;
    const span *taken = state->taken;
    for (size_t arena = 0; arena < state->arena_count; arena++) {
        size_t offset = 0;
        for (; taken < state->taken + state->taken_count && taken->arena == arena; taken++)
            if (taken->start < offset + next->size)
                offset = clutch__max(offset, taken->end);
        size_t end = offset + next->size;
        size_t growth = end > state->sizes[arena] ? end - state->sizes[arena] : 0;
        if ((whole && offset) || (offset && end > state->arena_limit) ||
            !same_kind(state, next, state->founders[arena]))
            continue;
        if (growth < least_growth ||
            (growth == least_growth && state->sizes[arena] < state->sizes[next->arena])) {
            least_growth = growth;
            next->arena = arena;
            next->offset = offset;
        }
    }
    if (next->arena == state->arena_count) {
        state->founders[state->arena_count] = next;
        state->sizes[state->arena_count++] = 0;
    }
    state->sizes[next->arena] = clutch__max(state->sizes[next->arena], next->offset + next->size);
    next->placed = true;
}

static size_t try_order(planner *state)
{
    qsort(state->order, state->count, sizeof(item *), by_priority);
    state->arena_count = 0;
    for (size_t i = 0; i < state->count; i++)
        state->items[i].placed = false;
    for (size_t i = 0; i < state->count; i++)
        place(state, state->order[i]);
    size_t total = 0;
    for (size_t i = 0; i < state->arena_count; i++)
        total += state->sizes[i];
    return total;
}

/* The second try goes by time, which suits chains. Later ones favour what ended above the bound. */
static void reorder(planner *state, size_t tries)
{
    for (size_t i = 0; i < state->count; i++) {
        item *next = &state->items[i];
        bool on_top = state->arena_count == 1
                          ? next->offset + next->size > state->bound
                          : next->arena && next->offset + next->size == state->sizes[next->arena] &&
                                (next->arena + tries) % 3 == 0;
        if (tries == 1)
            next->priority = -(double)i;
        else if (tries < 3)
            next->priority = (double)next->size;
        else if (on_top)
            next->priority *= 1.2 + 0.1 * (double)((i + tries) % 8);
    }
}

static void keep(const planner *state, size_t *arena_sizes, size_t *arena_count)
{
    *arena_count = state->arena_count;
    memset(arena_sizes, 0, state->arena_count * sizeof *arena_sizes);
    for (size_t i = 0; i < state->count; i++) {
        const item *placed = &state->items[i];
        clutch_tensor *tensor = &state->tensors[placed->index];
        tensor->arena = placed->arena;
        tensor->offset = placed->offset;
        arena_sizes[placed->arena] = clutch__max(
            arena_sizes[placed->arena], placed->offset + (tensor->width ? placed->size : tensor->size));
    }
}

static size_t largest_live_total(planner *state, bool rounded)
{
    size_t live = 0;
    size_t largest = 0;
    for (size_t i = 0, ended = 0; i < state->count; i++) {
        for (; state->order[ended]->last < state->items[i].first; ended++) {
            const clutch_tensor *gone = &state->tensors[state->order[ended]->index];
            live -= rounded || gone->width ? state->order[ended]->size : gone->size;
        }
        const clutch_tensor *come = &state->tensors[state->items[i].index];
        live += rounded || come->width ? state->items[i].size : come->size;
        largest = clutch__max(largest, live);
    }
    return largest;
}

static clutch_status read_tensors(planner *state)
{
    size_t total = 0;
    for (uint32_t i = 0; i < state->count; i++) {
        const clutch_tensor *tensor = &state->tensors[i];
        size_t size = tensor->size;
        bool fits = !tensor->width || (clutch__multiply(size, tensor->width, &size) &&
                                       clutch__multiply(size, tensor->height, &size));
        if (tensor->first_use > tensor->last_use)
            return CLUTCH__FAIL(CLUTCH_INVALID,
                                "tensor %u is first used at step %u, after its last use at %u", (unsigned)i,
                                (unsigned)tensor->first_use, (unsigned)tensor->last_use);
        if (fits && (!size || size > state->arena_limit))
            return CLUTCH__FAIL(CLUTCH_INVALID, "tensor %u has %zu bytes, but an arena holds from 1 to %zu",
                                (unsigned)i, size, state->arena_limit);
        if (!fits || !clutch__round_up(size, tensor->width || state->whole ? 1 : state->alignment, &size) ||
            !clutch__add(total, size, &total))
            return CLUTCH__FAIL(CLUTCH_INVALID, "with tensor %u, of size %zu, the total passes %zu bytes",
                                (unsigned)i, tensor->size, (size_t)SIZE_MAX);
        state->items[i] =
            (item){.size = size, .first = tensor->first_use, .last = tensor->last_use, .index = i};
        state->order[i] = &state->items[i];
    }
    qsort(state->items, state->count, sizeof *state->items, by_first_use);
    qsort(state->order, state->count, sizeof(item *), by_last_use);
    index_lifetimes(state, 0, state->count);
    return CLUTCH_OK;
}

static void search(planner *state, size_t *arena_sizes, size_t *arena_count)
{
    size_t best = SIZE_MAX;
    state->bound = largest_live_total(state, true);
    for (size_t tries = 0; !tries || (best > state->bound && tries < MOST_TRIES && state->effort < EFFORT);
         tries++) {
        reorder(state, tries);
        size_t total = try_order(state);
        if (!tries || total < best) {
            best = total;
            keep(state, arena_sizes, arena_count);
        }
    }
}

clutch_status clutch_plan_sized(clutch_tensor *tensors, size_t count, const clutch_plan_desc *desc,
                                size_t desc_size, size_t *arena_sizes, size_t *arena_count)
{
    if (!arena_count || (count && (!tensors || !arena_sizes)))
        return CLUTCH__NULL("tensors, arena_sizes and arena_count");
    *arena_count = 0;
    clutch_plan_desc wanted;
    clutch_status status = clutch__struct_in(&wanted, sizeof wanted, desc, desc_size);
    if (!status && count > MOST_TENSORS)
        status =
            CLUTCH__FAIL(CLUTCH_INVALID, "a plan takes at most %d tensors, not %zu", MOST_TENSORS, count);
    if (!status && wanted.lower_bound)
        *wanted.lower_bound = 0;
    if (status || !count)
        return status;

    planner state = {
        .tensors = tensors,
        .count = count,
        .alignment = clutch__max(wanted.alignment, 1),
        .arena_limit = wanted.max_arena_size ? wanted.max_arena_size : SIZE_MAX,
        .whole = wanted.whole,
        .items = calloc(count, sizeof(item)),
        .latest = calloc(count, sizeof(uint32_t)),
        .order = calloc(count, sizeof(item *)),
        .taken = calloc(count, sizeof(span)),
        .sizes = calloc(count, sizeof(size_t)),
        .founders = calloc(count, sizeof(item *)),
    };
    void *arrays[] = {state.items, state.latest, state.order, state.taken, state.sizes, state.founders};
    for (size_t i = 0; i < CLUTCH__COUNT(arrays); i++)
        if (!arrays[i])
            status = CLUTCH__NO_MEMORY();
    if (!status)
        status = read_tensors(&state);
    if (!status && wanted.lower_bound)
        *wanted.lower_bound = largest_live_total(&state, false);
    if (!status)
        search(&state, arena_sizes, arena_count);
    for (size_t i = 0; i < CLUTCH__COUNT(arrays); i++)
        free(arrays[i]);
    return status;
}
