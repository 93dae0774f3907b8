/* One start of an application on the fake driver, and a look at its folder. */
#include "start.h"

#include <string.h>

const fake_controls *fake;

void use_fake(void)
{
    fake = fake_use(FAKE_LIBRARY, "mali-g78");
}

const clutch_program_desc *numbered(unsigned number)
{
    clutch_program_desc *desc = test_alloc(sizeof *desc);
    desc->source = TEST_PROBE_SOURCE "kernel void other(global float *x, float by) { x[0] *= by; }\n";
    desc->label = test_format("%04u", number);
    desc->options = test_format("-D VALUE=1%s", desc->label);
    return desc;
}

clutch_cache_stats start_with(const clutch_context_desc *settings, const clutch_program_desc *desc)
{
    clutch_context *context = NULL;
    clutch_program *program = NULL;
    clutch_kernel *kernel = NULL;
    uint64_t compiles = fake->counts().source_builds;
    assert_ok(clutch_context_create(settings, &context));
    assert_ok(clutch_program_create(context, desc, &program));
    assert_ok(
        clutch_kernel_create(context, &(clutch_kernel_desc){.program = program, .name = "probe"}, &kernel));
    clutch_cache_stats stats = test_cache_stats(context);
    clutch_kernel_release(kernel);
    clutch_program_release(program);
    clutch_context_release(context);
    assert_int_equal(stats.hits + stats.misses + stats.bypassed, 1);
    assert_int_equal(fake->counts().source_builds - compiles, !stats.hits);
    assert_in_range(stats.stored, 0, stats.misses);
    return stats;
}

clutch_cache_stats start(clutch_cache *cache, const clutch_program_desc *desc)
{
    return start_with(&(clutch_context_desc){.cache = cache, .log = test_log, .log_level = CLUTCH_LOG_DEBUG},
                      desc);
}

clutch_cache *cache_in(const char *folder)
{
    return test_new_cache(&(clutch_cache_desc){.dir = test_path(folder), .log = test_log});
}

static clutch_visit note_entry(void *user, const clutch_cache_entry *entry)
{
    survey *all = user;
    bool program = entry->kind == CLUTCH_ENTRY_PROGRAM;
    all->programs += program;
    all->tunings += !program;
    all->damaged += *entry->damage != '\0';
    all->bytes += program ? entry->size : 0;
    all->path = test_format("%s/%.2s/%s", program ? "programs" : "tuning", entry->key, entry->key);
    all->key = test_format("%s", entry->key);
    all->label = test_format("%s", entry->label);
    all->device = test_format("%s", entry->device);
    all->details = test_format("%s", entry->details);
    return CLUTCH_VISIT_NEXT;
}

survey survey_of(clutch_cache *cache)
{
    survey all = {.path = ""};
    assert_ok(clutch_cache_visit(cache, true, note_entry, &all));
    all.path = test_format("%s/%s", clutch_cache_get_info(cache)->dir, all.path);
    return all;
}

size_t count_warnings(void)
{
    size_t count = 0;
    for (const char *at = strstr(test_logged(), "warn: "); at; at = strstr(at + 1, "warn: "))
        count++;
    return count;
}
