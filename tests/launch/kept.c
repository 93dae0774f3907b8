/* Arguments that are set one at a time, and kept. */
#include "support/raw.h"

static const char source[] = "typedef struct { int a[8]; } wide;\n"
                             "kernel void sum(global int *out, int n, int3 v, wide w, local int *room)\n"
                             "{ room[0] = n; out[get_global_id(0)] = room[0] + v.z + w.a[7]; }\n"
                             "kernel void put(global int *out, int n) { out[get_global_id(0)] = n; }";
static const clutch_launch one = {.global = {1, {1, 1, 1}}};

static int first_of(clutch_buffer *buffer)
{
    return *(int *)test_contents(buffer);
}

static clutch_status run_kept(clutch_kernel *kernel)
{
    return clutch_run(test_queue(), kernel, NULL, 0, &one);
}

TEST(kept_arguments_are_copied_and_outlast_a_launch_with_a_list)
{
    clutch_kernel *kernel = test_kernel(source, "sum");
    clutch_buffer *out = test_buffer(4, NULL);
    clutch_buffer *other = test_buffer(4, NULL);
    int32_t vector[3] = {0, 0, 20};
    int32_t wide[8] = {[7] = 300};
    const clutch_arg rest[] = {clutch_arg_vector(CLUTCH_I32, 3, vector), clutch_arg_bytes(wide, sizeof wide),
                               clutch_arg_local(4)};
    assert_fails(run_kept(kernel), CLUTCH_INVALID, "takes 5 arguments");
    assert_ok(clutch_kernel_set_args(kernel, 2, rest, COUNT_OF(rest)));
    assert_ok(clutch_kernel_set_arg(kernel, 0, clutch_arg_buffer(out)));
    assert_fails(run_kept(kernel), CLUTCH_INVALID, "argument 1", "not set");
    assert_ok(clutch_kernel_set_arg(kernel, 1, clutch_arg_i32(1)));
    vector[2] = 50;
    wide[7] = 600;
    assert_ok(run_kept(kernel));
    assert_int_equal(first_of(out), 321);

    assert_ok(clutch_run(test_queue(), kernel, CLUTCH_ARGS(other, 4, rest[0], rest[1], rest[2]), &one));
    assert_ok(clutch_kernel_set_arg(kernel, 1, clutch_arg_i32(2)));
    assert_ok(run_kept(kernel));
    assert_int_equal(first_of(out), 322);
    assert_int_equal(first_of(other), 654);
    clutch_kernel_clear_args(kernel);
    assert_fails(run_kept(kernel), CLUTCH_INVALID, "argument 0", "not set");
}

TEST(a_wrong_kept_argument_is_refused_and_stops_later_launches)
{
    clutch_kernel *kernel = test_kernel(source, "put");
    assert_ok(clutch_kernel_set_args(kernel, 0, CLUTCH_ARGS(test_buffer(4, NULL), 1)));
    assert_ok(run_kept(kernel));
    assert_fails(clutch_kernel_set_arg(kernel, 2, clutch_arg_i32(1)), CLUTCH_INVALID, "\"put\"", "index 2");
    assert_fails(clutch_kernel_set_args(kernel, SIZE_MAX, CLUTCH_ARGS(1, 2)), CLUTCH_INVALID, "takes 2");
    assert_fails(clutch_kernel_set_arg(kernel, 1, clutch_arg_f32(1)), CLUTCH_INVALID, "\"put\"", "argument 1",
                 "float");
    assert_fails(run_kept(kernel), CLUTCH_INVALID, "argument 1", "not set");
    assert_fails(clutch_kernel_set_raw_arg(kernel, 1, 2, &(short){1}), CLUTCH_INVALID, "argument 1");
    assert_fails(clutch_kernel_set_raw_arg(kernel, 0, 2, &(short){1}), CLUTCH_INVALID, "argument 0");
}

