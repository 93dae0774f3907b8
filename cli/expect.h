/* --expect: the right contents of a kernel's results. */
#ifndef CLI_EXPECT_H
#define CLI_EXPECT_H

#include "arguments.h"

/* Gives each argument that an --expect names its `answer`. It reads no file. */
outcome expect_assign(const request *asked, argument_list *list);

/* Reads the answers, once the arrays are loaded, and refuses one of another type or size. */
outcome expect_load(argument_list *list);

/* Fails if a result differs from its answer. A `tolerance` of 0 is the default. */
outcome expect_check(const argument_list *list, double tolerance);

#endif
