/* The steps of the scenario. */
#include "scenario.h"

#include <clutch/opencl.h>

#include <string.h>

#define TRY(call)                      \
    do {                               \
        clutch_status failed = (call); \
        if (failed)                    \
            return failed;             \
    } while (0)

static const int32_t numbers[SCENARIO_ITEMS] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
static const char source[] = "#include \"types.h\"\n"
                             "kernel void scale(global VALUE *x, int by, local int *room) { x[0] *= by; }";

static void expect_numbers(scenario *play, const void *data)
{
    play->wrong_results |= memcmp(data, numbers, sizeof numbers) != 0;
}

static bool device_has(const scenario *play, uint32_t feature)
{
    return clutch_device_get_info(clutch_context_device(play->context))->features & feature;
}

static void ignore_print(void *user, const char *text, size_t size)
{
    (void)user, (void)text, (void)size;
}

static void ignore_log(void *user, clutch_log_level level, const char *message)
{
    (void)user, (void)level, (void)message;
}

static clutch_status open_context(scenario *play)
{
    const clutch_device *device = NULL;
    TRY(clutch_driver_create(NULL, &play->driver));
    TRY(clutch_driver_choose(play->driver, "gpu", 0, &device));
    TRY(clutch_cache_create(
        &(clutch_cache_desc){.dir = play->cache_dir, .log = ignore_log, .log_level = CLUTCH_LOG_DEBUG},
        &play->cache));
    clutch_context_desc desc = {.driver = play->driver,
                                .cache = play->cache,
                                .log = ignore_log,
                                .log_level = CLUTCH_LOG_DEBUG,
                                .quirks = "max_in_flight=2",
                                .performance = CLUTCH_HINT_HIGH,
                                .priority = CLUTCH_HINT_LOW,
                                .print = ignore_print};
    TRY(clutch_context_create(&desc, &play->context));
    play->queue = clutch_context_queue(play->context);
    return clutch_queue_create(play->context, &(clutch_queue_desc){.label = "second"}, &play->second_queue);
}

static clutch_status set_options(scenario *play)
{
    TRY(clutch_options_create(&play->options));
    TRY(clutch_options_create(&play->more_options));
    TRY(clutch_options_add(play->options, "-cl-mad-enable -D A=1"));
    TRY(clutch_options_define(play->more_options, "TEXT", "\"two words\""));
    TRY(clutch_options_define_int(play->more_options, "A", 2));
    TRY(clutch_options_define_float(play->more_options, "B", 0.1F));
    TRY(clutch_options_add_include_dir(play->more_options, "headers"));
    return clutch_options_merge(play->options, play->more_options);
}

static clutch_status build_named(scenario *play, clutch_context *context, clutch_program **program)
{
    clutch_program_desc desc = {.source_name = "scale.cl", .flags = CLUTCH_BUILD_DEVICE_MACROS};
    TRY(clutch_context_add_source(context, "types.h", "typedef int VALUE;", 0));
    TRY(clutch_context_add_source(context, "scale.cl", source, 0));
    TRY(clutch_options_text(play->options, &desc.options));
    return clutch_program_create(context, &desc, program);
}

static clutch_status build_programs(scenario *play)
{
    TRY(build_named(play, play->context, &play->program));
    TRY(clutch_kernel_create(play->context, &(clutch_kernel_desc){.program = play->program, .name = "scale"},
                             &play->kernel));
    TRY(clutch_program_create(play->context, &(clutch_program_desc){.file = play->file},
                              &play->file_program));
    clutch_program_desc desc = {0};
    TRY(clutch_program_binary(play->program, &desc.binary, &desc.size));
    return clutch_program_create(play->context, &desc, &play->binary_program);
}

static clutch_status name_programs(scenario *play)
{
    size_t count = 0;
    TRY(clutch_context_add_program(play->context, "mine", play->program));
    TRY(clutch_context_find_program(play->context, "mine", &play->found_program));
    TRY(clutch_context_drop_program(play->context, play->file_program));
    TRY(clutch_context_list_programs(play->context, NULL, 0, &count));
    play->wrong_results |= count != 2 || play->found_program != play->program;
    return CLUTCH_OK;
}

