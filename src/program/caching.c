/* Chooses between the cache, a worker's result and the compiler, and counts why. */
#include "program/saver.h"
#include "program/signature.h"
#include "source/macros.h"

typedef struct load_job {
    clutch_program *program;
    const clutch__recipe *recipe;
} load_job;

/* Some drivers refuse a binary, or crash on it, only when a kernel is made, so each is made once. */
static bool load_record(void *user, const clutch__record *record)
{
    const load_job *job = user;
    clutch_program *program = job->program;
    clutch_status status = clutch__program_load(program, job->recipe, record->binary);
    if (!status)
        status = clutch__make_each_kernel(program->context->api, program->handle, NULL, NULL);
    clutch__text_free(&program->log);
    if (!status) {
        clutch__text_append(&program->signatures, record->answers.data, record->answers.size);
        clutch__text_add(&program->log, record->log);
        status = program->log.failed ? CLUTCH__NO_MEMORY() : clutch__text_status(&program->signatures);
    }
    if (status) {
        if (program->handle)
            program->context->api->clReleaseProgram(program->handle);
        program->handle = NULL;
        clutch__text_free(&program->signatures);
    }
    return !status;
}

static void count_compile(clutch_program *program, const clutch__recipe *recipe, clutch__reason reason)
{
    clutch_context *context = program->context;
    context->programs->reasons[reason]++;
    const char *cause = reason == CLUTCH__DAMAGED || reason == CLUTCH__REFUSED ? clutch_last_error() : "";
    if (reason == recipe->uncacheable)
        cause = clutch__text_string(&recipe->cause);
    else if (reason == CLUTCH__UNSURE_INCLUDE)
        cause = clutch__text_string(&program->reached_include);
    clutch__text why = {0};
    clutch__text_format(&why, "%s%s%s", clutch__reason_text(reason), *cause ? ": " : "", cause);
    clutch__log(&context->logger, CLUTCH_LOG_INFO, "compiling \"%s\": %s", program->info.label,
                clutch__text_string(&why));
    if (clutch__is_miss(reason) || reason == CLUTCH__CACHE_OFF)
        clutch__text_free(&why);
    program->bypass_reason = why;
    program->info.bypass_reason = clutch__text_string(&program->bypass_reason);
    if (reason != CLUTCH__ABSENT || context->logger.level < CLUTCH_LOG_DEBUG)
        return;
    char key[CLUTCH__DIGEST_TEXT_SIZE];
    clutch__text changes = {0};
    clutch__record_explain(context->cache, program->info.label, &recipe->parts, &changes);
    clutch__log(&context->logger, CLUTCH_LOG_DEBUG, "\"%s\" has the key %s; %s", program->info.label,
                clutch__digest_text(&recipe->key, key), clutch__text_string(&changes));
    clutch__text_free(&changes);
}

/* The reason that holds before the cache is asked. */
static clutch__reason reason_to_bypass(clutch_context *context, const clutch__recipe *recipe)
{
    return clutch__store_readable(context->cache) ? recipe->uncacheable : CLUTCH__CACHE_OFF;
}

static bool take_delivery(clutch_program *program, const clutch__recipe *recipe)
{
    clutch_context *context = program->context;
    clutch__record record =
        clutch__record_decode(clutch__bytes_of(program->delivery.data, program->delivery.size));
    if (!record.binary.size) {
        clutch__text_free(&program->delivery);
        return false;
    }
    /* A crash here leaves an emptied entry, which keeps the next start from asking a worker again. */
    int slot = clutch__journal_begin(context->cache, &recipe->key);
    bool loaded = load_record(&(load_job){program, recipe}, &record);
    clutch__journal_end(context->cache, &recipe->key, slot);
    if (loaded) {
        clutch__reason bypass = reason_to_bypass(context, recipe);
        count_compile(program, recipe, bypass ? bypass : CLUTCH__ABSENT);
        context->programs->by_workers++;
        record.parts = recipe->parts;
        record.label = program->info.label;
        if (!bypass)
            context->programs->stored += clutch__record_save(context->cache, &record, 0);
    }
    clutch__text_free(&program->delivery);
    return loaded;
}

