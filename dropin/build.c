/* A client's clBuildProgram: a twin from the cache, or the driver's compile, which is then saved. */
#include "answers.h"
#include "devices.h"
#include "save.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

typedef struct build {
    clutch__shadow *shadow;
    cl_device_id id;
    const char *options;
    clutch__unsaved compile;
    clutch__text cause; /* Of a bypass, for the log. */
} build;

static bool load_twin(void *user, const clutch__record *record)
{
    const build *job = user;
    clutch__shadow *shadow = job->shadow;
    const unsigned char *bytes = (const unsigned char *)record->binary.data;
    clutch__text options = {0};
    clutch__text answers = {0};
    clutch__binary_options(job->compile.device, job->options, &options);
    clutch__text_append(&answers, record->answers.data, record->answers.size);
    cl_int verdict = CL_SUCCESS;
    cl_program twin = options.failed || answers.failed
                          ? NULL
                          : clutch__next.clCreateProgramWithBinary(
                                shadow->context, 1, &job->id, &record->binary.size, &bytes, &verdict, NULL);
    bool loaded =
        twin && !verdict && !clutch__next.clBuildProgram(twin, 1, &job->id, options.data, NULL, NULL);
    /* Some drivers refuse a binary only when a kernel is made. */
    const char *name = clutch__next_kernel_name(&(clutch__bytes){answers.data, answers.size, false});
    cl_kernel kernel = loaded && name ? clutch__next.clCreateKernel(twin, name, NULL) : NULL;
    if (kernel)
        clutch__next.clReleaseKernel(kernel);
    clutch__text_free(&options);
    if (!loaded || (name && !kernel)) {
        if (twin)
            clutch__next.clReleaseProgram(twin);
        clutch__text_free(&answers);
        return false;
    }
    shadow->answers = answers;
    shadow->twin = twin;
    return true;
}

static void set_loading(clutch__shadow *shadow, bool loading)
{
    clutch__shadow_lock();
    shadow->loading = loading;
    clutch__shadow_unlock();
}

/* Gives no reason if the program now has a twin. */
static clutch__reason try_cache(build *job)
{
    clutch__shadow *shadow = job->shadow;
    clutch__unsaved *compile = &job->compile;
    clutch_cache *cache = clutch__dropin_cache();
    if (!cache || !clutch__store_readable(cache))
        return CLUTCH__CACHE_OFF;
    clutch__reason reason = clutch__shadow_key(shadow, job->options, &compile->parts, &job->cause);
    if (reason)
        return reason;
    if (!job->id)
        return CLUTCH__SEVERAL_DEVICES;
    if (!(compile->device = clutch__dropin_device(job->id, &compile->parts.device)))
        return CLUTCH__UNUSUAL_CALL;
    /* Only the driver knows whether the real program has kernels that forbid another build. */
    if (shadow->compiled)
        return CLUTCH__ABSENT;
    clutch__digest key = clutch__program_key(&compile->parts);
    set_loading(shadow, true);
    reason = clutch__record_load(cache, &key, load_twin, job, &compile->strikes);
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

/* The callback may release or rebuild the program before the driver returns, so it is held, and what is to be
 * saved is noted first. */
static cl_int compile_for_client(build *job, clutch__reason reason, cl_uint device_count,
                                 const cl_device_id *devices, const char *options,
                                 clutch__program_callback callback, void *user)
{
    clutch__shadow *shadow = job->shadow;
    bool saving = clutch__is_miss(reason) && clutch__store_writable(clutch__dropin_cache()) &&
                  !clutch__shadow_retain(shadow, true);
    cl_program program = shadow->handle;
    clutch__shadow_lock();
    shadow->compiled = true;
    if (saving && (job->compile.options = clutch__copy_string(job->options)) != NULL) {
        free(shadow->unsaved.options);
        shadow->unsaved = job->compile;
    }
    clutch__shadow_unlock();

    uint64_t start = clutch__os_now();
    cl_int error = clutch__next.clBuildProgram(program, device_count, devices, options, callback, user);
    int system_error = errno;
    clutch__report("compile %" PRIu64, clutch__os_now() - start);
    bool slow = saving && job->compile.device->quirks[CLUTCH__SAVE_IN_BACKGROUND];
    if (slow && !error && !clutch__shadow_is_worth_a_slow_save(shadow))
        reason = CLUTCH__SLOW_TO_SAVE;
    /* A refused build leaves the program as it was, which is not what the key stands for. */
    if (saving && (error || reason == CLUTCH__SLOW_TO_SAVE)) {
        clutch__shadow_lock();
        shadow->unsaved.device = NULL;
        clutch__shadow_unlock();
    }
    if (saving)
        clutch__shadow_save(shadow);
    if (saving &&
        !(slow && !error && reason != CLUTCH__SLOW_TO_SAVE && clutch__shadow_leave_for_exit(shadow)))
        clutch__shadow_release(shadow, true);
    count(reason, clutch__text_string(&job->cause));
    clutch__text_free(&job->cause);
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
    if (clutch__is_miss(reason) && clutch__store_writable(clutch__dropin_cache()) &&
        clutch__shadow_reaches_include(shadow, job.id, job.options, &job.cause))
        reason = CLUTCH__UNSURE_INCLUDE;
    errno = system_error;
    if (reason)
        return compile_for_client(&job, reason, device_count, devices, options, callback, user);
    count(reason, "");
    if (callback)
        callback(program, user);
    return CL_SUCCESS;
}