static clutch_status move_buffers(scenario *play)
{
    clutch_buffer_desc desc = {.size = sizeof numbers, .host_visible = true, .label = "numbers"};
    void *mapped = NULL;
    TRY(clutch_buffer_create(play->context, &desc, &play->buffer));
    TRY(clutch_buffer_create(play->context, &desc, &play->second_buffer));
    TRY(clutch_buffer_fill(play->queue, play->buffer, numbers, sizeof *numbers, desc.size, NULL));
    TRY(clutch_buffer_write(play->queue, play->buffer, numbers, desc.size / 4,
                            &(clutch_buffer_transfer){.rows = 4}));
    TRY(clutch_buffer_copy(play->queue, play->second_buffer, play->buffer, desc.size, NULL));
    TRY(clutch_buffer_read(play->queue, play->second_buffer, play->host, desc.size, NULL));
    expect_numbers(play, play->host);
    TRY(clutch_buffer_map(play->queue, play->buffer, CLUTCH_ACCESS_READ, desc.size, NULL, &mapped));
    expect_numbers(play, mapped);
    return clutch_buffer_unmap(play->queue, play->buffer, mapped, NULL);
}

static clutch_status move_images(scenario *play)
{
    clutch_image_desc desc = {.width = 2, .height = 2, .type = CLUTCH_I32};
    void *mapped = NULL;
    size_t pitch = 0;
    memset(play->host, 0, sizeof play->host);
    TRY(clutch_image_create(play->context, &desc, &play->image));
    TRY(clutch_image_create(play->context, &desc, &play->second_image));
    TRY(clutch_image_fill(play->queue, play->image, numbers, NULL));
    TRY(clutch_image_write(play->queue, play->image, numbers, NULL));
    TRY(clutch_image_copy(play->queue, play->second_image, play->image, NULL));
    TRY(clutch_image_read(play->queue, play->second_image, play->host, NULL));
    expect_numbers(play, play->host);
    TRY(clutch_image_map(play->queue, play->image, CLUTCH_ACCESS_READ, NULL, &mapped, &pitch));
    return clutch_image_unmap(play->queue, play->image, mapped, NULL);
}

static clutch_status launch_across_queues(scenario *play)
{
    clutch_event *waits[20];
    bool done = false;
    TRY(clutch_event_create(play->context, &play->gate));
    clutch_launch launch = {.global = clutch_1d(SCENARIO_ITEMS),
                            .wait = &play->gate,
                            .wait_count = 1,
                            .event = &play->launched,
                            .batch_modifier = device_has(play, CLUTCH_FEATURE_BATCH_MODIFIER)};
    TRY(clutch_run(play->queue, play->kernel, CLUTCH_ARGS(play->buffer, 1, clutch_arg_local(64)), &launch));
    for (size_t i = 0; i < COUNT_OF(waits); i++)
        waits[i] = play->launched;
    TRY(clutch_queue_barrier(play->second_queue, waits, COUNT_OF(waits), NULL));
    TRY(clutch_event_poll(play->launched, &done));
    play->wrong_results |= done;
    TRY(clutch_event_signal(play->gate));
    TRY(clutch_event_wait(play->launched));
    for (int i = 0; i < 3; i++)
        TRY(clutch_run(play->second_queue, play->kernel, CLUTCH_ARGS(play->buffer, i, clutch_arg_local(64)),
                       &(clutch_launch){.global = clutch_1d((size_t)i)}));
    TRY(clutch_queue_flush(play->queue));
    return clutch_queue_finish(play->second_queue);
}

static clutch_status reuse_memory(scenario *play)
{
    for (int i = 0; i < 3; i++) {
        clutch_buffer *buffer = NULL;
        TRY(clutch_buffer_create(play->context, &(clutch_buffer_desc){.size = sizeof numbers}, &buffer));
        clutch_status status =
            clutch_buffer_copy(play->second_queue, buffer, play->second_buffer, sizeof numbers, NULL);
        clutch_buffer_release(buffer);
        TRY(status);
        TRY(clutch_queue_finish(play->second_queue));
    }
    return clutch_context_trim_memory(play->context, 0);
}

static clutch_status view_a_plan(scenario *play)
{
    clutch_plan_tensor tensors[] = {{.size = 4096}, {.size = 4096}};
    clutch_plan_desc plan = {.alignment = 4096};
    size_t sizes[COUNT_OF(tensors)];
    size_t count = 0;
    TRY(clutch_plan(tensors, COUNT_OF(tensors), &plan, sizes, &count));
    TRY(clutch_buffer_create(play->context, &(clutch_buffer_desc){.size = sizes[0]}, &play->arena));
    TRY(clutch_buffer_view(play->arena, tensors[1].offset, tensors[1].size, &play->part));
    TRY(clutch_buffer_copy_from_image(play->queue, play->part, play->image, NULL));
    TRY(clutch_buffer_read(play->queue, play->part, play->host, sizeof numbers, NULL));
    expect_numbers(play, play->host);
    clutch_image_desc desc = {.width = 2, .height = 2};
    TRY(clutch_image_fits(play->context, &desc, NULL));
    return device_has(play, CLUTCH_FEATURE_IMAGE_FROM_BUFFER)
               ? clutch_image_view(play->arena, &desc, &play->image_view)
               : CLUTCH_OK;
}

