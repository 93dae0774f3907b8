/* What a test includes. A case is a function, whose name starts a line:
 *
 *     TEST(a_new_buffer_knows_its_size)
 *     {
 *         assert_int_equal(clutch_buffer_get_info(test_buffer(16, NULL))->size, 16);
 *     }
 *
 * Each runs in a process of its own, with an empty scratch folder and an empty CLUTCH_CACHE_DIR. What a
 * test_ function returns is freed when the case ends, and its failure fails the case. Assertions and test_
 * functions are for the case's own thread. Set CLUTCH_TEST_KEEP to keep the scratch folder. */
#ifndef TEST_H
#define TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <clutch/clutch.h>

CLUTCH_BEGIN_DECLARATIONS

#include <cmocka.h>

#include "support/os.h"

#define TEST(name)            \
    CLUTCH_BEGIN_DECLARATIONS \
    void case_##name(void);   \
    CLUTCH_END_DECLARATIONS   \
    void case_##name(void)

/* A function that only test_run_child starts, in a new process with the same scratch folder and variables. */
#define TEST_CHILD(name) TEST(name)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define TEST_PRINTF(position) __attribute__((format(TEST_FORMAT, position, (position) + 1)))

/* The life of a case. */

__attribute__((noreturn)) void test_skip(const char *reason, ...) TEST_PRINTF(1);
__attribute__((noreturn)) void test_fail_at(const char *file, int line, const char *format, ...)
    TEST_PRINTF(3);
#define test_fail(...) test_fail_at(__FILE__, __LINE__, __VA_ARGS__)

/* Calls `clean_up` when the case ends, the latest first. */
void test_defer(void (*clean_up)(void *), void *object);

/* Zeroed memory. */
void *test_alloc(size_t size);
const char *test_format(const char *format, ...) TEST_PRINTF(1);

/* Runs a TEST_CHILD of this program, and fails unless it passes. */
const test_process *test_run_child(const char *name);

/* The same, whatever comes of it. */
const test_process *test_try_child(const char *name);

/* Assertions, beside cmocka's. */

#define assert_ok(call) test_check_status(call, CLUTCH_OK, (const char *[]){NULL}, #call, __FILE__, __LINE__)
#define assert_status(call, status) \
    test_check_status(call, status, (const char *[]){NULL}, #call, __FILE__, __LINE__)

/* The call fails with `status`, and the error holds each of the texts that follow. */
#define assert_fails(call, status, ...) \
    test_check_status(call, status, (const char *[]){__VA_ARGS__, NULL}, #call, __FILE__, __LINE__)

#define assert_contains(text, part) test_check_text(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) test_check_text(text, part, false, __FILE__, __LINE__)

void test_check_status(clutch_status actual, clutch_status expected, const char *const *parts,
                       const char *call, const char *file, int line);
void test_check_text(const char *text, const char *part, bool expected, const char *file, int line);

/* Files. A relative path is taken from the scratch folder. */

const char *test_scratch(void);
const char *test_path(const char *path);

/* These make missing folders, and return the full path. */
const char *test_write_file(const char *path, const void *data, size_t size);
const char *test_write_text(const char *path, const char *text);

/* The contents, with a NUL after them. `size` may be NULL. */
char *test_read_file(const char *path, size_t *size);

/* Counts the files at any depth in a folder, which need not exist, and gives the first full paths. */
size_t test_list_files(const char *folder, const char **paths, size_t capacity);

/* Gives this case PoCL and Mesa caches of its own, where shared ones could hide a fault. Call it first. */
void test_use_private_driver_cache(void);

/* Objects. Those with no context among their parameters belong to test_context(). */

/* The default context, made at first use. */
clutch_context *test_context(void);
clutch_queue *test_queue(void);
const clutch_device_info *test_device(void);

/* Skips the case unless the default context's device has these clutch_feature bits. */
void test_require(uint32_t features);

/* Whether that device's driver is this one, as clutch_identity names it. */
bool test_driver_is(const char *driver);

/* Skips the case on one driver, as clutch_identity names it, for something that this driver lacks. */
void test_skip_on(const char *driver, const char *reason);

clutch_cache *test_new_cache(const clutch_cache_desc *desc);

/* One that logs to test_log. */
clutch_cache *test_cache(const char *dir, clutch_cache_mode mode);

clutch_context *test_new_context(const clutch_context_desc *desc);
clutch_queue *test_new_queue(void);
clutch_program *test_program(clutch_context *context, const clutch_program_desc *desc);
clutch_kernel *test_kernel_of(clutch_context *context, clutch_program *program, const char *name);
clutch_kernel *test_kernel(const char *source, const char *name);
clutch_buffer *test_buffer(size_t size, const void *data);
clutch_image *test_image(const clutch_image_desc *desc);

/* A copy of all that the buffer holds once the default queue's work is done. */
void *test_contents(clutch_buffer *buffer);

/* A place for a call to put its event, which is released when the case ends. */
clutch_event **test_event_slot(void);

/* An event that the case must signal. */
clutch_event *test_user_event(void);

clutch_cache_stats test_cache_stats(const clutch_context *context);

/* A program whose kernel reports the value of a macro. */
#define TEST_PROBE_SOURCE "kernel void probe(global int *out) { out[0] = VALUE; }\n"

/* Runs one work-item of the program's `probe(global int *out)` on 64 zeros, and returns them. */
const int32_t *test_probe(clutch_context *context, clutch_program *program);

/* The log. Give test_log as a `log` callback; any thread may call it. */

void test_log(void *user, clutch_log_level level, const char *message);

/* All that it has received, in lines such as "warn: ...", "info: ..." and "debug: ...". */
const char *test_logged(void);

/* Threads. */

/* Returns NULL, or what went wrong, such as clutch_last_error(). */
typedef const char *(*test_thread_fn)(size_t index, void *user);

/* Starts `count` threads together and waits for them. Fails if any does. */
void test_run_threads(size_t count, test_thread_fn work, void *user);

/* Random numbers, the same in each run unless CLUTCH_TEST_SEED holds another seed. */

uint32_t test_random(void);

/* From `low` to `high`, both included. */
size_t test_random_in(size_t low, size_t high);
void *test_random_bytes(size_t size);

CLUTCH_END_DECLARATIONS

#endif
