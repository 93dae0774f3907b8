/* Option sets that last as long as a case. */
#ifndef TEST_OPTION_SET_H
#define TEST_OPTION_SET_H

#include "support/test.h"

static inline void release_set(void *options)
{
    clutch_options_release(options);
}

static inline clutch_options *set_of(const char *text)
{
    clutch_options *options = NULL;
    assert_ok(clutch_options_create(&options));
    test_defer(release_set, options);
    assert_ok(clutch_options_add(options, text));
    return options;
}

static inline const char *text_of(clutch_options *options)
{
    const char *text = NULL;
    assert_ok(clutch_options_text(options, &text));
    return test_format("%s", text);
}

#endif