static clutch_status pin_and_import(scenario *play)
{
    TRY(clutch_pinned_create(play->context, sizeof numbers, &play->pinned));
    memcpy(play->lent, numbers, sizeof numbers);
    TRY(clutch_buffer_import(play->context, &(clutch_import_desc){.host = play->lent, .size = sizeof numbers},
                             &play->imported, NULL));
    TRY(clutch_buffer_read(play->queue, play->imported, clutch_pinned_address(play->pinned), sizeof numbers,
                           NULL));
    expect_numbers(play, clutch_pinned_address(play->pinned));
    return CLUTCH_OK;
}

/* The launch is still queued when the memory is released. */
static clutch_status share_virtual_memory(scenario *play)
{
    clutch_buffer_desc desc = {.size = sizeof numbers, .data = numbers, .svm = CLUTCH_SVM_COARSE};
    if (!device_has(play, CLUTCH_FEATURE_SVM_COARSE))
        return CLUTCH_OK;
    TRY(clutch_buffer_create(play->context, &desc, &play->svm));
    return clutch_run(play->second_queue, play->kernel, CLUTCH_ARGS(play->svm, 2, clutch_arg_local(64)),
                      &(clutch_launch){.global = clutch_1d(1), .reached = &play->svm, .reached_count = 1});
}

static clutch_status wrap_handles(scenario *play)
{
    clutch_context_desc desc = {.driver = play->driver, .cache = play->cache};
    TRY(clutch_context_wrap(clutch_context_handle(play->context), NULL, clutch_queue_handle(play->queue),
                            &desc, &play->wrapped_context));
    clutch_context *other = play->wrapped_context;
    TRY(clutch_queue_wrap(other, clutch_queue_handle(play->second_queue), &play->wrapped_queue));
    TRY(clutch_event_wrap(other, clutch_event_handle(play->launched), &play->wrapped_event));
    TRY(clutch_program_wrap(other, clutch_program_handle(play->program), &play->wrapped_program));
    TRY(clutch_kernel_wrap(other, clutch_kernel_handle(play->kernel), &play->wrapped_kernel));
    TRY(clutch_buffer_wrap(other, clutch_buffer_handle(play->buffer, NULL), &play->wrapped_buffer));
    return clutch_image_wrap(other, clutch_image_handle(play->image, NULL), &play->wrapped_image);
}

static clutch_status start_warm(scenario *play)
{
    clutch_cache_stats stats;
    TRY(clutch_context_shared(&(clutch_context_desc){.driver = play->driver, .cache = play->cache},
                              &play->shared));
    TRY(build_named(play, play->shared, &play->cached_program));
    return clutch_context_cache_stats(play->shared, &stats);
}

/* Whatever the key, so the library must tell another's entry from the one that it wants. */
static size_t get_from_shelf(void *user, const char *key, void *value, size_t capacity)
{
    (void)key;
    const scenario *play = user;
    if (value && play->shelf_size <= capacity)
        memcpy(value, play->shelf, play->shelf_size);
    return play->shelf_size;
}

static bool put_on_shelf(void *user, const char *key, const void *value, size_t size)
{
    (void)key;
    scenario *play = user;
    play->shelf_size = size <= sizeof play->shelf ? size : 0;
    memcpy(play->shelf, value, play->shelf_size);
    return play->shelf_size == size;
}

static clutch_status exchange_bundles(scenario *play)
{
    clutch_cache *cache = clutch_context_cache(play->context);
    clutch_bundle file = {.file = play->bundle_file};
    TRY(clutch_context_flush_cache(play->context));
    TRY(clutch_cache_export(cache, &play->bundle, NULL));
    TRY(clutch_cache_export(cache, &file, NULL));
    TRY(clutch_cache_import(cache, &file, NULL));
    TRY(clutch_cache_create(
        &(clutch_cache_desc){.get = get_from_shelf, .put = put_on_shelf, .storage_user = play},
        &play->own_cache));
    TRY(clutch_cache_import(play->own_cache, &play->bundle, NULL));
    return clutch_cache_attach(play->own_cache, &file);
}

static clutch_status build_batch(scenario *play)
{
    const clutch_program_desc programs[] = {{.file = play->file}, {.file = play->file, .options = "-D NEW"}};
    TRY(clutch_context_create(&(clutch_context_desc){.driver = play->driver, .cache = play->own_cache},
                              &play->own_context));
    TRY(clutch_batch_create(play->own_context, programs, COUNT_OF(programs), NULL, &play->batch));
    TRY(clutch_batch_wait(play->batch));
    return clutch_batch_program(play->batch, 1, &play->batch_program);
}

