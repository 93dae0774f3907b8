/* What a test that uses the fake driver includes. */
#ifndef FAKE_CLIENT_H
#define FAKE_CLIENT_H

#include "fake/fake.h"
#include "support/test.h"

/* Opens a variant, such as FAKE_LIBRARY, with these profiles. When the case ends, after the objects made
 * since have been released, the case fails if the fake has seen a violation or still has an object. */
const fake_controls *fake_open(const char *library, const char *profiles);

/* The same, and makes it the driver of every context from now on, with no device asked for. */
const fake_controls *fake_use(const char *library, const char *profiles);

#endif
