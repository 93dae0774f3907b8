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
     "8deaf8bbf2ee4543faf82389f053df5c", "519e904a8c0d1087ef1246f4927aa0d6"},
    {"half", "", {.source = PROBE, .precision = CLUTCH_PRECISION_REQUIRE_HALF},
     "a706e89b81e6f878a1aeb77134e8133e", "b4c963f3a5589f0163bcf8fb0dc30caa"},
    {"half preferred", "", {.source = PROBE, .precision = CLUTCH_PRECISION_PREFER_HALF},
     "a706e89b81e6f878a1aeb77134e8133e", "b4c963f3a5589f0163bcf8fb0dc30caa"},
    {"half lacking", "extensions=", {.source = PROBE, .precision = CLUTCH_PRECISION_PREFER_HALF},
     "5e1315bd6dcc67ac158856250464d004", "519e904a8c0d1087ef1246f4927aa0d6"},
    {"no precision", "", {.source = PROBE, .precision = CLUTCH_PRECISION_NONE},
     "a312cbd6007c33980f51efbf2e96249f", "e781f807896e25b7023999436dfee243"},
    {"32 bits", "address_bits=32", {.source = PROBE},
     "92892a7865c5b1991d745611539c0ace", "519e904a8c0d1087ef1246f4927aa0d6"},
    {"options", "", {.source = PROBE, .options = "-w -DA -D \"B=x + 1\" -U C -D FLT=int -w -cl-std=CL1.2 -D A=2"},
     "7c0c7dc7984200318a4ae7bbbfcea8d7", "b7833b49a921ff8babfe057ae5269b33"},
    {"debug and fast", "", {.source = PROBE, .flags = CLUTCH_BUILD_DEBUG | CLUTCH_BUILD_FAST_MATH},
     "cbdf24a07c0cafdb85378e4a65f08430", "4c0974d3ff43787d042e64cd8378019b"},
    {"device macros", "", {.source = PROBE, .flags = CLUTCH_BUILD_DEVICE_MACROS},
     "2842e3f7d69f8713c40ebcb5d0585be0", "a54d1b4455dccf8be1ff6ff7e108d39b"},
    {"Mali's macros", PINNED_MALI, {.source = PROBE, .flags = CLUTCH_BUILD_DEVICE_MACROS},
     "8942c2e55e96b0a3ee94149cb943df11", "44ca0e61ae2328375636e09bc186a43d"},
    {"Midgard's macros", PINNED_OLD_MALI, {.source = PROBE, .flags = CLUTCH_BUILD_DEVICE_MACROS},
     "94bf700da9af0936ccf2dfc9754a46a4", "f4e9d4161b73234228e5cd136f6cfe71"},
    {"Adreno's macros", PINNED_ADRENO, {.source = PROBE, .flags = CLUTCH_BUILD_DEVICE_MACROS},
     "a8fbecf1430688a0635fb80f3081d8fc", "393df7cec5a68b19906f1a8add40b813"},
    {"uneven in 3.0", "", {.source = PROBE, .flags = CLUTCH_BUILD_NON_UNIFORM},
     "06bcacbcf3339db049fc6c255c267197", "ae2c8744c8cc5d55c681f6d67eec18e9"},
    {"uneven in 2.0", PINNED_ADRENO, {.source = PROBE, .flags = CLUTCH_BUILD_NON_UNIFORM},
     "9fd953a79a4af233d9b18996e87a30af", "18a611580c25b5e865fdbc086a004773"},
    {"uneven on Midgard", PINNED_OLD_MALI, {.source = PROBE, .flags = CLUTCH_BUILD_NON_UNIFORM},
     "e5485404d5f616d7acb50657cad7247f", "135a5e32e00f72b52017cc0749299115"},
    {"saved on Windows", "", {.source = "\xef\xbb\xbf// caf\xc3\xa9\r\n" PROBE},
     "94877be0761c2bc2b8c4d34f434d7fd7", "b3b54102de0428e00861a77f0da929af"},
    {"named", "", {.source_name = "kernels/probe.cl"},
     "9d55baf24b8aa08e4698f82909174fa4", "996c83eeab71d37d18d95b18437e271f"},
    {"file", "", {.file = "kernels/probe.cl", .options = "-I headers"},
     "6e7f42e2270f40215abdc4a1ff6a5f75", "996c83eeab71d37d18d95b18437e271f"},
    {"SPIR-V", "", {.spirv = module, .size = sizeof module},
     "3b0c94ee0e8b798854101a9555f18353", "86379f3bb0771cce5a2c0db9f7e2f1d3"},
    {"constants", "", {.spirv = module, .size = sizeof module, .constants = constants, .constant_count = 4},
     "cd0b1cf367745cfdc80aab61aa4aa7c0", "de03332a7974e4fb12f9bcaaeb58b423"},
};

