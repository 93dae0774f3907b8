/* The driver's calls that compile a program, load a binary and fetch one. */
#include "program/program.h"
#include "program/signature.h"

#include <stdlib.h>

static void take_turn(const clutch_context *context, void (*step)(clutch__mutex *mutex))
{
    if (context->device->quirks[CLUTCH__ONE_BUILD_AT_A_TIME])
        step(&context->programs->compiler);
}

static cl_int query_build(const void *subject, cl_uint name, size_t size, void *value, size_t *size_out)
{
    const clutch_program *program = subject;
    const clutch_context *context = program->context;
    return context->api->clGetProgramBuildInfo(program->handle, context->device->id, name, size, value,
                                               size_out);
}

clutch_status clutch__program_build_text(const clutch_program *program, cl_uint name, clutch__text *text)
{
    char *string = NULL;
    clutch_status status = clutch__query_string(query_build, program, name, "clGetProgramBuildInfo", &string);
    clutch__text_free(text);
    if (!status)
        *text = (clutch__text){.data = string, .size = strlen(string), .capacity = strlen(string) + 1};
    return status;
}

/* The driver answers for all of the cl_context's devices at once, and some do not skip a NULL pointer. */
static clutch_status fetch_binary(const clutch_program *program, clutch__text *binary)
{
    enum { MAX_DEVICES = 64 };
    const clutch__api *api = program->context->api;
    cl_device_id devices[MAX_DEVICES];
    size_t sizes[MAX_DEVICES] = {0};
    size_t bytes = 0;
    cl_int error =
        api->clGetProgramInfo(program->handle, CL_PROGRAM_DEVICES, sizeof devices, devices, &bytes);
    size_t count = clutch__min(bytes / sizeof(cl_device_id), MAX_DEVICES);
    if (!error)
        error = api->clGetProgramInfo(program->handle, CL_PROGRAM_BINARY_SIZES, count * sizeof(size_t), sizes,
                                      NULL);
    if (error)
        return clutch__opencl_fail(error, "clGetProgramInfo");

    size_t ours = 0;
    size_t others = 0;
    for (size_t i = 0; i < count; i++)
        *(devices[i] == program->context->device->id ? &ours : &others) += sizes[i];
    if (!ours)
        return CLUTCH__FAIL(CLUTCH_UNSUPPORTED, "the driver gives no binary for program \"%s\"",
                            program->info.label);
    char *room = clutch__text_extend(binary, ours + others);
    if (!room)
        return CLUTCH__NO_MEMORY();
    char *places[MAX_DEVICES];
    char *rest = room + ours;
    for (size_t i = 0; i < count; i++) {
        bool own = devices[i] == program->context->device->id;
        places[i] = own ? room : sizes[i] ? rest : NULL;
        rest += own ? 0 : sizes[i];
    }
    error = api->clGetProgramInfo(program->handle, CL_PROGRAM_BINARIES, count * sizeof(char *), places, NULL);
    clutch__text_truncate(binary, (size_t)(room - binary->data) + ours);
    return clutch__opencl_check(error, "clGetProgramInfo");
}

clutch_status clutch__program_fetch_binary(const clutch_program *program, clutch__text *binary)
{
    take_turn(program->context, clutch__lock);
    clutch_status status = fetch_binary(program, binary);
    take_turn(program->context, clutch__unlock);
    return status;
}

static clutch_status explain_failure(clutch_program *program, cl_int error, const char *options)
{
    if (error != CL_BUILD_PROGRAM_FAILURE && error != CL_INVALID_BUILD_OPTIONS && error != CL_INVALID_BINARY)
        return clutch__opencl_fail(error, "clBuildProgram");
    clutch__program_build_text(program, CL_PROGRAM_BUILD_LOG, &program->log);
    const char *log = clutch__text_string(&program->log);
    if (program->log.size >= CLUTCH__ERROR_SIZE / 2)
        clutch__log(&program->context->logger, CLUTCH_LOG_INFO, "the whole log of \"%s\":\n%s",
                    program->info.label, log);
    if (error == CL_INVALID_BUILD_OPTIONS)
        clutch__error_set(error, "the driver refuses the options \"%s\"%s%s", options, *log ? ":\n" : "",
                          log);
    else
        clutch__error_set(error, "the build failed with %s%s%s", clutch__opencl_error_name(error),
                          *log ? ":\n" : "", log);
    return CLUTCH_BUILD_FAILED;
}

typedef struct build_call {
    const clutch_program *program;
    const char *options;
    cl_int error;
} build_call;

