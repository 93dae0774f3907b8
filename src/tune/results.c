/* Stores and loads what is known of a problem. The context keeps a copy, which serves with no cache. */
#include "tune/results.h"

#include "launch/grid.h"

#include <inttypes.h>
#include <stdlib.h>

enum { WINNER = CLUTCH__FIELD_OWN, DEFAULT_TIME, FINISHED, TRIALS, EFFORT, LESSER_TRIALS };

typedef struct kept {
    clutch__node node;
    size_t size;
    char payload[];
} kept;

static void put_trials(clutch__text *out, uint32_t tag, const clutch__trial *trials, size_t count,
                       size_t values)
{
    clutch__text bytes = {0};
    for (const clutch__trial *trial = trials; count--; trial++) {
        clutch__put_u32(&bytes, (uint32_t)values);
        for (size_t i = 0; i < values; i++)
            clutch__put_u64(&bytes, (uint64_t)trial->values[i]);
        for (size_t i = 0; i < 3; i++)
            clutch__put_u32(&bytes, trial->local[i]);
        clutch__put_u32(&bytes, (uint32_t)trial->batch_modifier);
        clutch__put_u64(&bytes, trial->time);
    }
    clutch__put_field(out, tag, bytes.data, bytes.size);
    out->failed |= bytes.failed;
    clutch__text_free(&bytes);
}

static bool take_trial(clutch__bytes *in, size_t values, clutch__trial *trial)
{
    *trial = (clutch__trial){0};
    if (clutch__take_u32(in) != values)
        return false;
    for (size_t i = 0; i < values; i++)
        trial->values[i] = (int64_t)clutch__take_u64(in);
    for (size_t i = 0; i < 3; i++)
        trial->local[i] = clutch__take_u32(in);
    trial->batch_modifier = (int32_t)clutch__take_u32(in);
    trial->time = clutch__take_u64(in);
    return !in->failed;
}

static void describe(const clutch__problem *problem, const clutch__results *results, clutch__text *out)
{
    const clutch_tune_problem *given = &problem->given;
    clutch_tune_settings best = clutch__best_settings(problem, results);
    char sizes[CLUTCH__SIZES_TEXT_SIZE];
    clutch__text_format(out, "%s over %s%s%s: ", given->kernel_name,
                        clutch__sizes_text(given->global.size, given->global.dimensions, sizes),
                        given->tag ? ", " : "", given->tag ? given->tag : "");
    for (size_t i = 0; i < given->parameter_count; i++)
        clutch__text_format(out, "%s=%" PRId64 " ", given->parameters[i].name, best.values[i]);
    clutch__text_format(out, "group %s",
                        best.local.dimensions && best.local.dimensions <= 3
                            ? clutch__sizes_text(best.local.size, best.local.dimensions, sizes)
                            : "left to the driver");
    if (best.batch_modifier)
        clutch__text_format(out, ", batch modifier %d", (int)best.batch_modifier);
    clutch__text_format(out, "; %" PRIu64 " ns against the default's %" PRIu64 ", after %zu trials%s",
                        best.time, best.default_time, results->count, results->finished ? "" : " so far");
}

static void keep_copy(clutch_context *context, const clutch__stored *entry)
{
    kept *copy = malloc(sizeof *copy + entry->payload.size);
    clutch__lock(&context->mutex);
    free(clutch__table_remove(&context->tunings, &entry->key));
    if (copy) {
        copy->node.key = entry->key;
        copy->size = entry->payload.size;
        memcpy(copy->payload, entry->payload.data, copy->size);
        clutch__table_insert(&context->tunings, &copy->node);
    }
    clutch__unlock(&context->mutex);
}

