/* What the cache's tests share: one start of an application on the fake driver, and a look at its folder. */
#ifndef TEST_START_H
#define TEST_START_H

#include "fake/client.h"

/* Set by use_fake. */
extern const fake_controls *fake;
void use_fake(void);

/* A program of two kernels, which differs for each number. Its label is the number. */
const clutch_program_desc *numbered(unsigned number);

/* Opens a context, builds a program, closes, and gives the counts, checked against the driver's. */
clutch_cache_stats start_with(const clutch_context_desc *settings, const clutch_program_desc *desc);

/* The same with a cache, or with NULL the default one, and the debug log. */
clutch_cache_stats start(clutch_cache *cache, const clutch_program_desc *desc);

#define assert_start(cache, desc, counter) assert_int_equal(start(cache, desc).counter, 1)

clutch_cache *cache_in(const char *folder);

typedef struct survey {
    size_t programs, tunings, damaged;
    uint64_t bytes; /* Of the programs. */
    /* The rest is of the last entry seen. */
    const char *path;
    const char *key;
    const char *label;
    const char *device;
    const char *details;
} survey;

survey survey_of(clutch_cache *cache);

/* In all that test_log has received. */
size_t count_warnings(void);

#endif
