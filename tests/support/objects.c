/* The library's objects, made or the case fails, and released when it ends. */
#include "support/test.h"

#include <string.h>

#define DEFINE_RELEASE(kind)                 \
    static void release_##kind(void *object) \
    {                                        \
        clutch_##kind##_release(object);     \
    }

DEFINE_RELEASE(context)
DEFINE_RELEASE(cache)
DEFINE_RELEASE(queue)
DEFINE_RELEASE(program)
DEFINE_RELEASE(kernel)
DEFINE_RELEASE(buffer)
DEFINE_RELEASE(image)

static clutch_context *default_context;

static void forget_default_context(void *unused)
{
    (void)unused;
    default_context = NULL;
}

clutch_context *test_context(void)
{
    if (!default_context) {
        default_context = test_new_context(NULL);
        test_defer(forget_default_context, NULL);
    }
    return default_context;
}

clutch_queue *test_queue(void)
{
    return clutch_context_queue(test_context());
}

const clutch_device_info *test_device(void)
{
    return clutch_device_get_info(clutch_context_device(test_context()));
}

void test_require(uint32_t features)
{
    uint32_t missing = features & ~test_device()->features;
    if (missing)
        test_skip("%s has no %s", test_device()->name, clutch_feature_name(missing & (0U - missing)));
}

bool test_driver_is(const char *driver)
{
    return strcmp(clutch_device_get_identity(clutch_context_device(test_context()))->driver, driver) == 0;
}

void test_skip_on(const char *driver, const char *reason)
{
    if (test_driver_is(driver))
        test_skip("%s: %s", driver, reason);
}

clutch_cache *test_new_cache(const clutch_cache_desc *desc)
{
    clutch_cache *cache = NULL;
    assert_ok(clutch_cache_create(desc, &cache));
    test_defer(release_cache, cache);
    return cache;
}

clutch_cache *test_cache(const char *dir, clutch_cache_mode mode)
{
    return test_new_cache(&(clutch_cache_desc){.dir = dir, .mode = mode, .log = test_log});
}

clutch_context *test_new_context(const clutch_context_desc *desc)
{
    clutch_context *context = NULL;
    assert_ok(clutch_context_create(desc, &context));
    test_defer(release_context, context);
    return context;
}

clutch_queue *test_new_queue(void)
{
    clutch_queue *queue = NULL;
    assert_ok(clutch_queue_create(test_context(), NULL, &queue));
    test_defer(release_queue, queue);
    return queue;
}

clutch_program *test_program(clutch_context *context, const clutch_program_desc *desc)
{
    clutch_program *program = NULL;
    assert_ok(clutch_program_create(context, desc, &program));
    test_defer(release_program, program);
    assert_ok(clutch_context_flush_cache(context));
    return program;
}

clutch_kernel *test_kernel_of(clutch_context *context, clutch_program *program, const char *name)
{
    clutch_kernel *kernel = NULL;
    assert_ok(
        clutch_kernel_create(context, &(clutch_kernel_desc){.name = name, .program = program}, &kernel));
    test_defer(release_kernel, kernel);
    return kernel;
}

clutch_kernel *test_kernel(const char *source, const char *name)
{
    clutch_context *context = test_context();
    return test_kernel_of(context, test_program(context, &(clutch_program_desc){.source = source}), name);
}

clutch_buffer *test_buffer(size_t size, const void *data)
{
    clutch_buffer *buffer = NULL;
    assert_ok(
        clutch_buffer_create(test_context(), &(clutch_buffer_desc){.size = size, .data = data}, &buffer));
    test_defer(release_buffer, buffer);
    return buffer;
}

clutch_image *test_image(const clutch_image_desc *desc)
{
    clutch_image *image = NULL;
    assert_ok(clutch_image_create(test_context(), desc, &image));
    test_defer(release_image, image);
    return image;
}

void *test_contents(clutch_buffer *buffer)
{
    void *contents = test_alloc(clutch_buffer_get_info(buffer)->size);
    assert_ok(clutch_buffer_read(test_queue(), buffer, contents, clutch_buffer_get_info(buffer)->size, NULL));
    return contents;
}

static void release_slot(void *slot)
{
    clutch_event_release(*(clutch_event **)slot);
}

clutch_event **test_event_slot(void)
{
    void *slot = test_alloc(sizeof(clutch_event *));
    test_defer(release_slot, slot);
    return (clutch_event **)slot;
}

clutch_event *test_user_event(void)
{
    clutch_context *context = test_context();
    clutch_event **slot = test_event_slot();
    assert_ok(clutch_event_create(context, slot));
    return *slot;
}

clutch_cache_stats test_cache_stats(const clutch_context *context)
{
    clutch_cache_stats stats;
    assert_ok(clutch_context_cache_stats(context, &stats));
    return stats;
}

/* It keeps no object, so that a case can see the context end. */
const int32_t *test_probe(clutch_context *context, clutch_program *program)
{
    const size_t size = 64 * sizeof(int32_t);
    int32_t *values = test_alloc(size);
    clutch_queue *queue = clutch_context_queue(context);
    clutch_kernel *kernel = NULL;
    clutch_buffer *out = NULL;
    assert_ok(
        clutch_kernel_create(context, &(clutch_kernel_desc){.name = "probe", .program = program}, &kernel));
    assert_ok(clutch_buffer_create(context, &(clutch_buffer_desc){.size = size, .data = values}, &out));
    assert_ok(clutch_run(queue, kernel, CLUTCH_ARGS(out), &(clutch_launch){.global = clutch_1d(1)}));
    assert_ok(clutch_buffer_read(queue, out, values, size, NULL));
    clutch_buffer_release(out);
    clutch_kernel_release(kernel);
    return values;
}