static clutch_visit check_entry(void *user, const clutch_cache_entry *entry)
{
    ((scenario *)user)->wrong_results |= strstr(entry->damage, "checksum") != NULL;
    return CLUTCH_VISIT_NEXT;
}

static clutch_status manage_cache(scenario *play)
{
    clutch_cache *cache = clutch_context_cache(play->context);
    TRY(clutch_cache_visit(cache, true, check_entry, play));
    return clutch_cache_trim(cache, 1);
}

static clutch_status record_and_replay(scenario *play)
{
    clutch_launch launch = {.global = clutch_1d(1), .label = "recorded"};
    TRY(clutch_recording_create(play->context, NULL, &play->recording));
    TRY(clutch_record_buffer_copy(play->recording, CLUTCH_APPEND, play->part, play->second_buffer,
                                  sizeof numbers, NULL));
    for (int i = 0; i < 2; i++) {
        TRY(clutch_record_run(play->recording, i ? 1 : CLUTCH_APPEND, play->kernel,
                              CLUTCH_ARGS(play->buffer, i, clutch_arg_local(64)), &launch));
        TRY(clutch_replay(play->queue, play->recording, &play->launched, 1, NULL));
    }
    TRY(clutch_buffer_read(play->queue, play->part, play->host, sizeof numbers, NULL));
    expect_numbers(play, play->host);
    return CLUTCH_OK;
}

static void check_total(void *user, const clutch_profile_total *total)
{
    ((scenario *)user)->wrong_results |= total->count + total->untimed != 1;
}

static clutch_status profile_and_trace(scenario *play)
{
    clutch_context_desc desc = {.driver = play->driver, .cache = play->cache, .trace_file = play->trace_file};
    uint64_t time = 0;
    TRY(clutch_context_create(&desc, &play->traced_context));
    clutch_context *context = play->traced_context;
    TRY(clutch_buffer_create(context, &(clutch_buffer_desc){.size = sizeof numbers}, &play->traced_buffer));
    TRY(clutch_buffer_write(clutch_context_queue(context), play->traced_buffer, numbers, sizeof numbers,
                            &(clutch_buffer_transfer){.event = &play->timed}));
    TRY(clutch_event_time(play->timed, &time));
    return clutch_context_visit_totals(context, true, check_total, play);
}

static bool stop_tuning(void *user, size_t done, size_t total)
{
    (void)user, (void)total;
    return done < 1;
}

/* Every call is disturbed in turn, so the search is cut short. */
static clutch_status tune_briefly(scenario *play)
{
    clutch_tune_problem problem = {.program = &(clutch_program_desc){.file = play->file},
                                   .kernel_name = "probe",
                                   .global = clutch_1d(2)};
    clutch_tune_settings settings;
    clutch_status status = clutch_tune(play->queue, &problem, CLUTCH_ARGS(play->buffer),
                                       &(clutch_tune_desc){.progress = stop_tuning}, &settings);
    TRY(status == CLUTCH_CANCELLED ? CLUTCH_OK : status);
    return clutch_tune_lookup(play->context, &problem, &settings, &play->tuned_kernel);
}

static clutch_status plan_and_keep(scenario *play)
{
    const clutch_launch launch = {.global = clutch_1d(1)};
    TRY(clutch_pool_create(play->context, NULL, &play->pool));
    TRY(clutch_buffer_create(play->context,
                             &(clutch_buffer_desc){.size = 4, .data = numbers, .pool = play->pool},
                             &play->planned));
    TRY(clutch_image_create(
        play->context,
        &(clutch_image_desc){
            .width = 2, .height = 2, .depth = 2, .kind = CLUTCH_IMAGE_3D, .pool = play->pool},
        &play->planned_image));
    TRY(clutch_kernel_set_raw_arg(play->kernel, 0, sizeof(cl_mem),
                                  &(cl_mem){clutch_buffer_handle(play->planned, NULL)}));
    TRY(clutch_kernel_set_args(play->kernel, 1, CLUTCH_ARGS(1, clutch_arg_local(64))));
    TRY(clutch_run(play->queue, play->kernel, NULL, 0, &launch));
    return clutch_record_run(play->recording, CLUTCH_APPEND, play->kernel, NULL, 0, &launch);
}

