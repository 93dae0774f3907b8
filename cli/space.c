/* Evaluates the restrictions, the sizes and the arguments of each candidate. */
#include "space.h"

#include <string.h>

enum { MAX_COMBINATIONS = 1 << 22 }; /* The library's own limit. */

scope space_scope(const space *all, const int64_t *values)
{
    return (scope){&all->macros, &all->asked->parameters, values};
}

/* The last parameter changes fastest, and number 0 is the default. */
static void values_of(const space *all, size_t number, int64_t *values)
{
    const parameter_list *parameters = &all->asked->parameters;
    for (size_t i = parameters->count; i-- > 0; number /= parameters->items[i].count)
        values[i] = parameters->items[i].values[number % parameters->items[i].count];
}

static bool meets(const char *restriction, const scope *names, refusal *why)
{
    reader input = {.names = names, .text = restriction, .at = restriction};
    int64_t value = read_expression(&input, INT64_MIN, INT64_MAX);
    read_end(&input, "");
    if (!reader_succeeded(&input, "--restrict", "a condition", why))
        return false;
    if (value)
        return true;
    *why = (refusal){.restricted = true};
    snprintf(why->reason, sizeof why->reason, "--restrict \"%.400s\" is false", restriction);
    return false;
}

/* With no text the range is left unset. `varies` may be NULL. */
static bool read_range(const char *option, const char *text, int64_t least, const scope *names,
                       clutch_range *range, bool *varies, refusal *why)
{
    *range = (clutch_range){0};
    if (!text)
        return true;
    reader input = {.names = names, .text = text, .at = text};
    *range = clutch_1d(1);
    range->dimensions = read_sizes(&input, least, range->size, COUNT_OF(range->size));
    read_end(&input, "");
    if (range->dimensions == 3)
        *range = clutch_3d(range->size[0], range->size[1], range->size[2]);
    if (varies)
        *varies = input.varies;
    return reader_succeeded(&input, option, "a size", why);
}

static bool is_empty(const clutch_range *range)
{
    return !range->size[0] || !range->size[1] || !range->size[2];
}

bool space_admits(const space *all, const int64_t *values, clutch_range *global, clutch_range *local,
                  refusal *why)
{
    const request *asked = all->asked;
    scope names = space_scope(all, values);
    for (size_t i = 0; i < asked->restrictions.count; i++)
        if (!meets(asked->restrictions.items[i], &names, why))
            return false;
    /* A candidate that launches nothing could only be wrong, unless the default is as empty. */
    if (!read_range("--global", asked->global, !is_empty(&all->global), &names, global, NULL, why) ||
        !read_range("--local", asked->local, 1, &names, local, NULL, why))
        return false;
    for (size_t i = 0; i < all->arguments.count; i++) {
        const argument *item = &all->arguments.items[i];
        if (item->formula &&
            !(item->role == ROLE_VALUE ? argument_value(item, &names, &(clutch_arg){0}, why)
                                       : argument_shape(item, &names, &(host_array){0}, why)))
            return false;
    }
    return true;
}

void space_adjust(const space *all, const int64_t *values, clutch_arg *args)
{
    scope names = space_scope(all, values);
    for (size_t i = 0; i < all->arguments.count; i++) {
        const argument *item = &all->arguments.items[i];
        if (item->formula && item->role == ROLE_VALUE)
            argument_value(item, &names, &args[i], &(refusal){0});
    }
}

void space_visit_refused(const space *all, size_t limit, refusal_visitor *visit, void *user)
{
    if (limit > all->restricted + all->misshapen)
        limit = all->restricted + all->misshapen;
    for (size_t number = 0; limit && number < all->combinations; number++) {
        int64_t values[CLUTCH_TUNE_MAX_PARAMETERS] = {0};
        refusal why;
        values_of(all, number, values);
        if (!space_admits(all, values, &(clutch_range){0}, &(clutch_range){0}, &why)) {
            visit(user, values, &why);
            limit--;
        }
    }
}

/* The count stops at the largest number, which no buffer can hold. */
static uint64_t element_count(const host_array *array)
{
    uint64_t count = 1;
    for (size_t axis = 0; axis < array->rank; axis++)
        if (__builtin_mul_overflow(count, (uint64_t)array->shape[axis], &count))
            count = UINT64_MAX;
    return count;
}

static void grow_arrays(space *all, const int64_t *values)
{
    scope names = space_scope(all, values);
    for (argument *item = all->arguments.items; item < all->arguments.items + all->arguments.count; item++) {
        if (!item->formula || item->role == ROLE_VALUE)
            continue;
        host_array shaped = item->array;
        if (argument_shape(item, &names, &shaped, &(refusal){0}) &&
            element_count(&shaped) > element_count(&item->array))
            item->array = shaped;
    }
}

static outcome survey(space *all)
{
    const parameter_list *parameters = &all->asked->parameters;
    all->combinations = 1;
    for (size_t i = 0; i < parameters->count; i++)
        if ((all->combinations *= parameters->items[i].count) > MAX_COMBINATIONS)
            return complain(WRONG_CALL, "the parameters have more than %d combinations; tune fewer at a time",
                            MAX_COMBINATIONS);
    for (size_t number = 0; number < all->combinations; number++) {
        int64_t values[CLUTCH_TUNE_MAX_PARAMETERS] = {0};
        refusal why;
        values_of(all, number, values);
        if (space_admits(all, values, &(clutch_range){0}, &(clutch_range){0}, &why))
            grow_arrays(all, values);
        else if (why.restricted)
            all->restricted++;
        else
            all->misshapen++;
    }
    return DONE;
}

/* Reading all with the defaults finds every mistake of syntax, since no part of an expression goes unread. */
static outcome read_default(space *all)
{
    const request *asked = all->asked;
    scope names = space_scope(all, all->defaults);
    refusal why;
    for (size_t i = 0; i < asked->restrictions.count; i++) {
        if (meets(asked->restrictions.items[i], &names, &why))
            continue;
        if (!why.restricted)
            return complain_of(&why);
        return complain(WRONG_CALL, "%s for the default, which is the first value of each --param",
                        why.reason);
    }
    bool local_varies = false;
    if (!read_range("--global", asked->global, 0, &names, &all->global, &all->global_varies, &why) ||
        !read_range("--local", asked->local, 1, &names, &all->local, &local_varies, &why))
        return complain_of(&why);
    if (asked->local && all->local.dimensions != all->global.dimensions)
        return complain(WRONG_CALL, "--global has %zu dimensions, but --local has %zu",
                        all->global.dimensions, all->local.dimensions);
    if (local_varies && asked->any_group)
        return complain(WRONG_CALL, "--any-group searches the group, so --local cannot name a --param");
    return arguments_parse(asked->operands + FIRST_ARGUMENT, asked->operand_count - FIRST_ARGUMENT, &names,
                           &all->arguments);
}

outcome space_open(const request *asked, space *all)
{
    *all = (space){.asked = asked};
    values_of(all, 0, all->defaults);
    outcome result = macros_collect(asked->build_options, &all->macros);
    if (!result)
        result = read_default(all);
    return result ? result : survey(all);
}

void space_release(space *all)
{
    arguments_release(&all->arguments);
    macros_release(&all->macros);
}
