/* The memory that ResNet-18's tensors share, on the fake driver. */
#include "checks.h"

#include "fake/client.h"
#include "resnet/activations.h"

#include <string.h>

enum { ALLOCATION_FAILURE = -4, STEM_OUTPUT = 112 * 112 * 64 * 4, POOL_OUTPUT = 56 * 56 * 64 * 4 };

/* Fills each tensor with its own number at its first use, and looks for that at its last. */
static void assert_values_last(clutch_queue *queue, const graph *plan, const activations *placed)
{
    unsigned char *written = test_alloc(STEM_OUTPUT);
    unsigned char *found = test_alloc(STEM_OUTPUT);
    for (size_t step = 0; step < GRAPH_NODES; step++)
        for (size_t i = GRAPH_TENSORS; i-- > 0;) {
            const graph_tensor *tensor = &plan->tensors[i];
            const size_t size = extent_count(tensor->size) * sizeof(float);
            memset(written, (int)i + 1, size);
            if (tensor->first_use == step)
                assert_ok(clutch_buffer_write(queue, placed->tensors[i], written, size, NULL));
            if (tensor->last_use == step) {
                assert_ok(clutch_buffer_read(queue, placed->tensors[i], found, size, NULL));
                assert_true(memcmp(found, written, size) == 0);
            }
        }
}

/* The driver refuses the view with this number, from 1, or none. */
static void assert_placed(uint64_t refused_view, size_t size)
{
    const fake_controls *fake = fake_use(FAKE_LIBRARY, "discrete");
    clutch_context *context = test_new_context(&(clutch_context_desc){0});
    graph plan;
    graph_describe(&plan);
    activations placed;
    failure why;
    fake->fail_call("clCreateSubBuffer", refused_view, ALLOCATION_FAILURE);
    assert_done(activations_place(context, &plan, &placed, &why), why);
    assert_int_equal(placed.whole, refused_view != 0);
    assert_int_equal(placed.planned_size, size);
    assert_values_last(clutch_context_queue(context), &plan, &placed);
    activations_release(&placed);
    assert_string_equal(fake->violations(), "");
}

TEST(activations_are_views_in_the_least_memory_possible)
{
    assert_placed(0, STEM_OUTPUT + POOL_OUTPUT);
}

TEST(activations_share_whole_buffers_if_the_driver_refuses_a_view)
{
    assert_placed(5, STEM_OUTPUT + 2 * POOL_OUTPUT);
}