static clutch_status keep_a_model(scenario *play)
{
    TRY(clutch_context_put_choice(play->context, "variant", numbers, sizeof numbers));
    TRY(clutch_context_export(play->context, NULL, &play->model, NULL));
    TRY(clutch_context_import(play->own_context, &play->model, NULL));
    TRY(clutch_context_get_choice(play->context, "variant", play->host, sizeof numbers, NULL));
    expect_numbers(play, play->host);
    return CLUTCH_OK;
}

/* The queue's end waits for this work, which only the release of its event lets go. */
static clutch_status abandon_a_gate(scenario *play)
{
    clutch_event *gate = NULL;
    TRY(clutch_event_create(play->context, &gate));
    clutch_status status = clutch_queue_barrier(play->queue, &gate, 1, NULL);
    clutch_event_release(gate);
    return status;
}

#define STEP(function)      \
    {                       \
#function, function \
    }
static const struct {
    const char *name;
    clutch_status (*take)(scenario *play);
} steps[] = {
    STEP(open_context),      STEP(set_options),       STEP(build_programs),       STEP(name_programs),
    STEP(move_buffers),      STEP(move_images),       STEP(launch_across_queues), STEP(wrap_handles),
    STEP(start_warm),        STEP(exchange_bundles),  STEP(build_batch),          STEP(manage_cache),
    STEP(reuse_memory),      STEP(view_a_plan),       STEP(pin_and_import),       STEP(share_virtual_memory),
    STEP(record_and_replay), STEP(profile_and_trace), STEP(tune_briefly),         STEP(plan_and_keep),
    STEP(keep_a_model),      STEP(abandon_a_gate),
};

scenario *scenario_new(void)
{
    static unsigned made;
    static const char *file;
    if (!file) {
        test_write_text("kernels/value.h", "#define VALUE 1\n");
        file = test_write_text("kernels/probe.cl", "#include \"value.h\"\n" TEST_PROBE_SOURCE);
    }
    scenario *play = test_alloc(sizeof *play);
    play->cache_dir = test_path(test_format("caches/%u", made++));
    play->bundle_file = test_path(test_format("bundle-%u", made));
    play->trace_file = test_path(test_format("trace-%u.json", made));
    play->file = file;
    return play;
}

clutch_status scenario_run(scenario *play)
{
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        play->step = steps[i].name;
        TRY(steps[i].take(play));
    }
    return CLUTCH_OK;
}

#define RELEASE_EACH(kind, ...)                        \
    do {                                               \
        clutch_##kind *objects[] = {__VA_ARGS__};      \
        for (size_t i = 0; i < COUNT_OF(objects); i++) \
            clutch_##kind##_release(objects[i]);       \
    } while (0)

/* Owners go before what they own, which is the harder order. */
void scenario_release(scenario *play)
{
    clutch_event_release(play->gate);
    clutch_driver_release(play->driver);
    RELEASE_EACH(cache, play->cache, play->own_cache);
    clutch_bundle_free(&play->bundle);
    RELEASE_EACH(context, play->own_context, play->context, play->shared, play->wrapped_context,
                 play->traced_context);
    clutch_batch_release(play->batch);
    clutch_bundle_free(&play->model);
    clutch_pool_release(play->pool);
    clutch_buffer_release(play->planned);
    clutch_image_release(play->planned_image);
    RELEASE_EACH(queue, play->second_queue, play->wrapped_queue);
    RELEASE_EACH(options, play->options, play->more_options);
    RELEASE_EACH(program, play->program, play->file_program, play->binary_program, play->found_program,
                 play->cached_program, play->wrapped_program, play->batch_program);
    RELEASE_EACH(kernel, play->kernel, play->wrapped_kernel, play->tuned_kernel);
    RELEASE_EACH(buffer, play->buffer, play->second_buffer, play->wrapped_buffer, play->arena, play->part,
                 play->svm, play->imported, play->traced_buffer);
    clutch_pinned_release(play->pinned);
    RELEASE_EACH(image, play->image, play->second_image, play->wrapped_image, play->image_view);
    RELEASE_EACH(event, play->launched, play->wrapped_event, play->timed);
    clutch_recording_release(play->recording);
}

void scenario_check(const scenario *play, clutch_status status, const fake_controls *fake,
                    const char *profile, uint64_t fault)
{
    const char *problem = play->wrong_results               ? "the results are wrong"
                          : *fake->violations()             ? fake->violations()
                          : fake->live(FAKE_ANY_KIND)       ? "driver objects are left"
                          : status && !*clutch_last_error() ? "the error has no text"
                                                            : NULL;
    if (problem)
        test_fail("on %s, with fault %u, in %s: %s (%s: %s)", profile, (unsigned)fault, play->step, problem,
                  clutch_status_name(status), clutch_last_error());
}