static const int64_t values[] = {1, 2};
static const clutch_tune_parameter parameters[] = {{"TILE", values, 2}, {"DEPTH", values, 1}};

static const struct {
    const char *name;
    clutch_tune_problem problem;
    const char *key;
} problems[] = {
    {"2D", {.global = {2, {8, 4}}}, "701b1422b2e2ed7fdd33518a10e1965b"},
    {"3D", {.global = {3, {8, 4, 2}}}, "92e6799587cfd63eda4509b947cd7385"},
    {"tag", {.global = {1, {8}}, .tag = "stride 2"}, "a60a0a6bdde2cf8dfafb14c597f23bdb"},
    {"bounds", {.global = {1, {8}}, .checks_bounds = true}, "6a7382b5b7d63f4e7bb17617e72e13f0"},
    {"default group", {.global = {1, {8}}, .local = {1, {4}}}, "ad7b2b0f571a3d5ddfe33b82a4f74723"},
    {"fixed group", {.global = {1, {8}}, .local = {1, {4}}, .fixed_group = true}, "e84b52b2db2f44884f8e2ff4446f5043"},
    {"parameters", {.global = {1, {8}}, .parameters = parameters, .parameter_count = 2}, "e5b6d6430807d1e36a4d58df0469d67e"},
};
/* clang-format on */

static const char *const headers[][2] = {
    {"kernels/probe.cl", WITH_HEADERS},
    {"kernels/common/once.h", "#pragma once\n#include \"../common/once.h\"\n#define ONCE 1\n"},
    {"guarded.h", "#ifndef GUARD\n#define GUARD\n#include \"guarded.h\"\n#endif"},
};

static size_t changed;

/* The keys that the caller's storage has been asked for, in order. */
static char asked[512];

static void expect_key(const char *name, const char *pinned, bool first)
{
    const char *found = strstr(asked, pinned);
    bool right = first ? found == asked : found != NULL;
    if (!right)
        print_error("\"%s\" asks for %sbut released versions store it as %s\n", name, asked, pinned);
    changed += !right;
    asked[0] = '\0';
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is the library's. */
static size_t get_nothing(void *user, const char *key, void *value, size_t capacity)
{
    (void)user, (void)value, (void)capacity;
    (void)snprintf(asked + strlen(asked), sizeof asked - strlen(asked), "%s ", key);
    return 0;
}

static clutch_context *open_context(const char *device)
{
    assert_true(fake->select("mali-g78"));
    assert_true(fake->set(test_format("%s%s", PINNED_DEVICE, device)));
    clutch_context *context = NULL;
    assert_ok(clutch_context_create(
        &(clutch_context_desc){.cache = test_new_cache(&(clutch_cache_desc){.get = get_nothing})}, &context));
    return context;
}

static void expect_tuning_key(const char *name, clutch_context *context, clutch_tune_problem problem,
                              const char *pinned)
{
    problem.kernel_name = "probe";
    assert_ok(clutch_tune_lookup(context, &problem, &(clutch_tune_settings){0}, NULL));
    expect_key(name, test_format("tuning-%s", pinned), problem.program->precision);
}

static void check_program(const pinned_program *row)
{
    clutch_context *context = open_context(row->device);
    for (size_t i = 0; row->desc.source_name && i < COUNT_OF(headers); i++)
        assert_ok(clutch_context_add_source(context, headers[i][0], headers[i][1], 0));
    /* A file's path is part of its program's key, so it must be a relative one. */
    const char *before = test_enter_folder(test_scratch());
    clutch_program *program = NULL;
    assert_ok(clutch_program_create(context, &row->desc, &program));
    clutch_program_release(program);
    expect_key(row->name, test_format("program-%s", row->key), row->desc.precision);
    expect_tuning_key(row->name, context, (clutch_tune_problem){&row->desc, .global = clutch_1d(64)},
                      row->tuning_key);
    test_enter_folder(before);
    clutch_context_release(context);
}

TEST(each_kind_of_program_keeps_its_key_and_that_of_its_tuning)
{
    use_fake();
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        test_write_text(test_format("%s%s", strchr(headers[i][0], '/') ? "" : "headers/", headers[i][0]),
                        headers[i][1]);
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        pinned_program row = programs[i];
        check_program(&row);
        /* Release 1.0 stored a program that names no precision as it did one in float. */
        row.desc.precision = row.desc.precision ? row.desc.precision : CLUTCH_PRECISION_FLOAT;
        check_program(&row);
    }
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
