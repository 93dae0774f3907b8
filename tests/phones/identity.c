/* What a device's strings are taken to mean. */
#include "phones.h"

#include <string.h>

enum { STRINGS = 5, MEANINGS = 4 };

static void check_row(char *line)
{
    const char *cells[STRINGS + MEANINGS];
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        cells[i] = line;
        line += strcspn(line, "\t");
        if (*line)
            *line++ = '\0';
    }
    clutch_identity found;
    assert_ok(
        clutch_identify(&(clutch_device_strings){cells[0], cells[1], cells[2], cells[3], cells[4]}, &found));
    const char *meanings[MEANINGS] = {found.family, found.model, found.architecture, found.driver};
    for (size_t i = 0; i < MEANINGS; i++)
        if (strcmp(cells[STRINGS + i], "*") != 0 && strcmp(cells[STRINGS + i], meanings[i]) != 0)
            test_fail("\"%s\" (%s) gives \"%s\", not \"%s\"", cells[0], cells[1], meanings[i],
                      cells[STRINGS + i]);
}

TEST(each_device_of_the_table_is_identified)
{
    size_t rows = 0;
    for (char *line = strtok(test_read_file(DEVICE_TABLE, NULL), "\r\n"); line; line = strtok(NULL, "\r\n"))
        if (*line != '#' && rows++ > 0)
            check_row(line);
    assert_true(rows > 50);
}

TEST(the_release_is_read_from_where_each_driver_puts_it)
{
    static const struct {
        clutch_device_strings strings;
        const char *release;
    } rows[] = {
        {{"Mali-G78 r0p0", "OpenCL 3.0 v1.r50p0-00eac0.23a3", "3.0", "ARM", ""}, "r50p0"},
        {{"Mali-G610 r0p0", "OpenCL 3.0 v1.g13p0-01eac0.9113", "3.0", "ARM", ""}, "g13p0"},
        {{"Mali-G615 MC6 r1p3", "", "3.0", "ARM", ""}, ""},
        {{"", "", "OpenCL 3.0 QUALCOMM build: 0800.46 Compiler E031.47.18.36\n", "", ""}, "E031.47.18.36"},
        {{"", "", "OpenCL 3.0 QUALCOMM build: 827.0 Compiler  DX.18.05.00", "", ""}, "DX.18.05.00"},
        {{"", "", "OpenCL 1.1 QUALCOMM 20.00.01", "", ""}, "20.00.01"},
        {{"PowerVR GE8320", "", "1.15@6133110", "", ""}, "1.15@6133110"},
        {{"NVIDIA H100", "", "580.178.04 ", "", ""}, "580.178.04"},
        {{"Tahiti", "", "1445.5 (VM)", "", "AMD"}, "1445.5"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        clutch_identity found;
        assert_ok(clutch_identify(&rows[i].strings, &found));
        assert_string_equal(found.driver_release, rows[i].release);
    }
}

TEST(any_mix_of_known_words_gives_a_whole_identity)
{
    const char *const pieces[] = {"Mali",
                                  "Adreno",
                                  "PowerVR",
                                  "-Series",
                                  "(TM)",
                                  "(R",
                                  "G",
                                  "X",
                                  "1",
                                  "-",
                                  " ",
                                  "\t",
                                  "Rogue",
                                  "Compiler ",
                                  ".r",
                                  "QUALCOMM ",
                                  "99999999999999999999999",
                                  "\xC3"};
    for (int round = 0; round < 500; round++) {
        const char *text = "";
        for (size_t left = test_random_in(0, 12); left; left--)
            text = test_format("%s%s", text, pieces[test_random_in(0, COUNT_OF(pieces) - 1)]);
        clutch_identity found;
        assert_ok(clutch_identify(&(clutch_device_strings){text, text, text, text, text}, &found));
        assert_true(*found.family && *found.driver);
        assert_contains(text, found.model);
        assert_contains(text, found.driver_release);
    }
}

TEST(an_unknown_device_runs_with_no_quirk)
{
    const fake_controls *fake = fake_use(FAKE_LIBRARY, "bare-1.2");
    const clutch_device *device = clutch_context_device(test_context());
    assert_string_equal(clutch_device_get_identity(device)->family, "unknown");
    clutch_quirk quirk;
    for (size_t i = 0; clutch_device_quirk(device, i, &quirk); i++)
        assert_true(!quirk.value && !quirk.reason);
    clutch_kernel *kernel = idle_kernel(test_context(), CLUTCH_BUILD_DEVICE_MACROS);
    assert_int_equal(
        launch_idle(fake, test_queue(), kernel, &(clutch_launch){.global = clutch_1d(7)})->global[0], 7);
}
