/* Khronos's extensions that bring a later release's call to an earlier one. */
#include "program.h"

static fake_entry create_queue_entry = {"clCreateCommandQueueWithPropertiesKHR", 100, 0};
static fake_entry create_program_entry = {"clCreateProgramWithILKHR", 100, 0};

static void *leave_with(void *made, cl_int status, cl_int *error)
{
    fake_leave();
    if (error)
        *error = status;
    return made;
}

static cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                                 const cl_queue_properties *properties, cl_int *error)
{
    cl_int status = fake_enter(&create_queue_entry);
    void *queue = status ? NULL : fake_create_queue(context, device, properties, &status);
    return leave_with(queue, status, error);
}

static cl_program CL_API_CALL create_program(cl_context context, const void *il, size_t length, cl_int *error)
{
    cl_int status = fake_enter(&create_program_entry);
    void *program = status ? NULL : fake_create_from_il(context, il, length, &status);
    return leave_with(program, status, error);
}

const fake_extension fake_khr_create_queue = {
    .name = "cl_khr_create_command_queue",
    .functions = {{&create_queue_entry, (void (*)(void))create_queue}},
};

const fake_extension fake_khr_il_program = {
    .name = "cl_khr_il_program",
    .functions = {{&create_program_entry, (void (*)(void))create_program}},
};

const fake_extension fake_khr_sub_groups = {.name = "cl_khr_subgroups",
                                            .listed_functions = "clGetKernelSubGroupInfoKHR"};