bool clutch__cache_may_have(clutch_context *context, const clutch__recipe *recipe)
{
    clutch__stored entry = {.kind = CLUTCH_ENTRY_PROGRAM, .key = recipe->key};
    return !reason_to_bypass(context, recipe) &&
           (clutch__store_has(context->cache, &entry) ||
            (clutch__key_in_float(recipe, &entry.key) && clutch__store_has(context->cache, &entry)));
}

/* Gives no reason if the program now has its handle. */
static clutch__reason try_cache(clutch_program *program, const clutch__recipe *recipe)
{
    clutch_cache *cache = program->context->cache;
    load_job job = {program, recipe};
    clutch__digest earlier;
    clutch__reason reason = clutch__record_load(cache, &recipe->key, load_record, &job, &program->strikes);
    if (reason == CLUTCH__ABSENT && clutch__key_in_float(recipe, &earlier))
        reason = clutch__record_load(cache, &earlier, load_record, &job, &program->strikes);
    /* Only a program that skips its missing headers is ever saved, so a hit needs no such check. */
    if (clutch__is_miss(reason) && clutch__store_writable(cache) &&
        clutch__program_reaches_include(program, recipe))
        return CLUTCH__UNSURE_INCLUDE;
    return reason;
}

clutch_status clutch__program_build(clutch_program *program, const clutch__recipe *recipe)
{
    clutch_context *context = program->context;
    if (recipe->kind == CLUTCH__INPUT_BINARY) {
        program->info.origin = CLUTCH_PROGRAM_BINARY;
        return clutch__program_load(program, recipe,
                                    clutch__bytes_of(recipe->input.data, recipe->input.size));
    }
    if (take_delivery(program, recipe))
        return CLUTCH_OK;
    clutch__reason reason = reason_to_bypass(context, recipe);
    if (!reason)
        reason = try_cache(program, recipe);
    if (!reason) {
        context->programs->hits++;
        program->info.origin = CLUTCH_PROGRAM_CACHED;
        return CLUTCH_OK;
    }
    count_compile(program, recipe, reason);

    bool whole = false;
    clutch__saver_pause(context, true);
    clutch_status status = clutch__program_compile(program, recipe, &whole);
    program->parts = recipe->parts;
    if (!status && whole && clutch__is_miss(reason) && clutch__store_writable(context->cache))
        clutch__saver_take(program);
    clutch__saver_pause(context, false);
    return status;
}

clutch_cache *clutch_context_cache(const clutch_context *context)
{
    return context ? context->cache : NULL;
}

clutch_status clutch_context_cache_stats_sized(const clutch_context *context, clutch_cache_stats *stats,
                                               size_t stats_size)
{
    if (!context || !stats)
        return CLUTCH__NULL("context and stats");
    clutch__programs *programs = context->programs;
    clutch_cache_stats counts = {
        .hits = programs->hits, .stored = programs->stored, .by_workers = programs->by_workers};
    uint64_t *const by_reason[CLUTCH__REASON_COUNT] = {
        [CLUTCH__ABSENT] = &counts.missed_absent,    [CLUTCH__DAMAGED] = &counts.missed_damaged,
        [CLUTCH__REFUSED] = &counts.missed_refused,  [CLUTCH__CRASHED] = &counts.missed_crashed,
        [CLUTCH__CACHE_OFF] = &counts.bypassed_off,  [CLUTCH__UNSURE_INCLUDE] = &counts.bypassed_include,
        [CLUTCH__USES_TIME] = &counts.bypassed_time, [CLUTCH__CRASHED_TWICE] = &counts.bypassed_crashed,
    };
    for (clutch__reason reason = CLUTCH__ABSENT; reason < CLUTCH__OWN_PROGRAM; reason++) {
        *by_reason[reason] = programs->reasons[reason];
        *(clutch__is_miss(reason) ? &counts.misses : &counts.bypassed) += *by_reason[reason];
    }
    return clutch__struct_out(stats, stats_size, &counts, sizeof counts);
}
