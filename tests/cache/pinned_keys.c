/* The keys that released versions make. A key that changes loses what users have stored as surely as a format
 * that changes, so never edit a row: add another. */
#include "pinned.h"
#include "start.h"

#include <string.h>

#define PROBE "kernel void probe(global int *out) { out[0] = 1; }\n"
#define WITH_HEADERS "#include \"common/once.h\"\n#if 1\n#include <guarded.h>\n#endif\n" PROBE

static const char module[] = PINNED_MODULE;
static const clutch_spirv_constant constants[] = {{9, 1, 0x1ff}, {7, 8, UINT64_MAX}, {2, 4, 1}, {2, 4, 5}};

typedef struct pinned_program {
    const char *name;
    const char *device;
    clutch_program_desc desc;
    const char *key;
    const char *tuning_key; /* Of its kernel over 64 items. */
} pinned_program;

/* clang-format off */
static const pinned_program programs[] = {
    {"float", "", {.source = PROBE},
     "8deaf8bbf2ee4543faf82389f053df5c", "ca88cc877c5ffb1f2df7ca840d08272f"},
    {"half", "", {.source = PROBE, .precision = CLUTCH_PRECISION_REQUIRE_HALF},
     "a706e89b81e6f878a1aeb77134e8133e", "eceed25cb5e5f8aa9ebaa9ae758b0487"},
    {"half preferred", "", {.source = PROBE, .precision = CLUTCH_PRECISION_PREFER_HALF},
     "a706e89b81e6f878a1aeb77134e8133e", "eceed25cb5e5f8aa9ebaa9ae758b0487"},
    {"half lacking", "extensions=", {.source = PROBE, .precision = CLUTCH_PRECISION_PREFER_HALF},
     "5e1315bd6dcc67ac158856250464d004", "ca88cc877c5ffb1f2df7ca840d08272f"},
    {"no precision", "", {.source = PROBE, .precision = CLUTCH_PRECISION_NONE},
     "a312cbd6007c33980f51efbf2e96249f", "b6b3e7d20c49b4bb6fb0218a087fd16b"},
    {"32 bits", "address_bits=32", {.source = PROBE},
     "92892a7865c5b1991d745611539c0ace", "ca88cc877c5ffb1f2df7ca840d08272f"},
    {"options", "", {.source = PROBE, .options = "-w -DA -D \"B=x + 1\" -U C -D FLT=int -w -cl-std=CL1.2 -D A=2"},
     "7c0c7dc7984200318a4ae7bbbfcea8d7", "7fd7f955cc3664ddf34ea2adbbba7b1f"},
    {"debug and fast", "", {.source = PROBE, .flags = CLUTCH_BUILD_DEBUG | CLUTCH_BUILD_FAST_MATH},
     "cbdf24a07c0cafdb85378e4a65f08430", "9602a13a440939e065e6cfb4de79c122"},
    {"device macros", "", {.source = PROBE, .flags = CLUTCH_BUILD_DEVICE_MACROS},
     "2842e3f7d69f8713c40ebcb5d0585be0", "147ef814dab191c40dd27a21518d688b"},
    {"Mali's macros", PINNED_MALI, {.source = PROBE, .flags = CLUTCH_BUILD_DEVICE_MACROS},
     "8942c2e55e96b0a3ee94149cb943df11", "a6bce9f95f324a27b5f2727517665d3e"},
    {"Midgard's macros", PINNED_OLD_MALI, {.source = PROBE, .flags = CLUTCH_BUILD_DEVICE_MACROS},
     "94bf700da9af0936ccf2dfc9754a46a4", "1053552e34c504c7598d7d6ef0cae0ef"},
    {"Adreno's macros", PINNED_ADRENO, {.source = PROBE, .flags = CLUTCH_BUILD_DEVICE_MACROS},
     "a8fbecf1430688a0635fb80f3081d8fc", "fc6069cc6bd5d461a3d85ff312064f14"},
    {"uneven in 3.0", "", {.source = PROBE, .flags = CLUTCH_BUILD_NON_UNIFORM},
     "06bcacbcf3339db049fc6c255c267197", "13e4784c43b1149b764759a5ce4dfa07"},
    {"uneven in 2.0", PINNED_ADRENO, {.source = PROBE, .flags = CLUTCH_BUILD_NON_UNIFORM},
     "9fd953a79a4af233d9b18996e87a30af", "0a3a812622036f1c10ba77277b1019a6"},
    {"uneven on Midgard", PINNED_OLD_MALI, {.source = PROBE, .flags = CLUTCH_BUILD_NON_UNIFORM},
     "e5485404d5f616d7acb50657cad7247f", "667028e00f7a97a53439ba9b99fa8c24"},
    {"saved on Windows", "", {.source = "\xef\xbb\xbf// caf\xc3\xa9\r\n" PROBE},
     "94877be0761c2bc2b8c4d34f434d7fd7", "e56f571d2ad82f8f98ae2c1ed6c3e1b2"},
    {"named", "", {.source_name = "kernels/probe.cl"},
     "9d55baf24b8aa08e4698f82909174fa4", "9ca5c114abca8fbb6412f667b56ec8fd"},
    {"file", "", {.file = "kernels/probe.cl", .options = "-I headers"},
     "6e7f42e2270f40215abdc4a1ff6a5f75", "9ca5c114abca8fbb6412f667b56ec8fd"},
    {"SPIR-V", "", {.spirv = module, .size = sizeof module},
     "3b0c94ee0e8b798854101a9555f18353", "2427d1fe4e36ca18a20f45073e7dd240"},
    {"constants", "", {.spirv = module, .size = sizeof module, .constants = constants, .constant_count = 4},
     "cd0b1cf367745cfdc80aab61aa4aa7c0", "eccaad92210e71b84d34820dad94bd3b"},
};

