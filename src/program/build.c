/* Gives a program its handle: from the cache if it can, else from the compiler, saving the result. */
#include "program/program.h"
#include "program/signature.h"

#include <stdlib.h>

enum { LABEL = 1, KEY_PARTS, LOG, SIGNATURES, BINARY };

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
clutch_status clutch__program_fetch_binary(const clutch_program *program, clutch__text *binary)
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

static void drop_handle(clutch_program *program)
{
    if (program->handle)
        program->context->api->clReleaseProgram(program->handle);
    program->handle = NULL;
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
    call->error = context->api->clBuildProgram(call->program->handle, 1, &context->device->id, call->options,
                                               NULL, NULL);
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
        if (!atomic_load(&context->open_user_events))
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

static clutch_status load_binary(clutch_program *program, const clutch__recipe *recipe, clutch__bytes binary)
{
    const clutch_context *context = program->context;
    const unsigned char *bytes = (const unsigned char *)binary.data;
    cl_int verdict = CL_SUCCESS;
    cl_int error = CL_SUCCESS;
    program->handle = context->api->clCreateProgramWithBinary(context->handle, 1, &context->device->id,
                                                              &binary.size, &bytes, &verdict, &error);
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

static clutch_status compile(clutch_program *program, const clutch__recipe *recipe)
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
    return status ? status : clutch__program_build_text(program, CL_PROGRAM_BUILD_LOG, &program->log);
}

static clutch_status load_cached(clutch_program *program, const clutch__recipe *recipe)
{
    clutch__stored entry = {.kind = CLUTCH__STORED_PROGRAM, .key = recipe->key};
    clutch__text holder = {0};
    clutch_status status = clutch__store_get(&program->context->store, &entry, &holder);
    if (!status)
        status = load_binary(program, recipe, clutch__field(entry.payload, BINARY));
    clutch__text_free(&program->log);
    if (!status) {
        clutch__bytes signatures = clutch__field(entry.payload, SIGNATURES);
        clutch__text_append(&program->signatures, signatures.data, signatures.size);
        clutch__text_add(&program->log, clutch__string_field(entry.payload, LOG));
        status = program->log.failed ? CLUTCH__NO_MEMORY() : clutch__text_status(&program->signatures);
    }
    if (status) {
        drop_handle(program);
        clutch__text_free(&program->signatures);
    }
    clutch__text_free(&holder);
    return status;
}

static void save(const clutch_program *program, const clutch__recipe *recipe)
{
    clutch_context *context = program->context;
    clutch__text binary = {0};
    clutch__text fields = {0};
    if (context->store.writable && !clutch__program_fetch_binary(program, &binary)) {
        clutch__put_string_field(&fields, LABEL, program->info.label);
        clutch__put_field(&fields, KEY_PARTS, &recipe->parts, sizeof recipe->parts);
        clutch__put_string_field(&fields, LOG, clutch__text_string(&program->log));
        clutch__put_field(&fields, SIGNATURES, program->signatures.data, program->signatures.size);
        clutch__put_field(&fields, BINARY, binary.data, binary.size);
        clutch__stored entry = {CLUTCH__STORED_PROGRAM, recipe->key,
                                clutch__bytes_of(fields.data, fields.size)};
        if (!fields.failed && clutch__store_put(&context->store, &entry))
            context->programs->stored++;
    }
    clutch__text_free(&binary);
    clutch__text_free(&fields);
}

clutch_status clutch__program_build(clutch_program *program, const clutch__recipe *recipe)
{
    clutch_context *context = program->context;
    if (recipe->kind == CLUTCH__INPUT_BINARY) {
        program->info.origin = CLUTCH_PROGRAM_BINARY;
        return load_binary(program, recipe, clutch__bytes_of(recipe->input.data, recipe->input.size));
    }
    const char *bypass = context->store.folder ? recipe->uncacheable : "the cache is off";
    if (!bypass && !load_cached(program, recipe)) {
        context->programs->hits++;
        program->info.origin = CLUTCH_PROGRAM_CACHED;
        return CLUTCH_OK;
    }
    atomic_fetch_add(bypass ? &context->programs->bypassed : &context->programs->misses, 1);
    clutch__log(&context->logger, CLUTCH_LOG_INFO, "compiling \"%s\": %s", program->info.label,
                bypass ? bypass : clutch_last_error());

    clutch_status status = compile(program, recipe);
    /* A signature that was lost to a passing fault must not stay lost in the cache. */
    if (!status &&
        clutch__signatures_learn(context->api, program->handle,
                                 recipe->kind == CLUTCH__INPUT_SOURCE ? recipe->input.data : "",
                                 &program->signatures) &&
        !bypass)
        save(program, recipe);
    return status;
}