static void keep(clutch_kernel *kernel, clutch_buffer *buffer, int how)
{
    cl_mem handle = how ? clutch_buffer_handle(buffer, test_queue()) : NULL;
    cl_mem part = how == 3 ? RAW(clCreateSubBuffer)(handle, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                                    &(cl_buffer_region){0, 4}, NULL)
                           : NULL;
    clutch_buffer *wrapped = NULL;
    if (how == 2)
        assert_ok(clutch_buffer_wrap(test_context(), handle, &wrapped));
    if (how % 2)
        assert_ok(clutch_kernel_set_raw_arg(kernel, 0, sizeof(cl_mem), part ? &part : &handle));
    else
        assert_ok(clutch_kernel_set_arg(kernel, 0, clutch_arg_buffer(wrapped ? wrapped : buffer)));
    clutch_buffer_release(wrapped);
    if (part)
        assert_raw(RAW(clReleaseMemObject)(part));
}

/* As an object, as a raw handle, as a wrapped handle, and as a raw part. */
TEST(memory_that_a_kept_argument_names_goes_to_no_other_owner)
{
    for (int how = 0; how < 4; how++) {
        clutch_kernel *kernel = test_kernel(source, "put");
        clutch_buffer *scratch = NULL;
        assert_ok(clutch_buffer_create(test_context(), &(clutch_buffer_desc){.size = 256}, &scratch));
        keep(kernel, scratch, how);
        assert_ok(clutch_kernel_set_raw_arg(kernel, 1, sizeof(int), &(int){-1}));
        clutch_buffer_release(scratch);
        clutch_buffer *weights = test_buffer(256, NULL);
        assert_ok(clutch_buffer_write(test_queue(), weights, &(int){7}, sizeof(int), NULL));
        assert_ok(run_kept(kernel));
        assert_int_equal(first_of(weights), 7);
    }
}

TEST(memory_of_the_callers_own_is_not_held_but_is_bound_again_and_recorded)
{
    clutch_kernel *kernel = test_kernel(source, "put");
    cl_mem own = RAW(clCreateBuffer)(clutch_context_handle(test_context()), CL_MEM_READ_WRITE, 4, NULL, NULL);
    assert_ok(clutch_kernel_set_raw_arg(kernel, 0, sizeof(cl_mem), &own));
    assert_ok(clutch_kernel_set_raw_arg(kernel, 1, sizeof(int), &(int){5}));
    cl_uint references = 0;
    assert_raw(RAW(clGetMemObjectInfo)(own, CL_MEM_REFERENCE_COUNT, sizeof references, &references, NULL));
    /* Rusticl itself holds what is set as an argument. */
    assert_int_equal(references, test_driver_is("rusticl") ? 2 : 1);

    clutch_buffer *other = test_buffer(4, NULL), *wrapped = NULL;
    assert_ok(clutch_run(test_queue(), kernel, CLUTCH_ARGS(other, 9), &one));
    assert_ok(run_kept(kernel));
    assert_ok(clutch_buffer_wrap(test_context(), own, &wrapped));
    assert_int_equal(first_of(wrapped), 5);
    assert_int_equal(first_of(other), 9);

    clutch_recording *recording = NULL;
    assert_ok(clutch_kernel_set_raw_arg(kernel, 1, sizeof(int), &(int){6}));
    assert_ok(clutch_recording_create(test_context(), NULL, &recording));
    assert_ok(clutch_record_run(recording, CLUTCH_APPEND, kernel, NULL, 0, &one));
    assert_ok(clutch_replay(test_queue(), recording, NULL, 0, NULL));
    assert_int_equal(first_of(wrapped), 6);
    clutch_recording_release(recording);
    clutch_buffer_release(wrapped);
    assert_raw(RAW(clReleaseMemObject)(own));
}

