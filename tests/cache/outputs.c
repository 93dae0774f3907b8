/* The files that a user names: an exported bundle and a trace. */
#include "start.h"

#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static clutch_cache *filled_cache(void)
{
    use_fake();
    assert_start(NULL, numbered(1), stored);
    return cache_in("cache");
}

static clutch_status export_to(clutch_cache *cache, const char *path)
{
    return clutch_cache_export(cache, &(clutch_bundle){.file = test_path(path)}, NULL);
}

static mode_t mode_of(const char *path)
{
    struct stat facts;
    assert_int_equal(lstat(test_path(path), &facts), 0);
    return facts.st_mode;
}

TEST(a_new_bundle_obeys_the_umask_and_an_old_one_keeps_its_permissions)
{
    clutch_cache *cache = filled_cache();
    umask(077);
    assert_ok(export_to(cache, "private"));
    umask(002);
    assert_ok(export_to(cache, "private"));
    assert_ok(export_to(cache, "shared"));
    assert_int_equal(mode_of("private"), S_IFREG | 0600);
    assert_int_equal(mode_of("shared"), S_IFREG | 0664);
}

TEST(an_export_follows_a_link_even_to_a_file_that_is_not_there_yet)
{
    clutch_cache *cache = filled_cache();
    test_write_text("old", "old");
    const char *const targets[] = {"old", "new"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        const char *link = test_format("link%zu", i);
        assert_int_equal(symlink(targets[i], test_path(link)), 0);
        assert_ok(export_to(cache, link));
        assert_true(S_ISLNK(mode_of(link)));
        assert_memory_equal(test_read_file(targets[i], NULL), "CLUTCH-B", 8);
    }
}

TEST(an_export_writes_into_a_pipe_and_names_a_folder_in_its_way)
{
    clutch_cache *cache = filled_cache();
    assert_int_equal(mkfifo(test_path("pipe"), 0600), 0);
    int reader = open(test_path("pipe"), O_RDONLY | O_NONBLOCK);
    assert_ok(export_to(cache, "pipe"));
    char start[8];
    assert_int_equal(read(reader, start, sizeof start), sizeof start);
    assert_memory_equal(start, "CLUTCH-B", sizeof start);
    assert_true(S_ISFIFO(mode_of("pipe")));
    close(reader);
    assert_fails(export_to(cache, "cache"), CLUTCH_IO_ERROR, "directory");
}

TEST(a_write_to_a_closed_pipe_is_an_error_and_no_signal)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    assert_int_equal(clutch__os_write(ends[1], "x", 1), EPIPE);
    close(ends[1]);
}

TEST(past_a_limit_on_file_size_an_export_fails_whole_and_a_trace_warns_once)
{
    clutch_cache *cache = filled_cache();
    test_write_text("bundle", "old");
    clutch_context *context = NULL;
    assert_ok(clutch_context_create(&(clutch_context_desc){.trace_file = test_path("trace"),
                                                           .log = test_log,
                                                           .cache = test_cache(NULL, CLUTCH_CACHE_OFF)},
                                    &context));
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){200, RLIM_INFINITY}), 0);
    clutch_status status = export_to(cache, "bundle");
    for (unsigned i = 0; i < 3; i++) {
        clutch_program *program = NULL;
        (void)clutch_program_create(context, numbered(i), &program);
        clutch_program_release(program);
    }
    clutch_context_release(context);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}), 0);
    assert_int_equal(status, CLUTCH_IO_ERROR);
    assert_string_equal(test_read_file("bundle", NULL), "old");
    assert_int_equal(count_warnings(), 1);
    assert_contains(test_logged(), "trace\" is incomplete: File too large");
    assert_contains(test_read_file("trace", NULL), "\n]\n");
}