static void call_build(void *user)
{
    build_call *call = user;
    const clutch_context *context = call->program->context;
    take_turn(context, clutch__lock);
    call->error = context->api->clBuildProgram(call->program->handle, 1, &context->device->id, call->options,
                                               NULL, NULL);
    take_turn(context, clutch__unlock);
}

static clutch_status run_driver_build(clutch_program *program, const char *options)
{
    clutch_context *context = program->context;
    const uint32_t *quirks = context->device->quirks;
    build_call call = {program, options, CL_SUCCESS};
    for (uint32_t tries = 0;; tries++) {
        if (quirks[CLUTCH__BUILD_IN_C_LOCALE])
            clutch__os_in_c_locale(call_build, &call);
        else
            call_build(&call);
        if ((call.error != CL_OUT_OF_HOST_MEMORY && call.error != CL_OUT_OF_RESOURCES) ||
            tries >= quirks[CLUTCH__BUILD_RETRIES])
            break;
        if (!clutch__usage_has_open_user_event(context))
            clutch_queue_finish(context->queue);
    }
    return call.error ? explain_failure(program, call.error, options) : CLUTCH_OK;
}

static clutch_status build_binary(clutch_program *program, const clutch__recipe *recipe)
{
    clutch__text options = {0};
    clutch__binary_options(program->context->device, clutch__text_string(&recipe->options), &options);
    clutch_status status =
        options.failed ? CLUTCH__NO_MEMORY() : run_driver_build(program, clutch__text_string(&options));
    clutch__text_free(&options);
    return status;
}

clutch_status clutch__program_load(clutch_program *program, const clutch__recipe *recipe,
                                   clutch__bytes binary)
{
    const clutch_context *context = program->context;
    const unsigned char *bytes = (const unsigned char *)binary.data;
    cl_int verdict = CL_SUCCESS;
    cl_int error = CL_SUCCESS;
    take_turn(context, clutch__lock);
    program->handle = context->api->clCreateProgramWithBinary(context->handle, 1, &context->device->id,
                                                              &binary.size, &bytes, &verdict, &error);
    take_turn(context, clutch__unlock);
    if (program->handle && !error && !verdict)
        return build_binary(program, recipe);
    clutch_status status = clutch__opencl_fail(error ? error : verdict, "clCreateProgramWithBinary");
    return error == CL_INVALID_BINARY || verdict == CL_INVALID_BINARY ? CLUTCH_BUILD_FAILED : status;
}

static clutch_status set_constants(const clutch_program *program, const clutch__recipe *recipe)
{
    for (clutch__bytes in = clutch__bytes_of(recipe->constants.data, recipe->constants.size); in.size;) {
        uint32_t id = clutch__take_u32(&in);
        uint32_t size = clutch__take_u32(&in);
        /* Little-endian, as every device is, so the low bytes come first. */
        const char *value = clutch__take_bytes(&in, sizeof(uint64_t)).data;
        cl_int error =
            program->context->api->clSetProgramSpecializationConstant(program->handle, id, size, value);
        if (error) {
            clutch_status status = clutch__opencl_fail(error, "clSetProgramSpecializationConstant");
            clutch__error_prefix("constant %u, of %u bytes", (unsigned)id, (unsigned)size);
            return error == CL_INVALID_SPEC_ID ? CLUTCH_INVALID : status;
        }
    }
    return CLUTCH_OK;
}

clutch_status clutch__program_compile(clutch_program *program, const clutch__recipe *recipe, bool *whole)
{
    const clutch_context *context = program->context;
    const char *input = recipe->input.data;
    bool spirv = recipe->kind == CLUTCH__INPUT_SPIRV;
    cl_int error = CL_SUCCESS;
    program->handle =
        spirv ? context->api->clCreateProgramWithIL(context->handle, input, recipe->input.size, &error)
              : context->api->clCreateProgramWithSource(context->handle, 1, &input, NULL, &error);
    if (!program->handle)
        return clutch__opencl_fail(error, spirv ? "clCreateProgramWithIL" : "clCreateProgramWithSource");
    clutch_status status = set_constants(program, recipe);
    if (!status)
        status = run_driver_build(program, clutch__text_string(&recipe->options));
    if (!status)
        status = clutch__program_build_text(program, CL_PROGRAM_BUILD_LOG, &program->log);
    *whole = !status && !clutch__make_each_kernel(context->api, program->handle, spirv ? "" : input,
                                                  &program->signatures);
    return status;
}
