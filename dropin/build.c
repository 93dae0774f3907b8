/* A client's clBuildProgram: a twin from the cache, or the driver's compile, which is then saved. */
#include "devices.h"
#include "recipes.h"
#include "save.h"
#include "source/client.h"

#include <errno.h>
#include <inttypes.h>

typedef struct build {
    clutch__shadow *shadow;
    cl_device_id id;
    const char *options;
    clutch_program *program; /* What the library knows of it; NULL if it cannot be cached. */
    clutch__prepared prepared;
} build;

void clutch__shadow_prepare(const clutch__shadow *shadow, const clutch_context *context, const char *options,
                            clutch__prepared *prepared)
{
    clutch__text constants = {0};
    clutch__shadow_lock();
    clutch__text_append(&constants, shadow->constants.data, shadow->constants.size);
    constants.failed |= shadow->constants.failed;
    clutch__shadow_unlock();
    clutch__client_build asked = {shadow->is_il, clutch__bytes_of(shadow->input.data, shadow->input.size),
                                  options, .constants = {constants.data, constants.size, constants.failed}};
    clutch__prepare_client(&context->target.device_key, &asked, prepared);
    clutch__text_free(&constants);
}

static void set_loading(clutch__shadow *shadow, bool loading)
{
    clutch__shadow_lock();
    shadow->loading = loading;
    clutch__shadow_unlock();
}

static void take_twin(clutch__shadow *shadow, clutch_program *loaded)
{
    if (loaded->binary.size)
        clutch__report("native");
    shadow->answers = loaded->signatures;
    shadow->binary = loaded->binary;
    shadow->twin = loaded->handle;
    loaded->signatures = loaded->binary = (clutch__text){0};
    loaded->handle = NULL;
}

/* Gives no reason if the program now has a twin. */
static clutch__reason try_cache(build *job)
{
    clutch__shadow *shadow = job->shadow;
    if (!job->id)
        return CLUTCH__SEVERAL_DEVICES;
    clutch_context *context = clutch__dropin_context(job->id);
    if (!context || !(job->program = clutch__program_allocate(context, "source")))
        return CLUTCH__UNUSUAL_CALL;
    job->program->owner = shadow->context;
    job->program->device = job->id;
    clutch__shadow_prepare(shadow, context, job->options, &job->prepared);
    clutch__recipe_await(context, &job->prepared);
    /* Only the driver knows whether the real program has kernels that forbid another build. */
    job->program->must_compile = shadow->compiled;
    set_loading(shadow, !shadow->compiled);
    clutch__reason reason = clutch__program_try_cache(job->program, &job->prepared);
    if (!reason)
        take_twin(shadow, job->program);
    set_loading(shadow, false);
    return reason;
}

static void count(clutch__reason reason, const char *cause)
{
    if (reason && reason != CLUTCH__OWN_PROGRAM)
        clutch__log(&clutch__dropin_logger, CLUTCH_LOG_INFO, "a program is compiled: %s%s%s",
                    clutch__reason_text(reason), *cause ? ": " : "", cause);
    clutch__report("%s %s",
                   !reason                   ? "hit"
                   : clutch__is_miss(reason) ? "miss"
                                             : "bypass",
                   clutch__reason_word(reason));
}

typedef struct call {
    cl_uint device_count;
    const cl_device_id *devices;
    const char *options;
    clutch__program_callback callback;
    void *user;
} call;

/* The callback may release or rebuild the program before the driver returns, so it is held, and what is to be
 * saved is noted first. */
static cl_int compile_for_client(build *job, clutch__reason reason, const call *asked)
{
    clutch__shadow *shadow = job->shadow;
    cl_program program = shadow->handle;
    bool saving = clutch__is_miss(reason) && clutch__store_writable(job->program->context->cache) &&
                  !clutch__program_describe(job->program, &job->prepared) &&
                  !clutch__shadow_retain(shadow, true);
    clutch__shadow_lock();
    shadow->compiled = true;
    clutch__shadow_unlock();
    if (saving)
        clutch__shadow_expect(shadow, job->program, job->options);

    uint64_t start = clutch__os_now();
    if (job->program)
        clutch__programs_ask(job->program->context->programs, true);
    cl_int error = clutch__next.clBuildProgram(program, asked->device_count, asked->devices, asked->options,
                                               asked->callback, asked->user);
    int system_error = errno;
    if (job->program)
        clutch__programs_ask(job->program->context->programs, false);
    clutch__report("compile %" PRIu64, clutch__os_now() - start);
    if (saving && !error && !clutch__shadow_is_worth_saving(shadow, job->program->context->device))
        reason = CLUTCH__SLOW_TO_SAVE;
    /* A refused build leaves the program as it was, which is not what the key stands for. */
    if (saving && (error || reason == CLUTCH__SLOW_TO_SAVE))
        clutch__shadow_expect(shadow, NULL, NULL);
    if (saving) {
        clutch__shadow_save(shadow);
        clutch__shadow_release(shadow, true);
    }
    bool reached = job->program && job->program->reached_include.size;
    count(reason, clutch__text_string(reached ? &job->program->reached_include : &job->prepared.cause));
    errno = system_error;
    return error;
}

cl_int CL_API_CALL clutch__shadow_build(cl_program program, cl_uint device_count, const cl_device_id *devices,
                                        const char *options, clutch__program_callback callback, void *user)
{
    clutch__shadow *shadow = clutch__forked() ? NULL : clutch__shadow_of(program);
    if (!shadow)
        return clutch__next.clBuildProgram(program, device_count, devices, options, callback, user);
    int system_error = errno;
    build job = {shadow, clutch__only_device(program), .options = options ? options : ""};
    /* The driver is to judge a wrong call, and that must leave a twin as it is. */
    bool plain = !devices == !device_count && (callback || !user);
    for (size_t i = 0; plain && job.id && i < device_count; i++)
        plain = devices[i] == job.id;
    if (!plain) {
        cl_int error = clutch__next.clBuildProgram(program, device_count, devices, options, callback, user);
        if (!error)
            clutch__shadow_note_compile(program);
        count(CLUTCH__UNUSUAL_CALL, "");
        return error;
    }
    cl_int error = clutch__shadow_drop_twin(shadow);
    if (error)
        return error;
    clutch__reason reason = try_cache(&job);
    /* A callback may release the program, so a build that has one is noted before its outcome is known. */
    bool noted = job.program && (callback || !reason);
    if (noted)
        clutch__recipe_note(shadow, &job.prepared);
    errno = system_error;
    if (reason)
        error = compile_for_client(&job, reason, &(call){device_count, devices, options, callback, user});
    else
        count(reason, "");
    system_error = errno;
    if (job.program && !noted && !error && !job.program->reached_include.size)
        clutch__recipe_note(shadow, &job.prepared);
    clutch__program_drop(job.program);
    clutch__prepared_free(&job.prepared);
    errno = system_error;
    if (!reason && callback)
        callback(program, user);
    return error;
}