static const int64_t values[] = {1, 2};
static const clutch_tune_parameter parameters[] = {{"TILE", values, 2}, {"DEPTH", values, 1}};

static const struct {
    const char *name;
    clutch_tune_problem problem;
    const char *key;
} problems[] = {
    {"2D", {.global = {2, {8, 4}}}, "0c6bb2fa5db62e0bb4e9c9b36183e61e"},
    {"3D", {.global = {3, {8, 4, 2}}}, "3093af61f8a01e7b013831a4f8a8636f"},
    {"tag", {.global = {1, {8}}, .tag = "stride 2"}, "745c93ffd2ceffd670cdf57be7601e7d"},
    {"bounds", {.global = {1, {8}}, .checks_bounds = true}, "e8ac0156a26ce3fbdd60b3f1d9e4335e"},
    {"default group", {.global = {1, {8}}, .local = {1, {4}}}, "c7835f05bcfcb4ee7399b67ff4a1d5f7"},
    {"fixed group", {.global = {1, {8}}, .local = {1, {4}}, .fixed_group = true}, "d070243043ad50659c0e63928aa28167"},
    {"parameters", {.global = {1, {8}}, .parameters = parameters, .parameter_count = 2}, "0ce4d0ec70008591dab95c2a1307515c"},
};
/* clang-format on */

static const char *const headers[][2] = {
    {"kernels/probe.cl", WITH_HEADERS},
    {"kernels/common/once.h", "#pragma once\n#include \"../common/once.h\"\n#define ONCE 1\n"},
    {"guarded.h", "#ifndef GUARD\n#define GUARD\n#include \"guarded.h\"\n#endif"},
};

static size_t changed;

static void expect_key(const char *name, const char *key, const char *pinned)
{
    if (strcmp(key, pinned) != 0)
        print_error("\"%s\" has the key %s, but released versions store it as %s\n", name, key, pinned);
    changed += strcmp(key, pinned) != 0;
}

/* The caller's storage is told each key, and keeps only the latest of each kind. */
static char program_key[49], tuning_key[49];

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is the library's. */
static size_t get_nothing(void *user, const char *key, void *value, size_t capacity)
{
    (void)user, (void)value, (void)capacity;
    (void)snprintf(key[0] == 'p' ? program_key : tuning_key, sizeof program_key, "%s", key);
    return 0;
}

static clutch_context *open_context(const char *device)
{
    assert_true(fake->select("mali-g78"));
    assert_true(fake->set(test_format("%s%s", PINNED_DEVICE, device)));
    clutch_context *context = NULL;
    assert_ok(clutch_context_create(
        &(clutch_context_desc){.cache = test_new_cache(&(clutch_cache_desc){.get = get_nothing})}, &context));
    program_key[0] = tuning_key[0] = '\0';
    return context;
}

static void expect_tuning_key(const char *name, clutch_context *context, clutch_tune_problem problem,
                              const char *pinned)
{
    problem.kernel_name = "probe";
    assert_ok(clutch_tune_lookup(context, &problem, &(clutch_tune_settings){0}, NULL));
    expect_key(name, tuning_key, test_format("tuning-%s", pinned));
}

static void check_program(const pinned_program *row)
{
    clutch_context *context = open_context(row->device);
    for (size_t i = 0; row->desc.source_name && i < COUNT_OF(headers); i++)
        assert_ok(clutch_context_add_source(context, headers[i][0], headers[i][1], 0));
    clutch_program *program = NULL;
    assert_ok(clutch_program_create(context, &row->desc, &program));
    clutch_program_release(program);
    expect_key(row->name, program_key, test_format("program-%s", row->key));
    expect_tuning_key(row->name, context, (clutch_tune_problem){&row->desc, .global = clutch_1d(64)},
                      row->tuning_key);
    clutch_context_release(context);
}

TEST(each_kind_of_program_keeps_its_key_and_that_of_its_tuning)
{
    use_fake();
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        test_write_text(test_format("%s%s", strchr(headers[i][0], '/') ? "" : "headers/", headers[i][0]),
                        headers[i][1]);
    /* A file's path is part of its program's key. Windows cannot remove the working folder. */
    test_enter_folder(test_scratch());
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        check_program(&programs[i]);
    test_enter_folder("..");
    assert_int_equal(changed, 0);
}

TEST(each_kind_of_problem_keeps_its_key)
{
    use_fake();
    clutch_context *context = open_context("");
    for (size_t i = 0; i < COUNT_OF(problems); i++) {
        clutch_tune_problem problem = problems[i].problem;
        problem.program = &programs[0].desc;
        expect_tuning_key(problems[i].name, context, problem, problems[i].key);
    }
    clutch_context_release(context);
    assert_int_equal(changed, 0);
}

TEST(the_variables_that_change_a_drivers_code_keep_their_part_in_the_key)
{
    static const char *const variables[] = {"POCL_EXTRA_BUILD_FLAGS", "POCL_KERNELLIB_NAME",
                                            "AMD_OCL_BUILD_OPTIONS",  "AMD_OCL_BUILD_OPTIONS_APPEND",
                                            "OCLGRIND_BUILD_OPTIONS", "CL_CONFIG_CPU_TARGET_ARCH",
                                            "CLVK_CLSPV_OPTIONS",     "RUSTICL_FEATURES"};
    use_fake();
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        test_set_env(variables[i], test_format("value %zu", i));
    check_program(&(pinned_program){"variables", "", programs[0].desc, "ffd628975e2885bf578c1319dd5e6089",
                                    programs[0].tuning_key});
    assert_int_equal(changed, 0);
}