void clutch__results_save(const clutch__problem *problem, const clutch__results *results, const char *label)
{
    clutch_context *context = problem->context;
    size_t values = problem->given.parameter_count;
    clutch__text details = {0};
    clutch__text fields = {0};
    describe(problem, results, &details);
    clutch__put_string_field(&fields, CLUTCH__FIELD_LABEL, label ? label : problem->given.kernel_name);
    clutch__put_string_field(&fields, CLUTCH__FIELD_DEVICE, context->device->info.name);
    clutch__put_string_field(&fields, CLUTCH__FIELD_DETAILS, clutch__text_string(&details));
    put_trials(&fields, WINNER, &results->winner, results->has_winner, values);
    clutch__put_number_field(&fields, DEFAULT_TIME, results->default_time);
    clutch__put_number_field(&fields, FINISHED, results->finished);
    put_trials(&fields, TRIALS, results->trials, results->count, values);
    clutch__put_number_field(&fields, EFFORT, results->effort);
    clutch__put_number_field(&fields, LESSER_TRIALS, results->lesser_trials);
    clutch__stored entry = {CLUTCH_ENTRY_TUNING, 0, problem->key, clutch__bytes_of(fields.data, fields.size)};
    if (!fields.failed) {
        keep_copy(context, &entry);
        clutch__store_put(context->cache, &entry);
    }
    clutch__text_free(&details);
    clutch__text_free(&fields);
}

static clutch_status decode(clutch__bytes payload, size_t values, clutch__results *results)
{
    clutch__bytes winner = clutch__field(payload, WINNER);
    clutch__bytes trials = clutch__field(payload, TRIALS);
    results->has_winner = take_trial(&winner, values, &results->winner);
    results->default_time = clutch__number_field(payload, DEFAULT_TIME);
    results->finished = clutch__number_field(payload, FINISHED);
    results->effort = clutch__number_field(payload, EFFORT);
    results->effort = results->effort > 100 ? 100 : results->effort;
    results->lesser_trials = clutch__number_field(payload, LESSER_TRIALS);
    for (clutch__trial trial; take_trial(&trials, values, &trial);) {
        if (!clutch__array_grow(&results->trials, results->count, &results->capacity, sizeof trial))
            return CLUTCH__NO_MEMORY();
        results->trials[results->count++] = trial;
    }
    return CLUTCH_OK;
}

/* Release 1.0 built a program that names no precision in float, and stored its results under that key. */
static clutch_status get_stored(const clutch__problem *problem, clutch__stored *entry, clutch__text *holder)
{
    clutch_context *context = problem->context;
    clutch_status status = clutch__store_get(context->cache, entry, holder);
    if (status != CLUTCH_NOT_FOUND || problem->program.precision || context->target.precision ||
        !clutch__store_readable(context->cache))
        return status;
    status = clutch__problem_key(problem, CLUTCH_PRECISION_FLOAT, &entry->key);
    return status ? status : clutch__store_get(context->cache, entry, holder);
}

clutch_status clutch__results_load(const clutch__problem *problem, clutch__results *results)
{
    clutch_context *context = problem->context;
    clutch__stored entry = {.kind = CLUTCH_ENTRY_TUNING, .key = problem->key};
    clutch__text holder = {0};
    clutch__lock(&context->mutex);
    const kept *copy = (const kept *)clutch__table_find(&context->tunings, &problem->key);
    if (copy)
        clutch__text_append(&holder, copy->payload, copy->size);
    clutch__unlock(&context->mutex);
    entry.payload = clutch__bytes_of(holder.data, holder.size);

    clutch_status status = copy ? clutch__text_status(&holder) : get_stored(problem, &entry, &holder);
    if (!status) {
        status = decode(entry.payload, problem->given.parameter_count, results);
    } else if (status != CLUTCH_OUT_OF_HOST_MEMORY) {
        if (status != CLUTCH_NOT_FOUND)
            clutch__log(&context->logger, CLUTCH_LOG_WARN, "the tuning of \"%s\" cannot be read: %s",
                        problem->given.kernel_name, clutch_last_error());
        status = CLUTCH_OK;
    }
    clutch__text_free(&holder);
    return status;
}

void clutch__results_close(clutch_context *context)
{
    clutch__table_clear(&context->tunings, free);
}
