/* The layout of the public structs. A field added in tail padding would not change a struct's size, so the
 * library could not tell whether a caller had set it. */
#include "support/test.h"

#define ENDS_WITH(type, field)                                                                     \
    _Static_assert(offsetof(type, field) + sizeof(__typeof__(((type *)0)->field)) == sizeof(type), \
                   #type " must end with " #field ", and no padding")

ENDS_WITH(clutch_arg, value);
ENDS_WITH(clutch_buffer_desc, label);
ENDS_WITH(clutch_cache_stats, by_workers);
ENDS_WITH(clutch_spirv_constant, value);
ENDS_WITH(clutch_context_desc, egl_lookup);
ENDS_WITH(clutch_device_strings, platform_name);
ENDS_WITH(clutch_driver_desc, log_user);
ENDS_WITH(clutch_identity, driver_release);
ENDS_WITH(clutch_image_desc, label);
ENDS_WITH(clutch_image_transfer, event);
ENDS_WITH(clutch_kernel_desc, options);
ENDS_WITH(clutch_launch, event);
ENDS_WITH(clutch_program_desc, label);
ENDS_WITH(clutch_queue_desc, max_in_flight);
ENDS_WITH(clutch_range, size);
ENDS_WITH(clutch_buffer_transfer, event);

TEST(structs_that_never_grow_keep_their_size)
{
    assert_int_equal(sizeof(clutch_arg), 16);
    assert_int_equal(sizeof(clutch_spirv_constant), 16);
    assert_int_equal(sizeof(clutch_range), 4 * sizeof(size_t));
}
