/* The library's release. */
#include "support/test.h"

TEST(the_running_version_is_the_headers)
{
    assert_string_equal(clutch_version(), test_format("%d.%d.%d", CLUTCH_VERSION_MAJOR, CLUTCH_VERSION_MINOR,
                                                      CLUTCH_VERSION_PATCH));
}
