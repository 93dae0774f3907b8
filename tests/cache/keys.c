/* What changes a program's key, what keeps it out of the cache, and how the log explains both. */
#include "start.h"

#include <string.h>

/* The fake also reports a violation if it is given another device's or driver's binary. */
static void expect_new_key(const clutch_program_desc *desc)
{
    uint64_t loads = fake->calls("clCreateProgramWithBinary");
    assert_start(NULL, desc, missed_absent);
    assert_int_equal(fake->calls("clCreateProgramWithBinary"), loads);
    assert_start(NULL, desc, hits);
}

TEST(each_string_that_identifies_the_device_is_in_the_key)
{
    static const char *const changes[] = {
        "platform_name=Other",   "platform_version=OpenCL 3.0 other",
        "platform_vendor=Other", "name=GPU: a/b\\c (x)",
        "vendor=Other",          "version=OpenCL 3.0 other",
        "driver_version=other",  "language_version=OpenCL C 1.2 other",
        "extensions+=cl_other",  "address_bits=32",
    };
    use_fake();
    expect_new_key(numbered(1));
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        assert_true(fake->set(changes[i]));
        expect_new_key(numbered(1));
    }
    assert_contains(test_logged(), "differs in the device or its driver\n");
}

TEST(the_last_byte_of_a_long_driver_version_is_in_the_key)
{
    use_fake();
    for (int last = 0; last < 2; last++) {
        assert_true(fake->set(test_format("driver_version=%03000d", last)));
        expect_new_key(numbered(1));
    }
}

TEST(a_variable_that_changes_a_drivers_code_is_in_the_key)
{
    use_fake();
    expect_new_key(numbered(1));
    test_set_env("POCL_EXTRA_BUILD_FLAGS", "-cl-opt-disable");
    expect_new_key(numbered(1));
}

TEST(each_drivers_family_of_variables_is_in_its_key_alone)
{
    static const struct {
        const char *platform, *counted, *harmless;
    } rows[] = {
        {"Portable Computing Language", "POCL_WORK_GROUP_METHOD", "POCL_CACHE_DIR"},
        {"Intel(R) OpenCL", "CL_CONFIG_USE_FAST_RELAXED_MATH", "CL_CONFIG_CPU_TBB_NUM_WORKERS"},
        {"Intel(R) OpenCL Graphics", "IGC_ForceOCLSIMDWidth", "NEO_CACHE_PERSISTENT"},
        {"AMD Accelerated Parallel Processing", "GPU_ENABLE_WAVE32_MODE", "GPU_MAX_HW_QUEUES"},
        {"NVIDIA CUDA", "CUDA_FORCE_PTX_JIT", "CUDA_CACHE_DISABLE"},
        {"Oclgrind", "OCLGRIND_INTERACTIVE", "OCLGRIND_QUICK"},
        {"rusticl", "RUSTICL_DEBUG", "RUSTICL_ENABLE"},
        {"clvk", "CLVK_SPIRV_ARCH", "CLVK_LOG"},
    };
    use_fake();
    assert_true(fake->set("name=GPU;vendor=Maker;version=OpenCL 3.0"));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_true(fake->set(test_format("platform_name=%s", rows[i].platform)));
        expect_new_key(numbered(1));
        test_set_env(rows[i].harmless, "1");
        test_set_env(rows[(i + 3) % COUNT_OF(rows)].counted, "1");
        assert_start(NULL, numbered(1), hits);
        test_set_env(rows[(i + 3) % COUNT_OF(rows)].counted, NULL);
        for (int value = 0; value < 2; value++) {
            test_set_env(rows[i].counted, test_format("%05000d", value));
            expect_new_key(numbered(1));
        }
        test_set_env(rows[i].counted, NULL);
        assert_start(NULL, numbered(1), hits);
    }
}

TEST(intels_debug_keys_count_only_when_it_reads_them_and_in_any_order)
{
    use_fake();
    assert_true(fake->set("name=GPU;vendor=Maker;version=OpenCL 3.0;platform_name=Intel(R) OpenCL Graphics"));
    expect_new_key(numbered(1));
    test_set_env("InjectApiBuildOptions", "-cl-fast-relaxed-math");
    assert_start(NULL, numbered(1), hits);
    test_set_env("NEOReadDebugKeys", "1");
    expect_new_key(numbered(1));
    test_set_env("InjectApiBuildOptions", NULL);
    expect_new_key(numbered(1));
    test_set_env("InjectApiBuildOptions", "-cl-fast-relaxed-math");
    assert_start(NULL, numbered(1), hits);
}

TEST(options_and_their_order_are_in_the_key)
{
    static const char *const options[] = {"",
                                          "-w",
                                          "-w -cl-mad-enable",
                                          "-cl-mad-enable -w",
                                          "-D A=1 -D B=2",
                                          "-D B=2 -D A=1",
                                          "-D B=2 -D A=2",
                                          "-D B=2 -U A"};
    use_fake();
    for (size_t i = 0; i < COUNT_OF(options); i++)
        expect_new_key(&(clutch_program_desc){.source = TEST_PROBE_SOURCE, .options = options[i]});
    assert_contains(test_logged(), "no entry has that label\n");
    assert_contains(test_logged(), "differs in the options\n");
    assert_contains(test_logged(), "a macro, and in the options\n");
}

TEST(half_and_float_have_an_entry_each)
{
    use_fake();
    expect_new_key(&(clutch_program_desc){.source = TEST_PROBE_SOURCE});
    expect_new_key(
        &(clutch_program_desc){.source = TEST_PROBE_SOURCE, .precision = CLUTCH_PRECISION_REQUIRE_HALF});
}

