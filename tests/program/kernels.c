/* Making kernels, and what they say of themselves. */
#include "support/raw.h"

static const char source[] =
    "kernel void plain(global int *out, int a, float b) { out[0] = a + b; }\n"
    "kernel __attribute__((reqd_work_group_size(4, 2, 1))) void tiled(global int *out, local int *more) {\n"
    "    local int tile[64];\n"
    "    tile[out[get_local_id(0)]] = more[0];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    out[get_global_id(0)] = tile[out[1]];\n"
    "}\n";

static size_t ask_driver(clutch_kernel *kernel, cl_kernel_work_group_info question)
{
    size_t answer = 0;
    cl_device_id device = clutch_device_handle(clutch_context_device(test_context()));
    assert_raw(RAW(clGetKernelWorkGroupInfo)(clutch_kernel_handle(kernel), device, question, sizeof answer,
                                             &answer, NULL));
    return answer;
}

TEST(a_kernels_limits_are_the_drivers)
{
    clutch_program *program = test_program(test_context(), &(clutch_program_desc){.source = source});
    clutch_kernel *kernel = test_kernel_of(test_context(), program, "plain");
    const clutch_kernel_info *info = clutch_kernel_get_info(kernel);
    assert_string_equal(info->name, "plain");
    assert_ptr_equal(info->program, program);
    assert_int_equal(info->arg_count, 3);
    assert_int_equal(info->max_group_size, ask_driver(kernel, CL_KERNEL_WORK_GROUP_SIZE));
    assert_int_equal(info->preferred_multiple,
                     ask_driver(kernel, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE));
    assert_memory_equal(info->required_group_size, (size_t[3]){0}, sizeof info->required_group_size);
    if (test_device()->features & CLUTCH_FEATURE_SUB_GROUPS)
        assert_in_range(info->sub_group_size, 1, info->max_group_size);
    else
        assert_int_equal(info->sub_group_size, test_driver_is("nvidia") ? 32 : 0);
}

TEST(a_kernel_knows_its_required_size_and_local_memory)
{
    const clutch_kernel_info *info = clutch_kernel_get_info(test_kernel(source, "tiled"));
    assert_memory_equal(info->required_group_size, ((size_t[]){4, 2, 1}), sizeof info->required_group_size);
    assert_in_range(info->local_memory, 256, 1024);
}

TEST(an_unknown_name_lists_the_programs_kernels)
{
    clutch_kernel *kernel = test_kernel(source, "plain");
    assert_fails(clutch_kernel_create(test_context(),
                                      &(clutch_kernel_desc){.name = "absent", .source = source}, &kernel),
                 CLUTCH_NOT_FOUND, "absent", "plain", "tiled");
    assert_null(kernel);
}

TEST(the_short_cut_shares_the_program_of_the_same_text_and_options)
{
    clutch_kernel_desc desc = {.name = "probe", .source = TEST_PROBE_SOURCE, .options = "-D VALUE=7"};
    clutch_kernel *kernel = NULL;
    assert_ok(clutch_kernel_create(test_context(), &desc, &kernel));
    assert_ptr_equal(
        clutch_kernel_get_info(kernel)->program,
        test_program(test_context(), &(clutch_program_desc){.source = desc.source, .options = desc.options}));
    clutch_kernel_release(kernel);
}

TEST(the_short_cut_takes_a_named_source_and_a_wrong_name_lists_the_right_ones)
{
    assert_ok(clutch_context_add_source(test_context(), "layers.cl", source, 0));
    clutch_kernel_desc desc = {.name = "plain", .source_name = "kernels/layers.cl"};
    clutch_kernel *kernel = NULL;
    assert_fails(clutch_kernel_create(test_context(), &desc, &kernel), CLUTCH_NOT_FOUND,
                 "\"kernels/layers.cl\"", "choose from: layers.cl");
    desc.source_name = "layers.cl";
    assert_ok(clutch_kernel_create(test_context(), &desc, &kernel));
    assert_string_equal(clutch_program_get_info(clutch_kernel_get_info(kernel)->program)->label, "layers.cl");
    clutch_kernel_release(kernel);
}

TEST(a_kernel_needs_a_name_and_one_program_of_its_own_context)
{
    clutch_program *program = test_program(test_context(), &(clutch_program_desc){.source = source});
    const clutch_kernel_desc wrong[] = {
        {.program = program}, {.name = "plain"}, {.name = "plain", .program = program, .source = source}};
    clutch_kernel *kernel = NULL;
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_status(clutch_kernel_create(test_context(), &wrong[i], &kernel), CLUTCH_INVALID);
    assert_status(clutch_kernel_create(test_new_context(NULL),
                                       &(clutch_kernel_desc){.name = "plain", .program = program}, &kernel),
                  CLUTCH_INVALID);
}
