/* Assertions for the examples' functions, which return false and fill in a failure. */
#ifndef TEST_EXAMPLES_CHECKS_H
#define TEST_EXAMPLES_CHECKS_H

#include "common/failure.h"
#include "support/test.h"

#include <math.h>

#define assert_done(call, why) ((call) ? (void)0 : test_fail("%s: %s", #call, (why).text))

#define assert_refused(call, why, part) \
    ((call) ? test_fail("%s succeeded", #call) : assert_contains((why).text, part))

/* Unlike a plain comparison, this fails on a NaN. */
static inline void assert_near(double actual, double expected, double tolerance, const char *what,
                               size_t index)
{
    if (!(fabs(actual - expected) <= tolerance))
        test_fail("value %zu of %s is %g, not within %g of %g", index, what, actual, tolerance, expected);
}

#endif