TEST(each_part_of_a_specialisation_constant_is_in_the_key)
{
    static const char module[128] = "\x03\x02\x23\x07" TEST_PROBE_SOURCE;
    static const clutch_spirv_constant constants[] = {
        {1, 4, 5}, {2, 4, 5}, {2, 8, 5}, {2, 8, 5 | 1ULL << 63}};
    use_fake();
    assert_true(fake->set("il_versions=SPIR-V_1.2"));
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        expect_new_key(&(clutch_program_desc){
            .spirv = module, .size = sizeof module, .constants = &constants[i], .constant_count = 1});
}

TEST(every_header_that_could_be_included_is_in_the_key)
{
    use_fake();
    clutch_program_desc desc = {
        .file = test_write_text("src/main.cl", "#ifdef NEVER\n#include \"a.h\"\n#endif\n" TEST_PROBE_SOURCE),
        .options = test_format("-I \"%s\"", test_path("far"))};
    test_write_text("far/a.h", "#define A 1\n");
    expect_new_key(&desc);
    test_write_text("far/a.h", "#define A 2\n");
    expect_new_key(&desc);
    test_write_text("src/a.h", "#define A 3\n");
    expect_new_key(&desc);
    assert_contains(test_logged(), "differs in the source, a header or a macro\n");
}

static clutch_cache_stats start_after(const char *lines, const char *options)
{
    const char *source = test_format("#if 0\n%s\n#endif\n" TEST_PROBE_SOURCE, lines);
    return start(NULL, &(clutch_program_desc){.source = source, .options = options});
}

TEST(a_text_whose_directives_are_in_doubt_is_not_cached)
{
    static const char *const lines[] = {"?\?=include \"a.h\"", "#warning see a/*.h\n#include \"a.h\"\n/**/"};
    use_fake();
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_int_equal(start_after(lines[i], NULL).bypassed_include, 1);
    assert_int_equal(start_after("", "-D HAS=__has_include").bypassed_include, 1);
    assert_contains(test_logged(), "info: compiling \"source\": an include cannot be resolved");
    assert_int_equal(survey_of(cache_in("cache")).programs, 0);
}

/* The fake refuses these options, but only after the cache has had its say. */
TEST(an_option_that_can_name_a_header_is_not_cached)
{
    static const char *const options[] = {"-include a.h", "--include=a.h", "-Xclang -include -Xclang a.h",
                                          "-Wp,-include,a.h"};
    use_fake();
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        clutch_program *program = NULL;
        (void)clutch_program_create(
            test_context(), &(clutch_program_desc){.source = TEST_PROBE_SOURCE, .options = options[i]},
            &program);
        clutch_program_release(program);
        assert_int_equal(test_cache_stats(test_context()).bypassed_include, i + 1);
    }
    fake->clear_counts();
}

TEST(a_source_that_uses_the_time_is_not_cached)
{
    static const char *const lines[] = {"__DATE__", "#define NOW __TIME__", "x(__TIMESTAMP__)",
                                        "__TI\\\nME__"};
    use_fake();
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_int_equal(start_after(lines[i], NULL).bypassed_time, 1);
    assert_int_equal(start_after("", "-D NOW=__TIME__").bypassed_time, 1);
    test_write_text("time.h", "__TIME__");
    assert_int_equal(start_after(test_format("#include \"%s\"", test_path("time.h")), NULL).bypassed_time, 1);
    assert_contains(test_logged(), "uses the date or the time");
    assert_int_equal(start_after("\"__TIME__\" /* __DATE__ */ __TIME__S", NULL).stored, 1);
}

TEST(a_splice_anywhere_hides_neither_an_include_nor_the_time)
{
    static const char *const lines[] = {
        "#include NAME", "#import \"a.h\"", "#embed \"a.h\"", "#if __has_embed(a)\n#endif",
        "__DATE__",      "__TIME__",        "__TIMESTAMP__"};
    use_fake();
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        for (int at = 0; at < (int)strcspn(lines[i], " ("); at++) {
            const char *spliced = test_format("%.*s\\ \n\\\n%s", at, lines[i], lines[i] + at);
            uint64_t before = test_cache_stats(test_context()).bypassed;
            clutch_program *program = NULL;
            /* The fake may refuse the line, but only after the cache has had its say. */
            (void)clutch_program_create(test_context(), &(clutch_program_desc){.source = spliced}, &program);
            clutch_program_release(program);
            assert_int_equal(test_cache_stats(test_context()).bypassed, before + 1);
        }
    }
}

TEST(a_cache_that_is_off_is_counted_and_makes_no_folder)
{
    use_fake();
    test_set_env("CLUTCH_CACHE", "off");
    assert_start(NULL, numbered(1), bypassed_off);
    assert_int_equal(test_list_files("cache", NULL, 0), 0);
}

TEST(five_starts_compile_once_and_the_folder_does_not_grow)
{
    use_fake();
    assert_start(NULL, numbered(1), stored);
    uint64_t bytes = survey_of(cache_in("cache")).bytes;
    size_t files = test_list_files("cache", NULL, 0);
    for (int i = 0; i < 4; i++)
        assert_start(NULL, numbered(1), hits);
    assert_int_equal(survey_of(cache_in("cache")).bytes, bytes);
    assert_int_equal(test_list_files("cache", NULL, 0), files);
}