TEST(a_wrapped_kernel_runs_with_what_was_set_last_either_way)
{
    clutch_buffer *out = test_buffer(4, NULL);
    cl_mem memory = clutch_buffer_handle(out, NULL);
    cl_kernel handle = clutch_kernel_handle(test_kernel(source, "put"));
    clutch_kernel *kernel = NULL;
    assert_ok(clutch_kernel_wrap(test_context(), handle, &kernel));
    assert_raw(RAW(clSetKernelArg)(handle, 0, sizeof(cl_mem), &memory));
    for (int value = 0; value < 4; value++) {
        if (value % 2)
            assert_ok(clutch_kernel_set_arg(kernel, 1, clutch_arg_i32(1)));
        else
            assert_raw(RAW(clSetKernelArg)(handle, 1, sizeof value, &value));
        assert_ok(run_kept(kernel));
        assert_int_equal(first_of(out), value % 2 ? 1 : value);
    }
    clutch_kernel_release(kernel);
}

TEST(a_recorded_step_takes_the_kept_arguments_as_they_are_then)
{
    clutch_kernel *kernel = test_kernel(source, "put");
    clutch_buffer *outs[] = {test_buffer(4, NULL), test_buffer(4, NULL)};
    clutch_recording *recording = NULL;
    assert_ok(clutch_recording_create(test_context(), NULL, &recording));
    assert_fails(clutch_record_run(recording, CLUTCH_APPEND, kernel, NULL, 0, &one), CLUTCH_INVALID,
                 "\"put\"");
    for (int i = 0; i < 2; i++) {
        assert_ok(clutch_kernel_set_args(kernel, 0, CLUTCH_ARGS(outs[i], 10 + i)));
        assert_ok(clutch_record_run(recording, CLUTCH_APPEND, kernel, NULL, 0, &one));
    }
    clutch_kernel_clear_args(kernel);
    assert_ok(clutch_replay(test_queue(), recording, NULL, 0, NULL));
    clutch_recording_release(recording);
    assert_int_equal(first_of(outs[0]), 10);
    assert_int_equal(first_of(outs[1]), 11);
}

TEST(a_kernel_is_tuned_on_its_kept_arguments_and_found_again_by_another)
{
    clutch_buffer *out = test_buffer(64, test_alloc(64));
    clutch_tune_problem problem = {.kernel = test_kernel(source, "put"), .global = clutch_1d(16)};
    clutch_tune_settings tuned;
    clutch_tune_settings found;
    assert_fails(clutch_tune(test_queue(), &problem, NULL, 0, NULL, &tuned), CLUTCH_INVALID, "\"put\"");
    assert_ok(clutch_kernel_set_args(problem.kernel, 0, CLUTCH_ARGS(out, 5)));
    assert_ok(clutch_tune(test_queue(), &problem, NULL, 0, NULL, &tuned));
    assert_true(tuned.trials > 0);
    assert_int_equal(first_of(out), 0);
    problem.kernel = test_kernel(source, "put");
    assert_ok(clutch_tune_lookup(test_context(), &problem, &found, NULL));
    assert_int_equal(found.trials, tuned.trials);
}

static const char *set_and_run(size_t index, void *kernel)
{
    for (int i = 0; i < 100; i++) {
        clutch_buffer *out = NULL;
        clutch_status status = clutch_buffer_create(test_context(), &(clutch_buffer_desc){.size = 4}, &out);
        if (!status)
            status = index % 2 ? clutch_kernel_set_args(kernel, 0, CLUTCH_ARGS(out, i)) : run_kept(kernel);
        clutch_buffer_release(out);
        if (status)
            return clutch_last_error();
    }
    return NULL;
}

TEST(threads_set_and_launch_kept_arguments_at_once)
{
    test_skip_on("oclgrind", "it aborts when two threads make or free its memory at once");
    clutch_kernel *kernel = test_kernel(source, "put");
    clutch_buffer *out = test_buffer(4, NULL);
    assert_ok(clutch_kernel_set_args(kernel, 0, CLUTCH_ARGS(out, 1)));
    test_run_threads(4, set_and_run, kernel);
    assert_ok(clutch_kernel_set_arg(kernel, 0, clutch_arg_buffer(out)));
    assert_ok(run_kept(kernel));
    assert_int_equal(first_of(out), 99);
}
