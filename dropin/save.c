/* Saves a client's compile: at once, or at the exit where fetching a binary is slow. */
#include "save.h"

#include "answers.h"
#include "devices.h"

#include <errno.h>
#include <stdlib.h>

/* Where a fetch is a second compile of every kernel, it is put off until the exit, and kept within bounds. */
enum { MOST_SLOW_KERNELS = 8, MOST_AT_EXIT = 64 };
static const uint64_t time_at_exit = 3000000000;

static clutch__shadow *at_exit; /* Under clutch__shadow_lock; each is held. */
static size_t at_exit_count;

clutch_cache *clutch__dropin_cache(void)
{
    static _Atomic(clutch_cache *) shared;
    clutch_cache *known = atomic_load(&shared);
    clutch_cache *made = NULL;
    if (!known && !clutch_cache_create(NULL, &made) && atomic_compare_exchange_strong(&shared, &known, made))
        return made;
    clutch_cache_release(made);
    return known;
}

static void store(const clutch__shadow *shadow, cl_device_id device, const clutch__unsaved *compile)
{
    clutch__key_parts parts = compile->parts;
    clutch__text answers = {0};
    clutch__text binary = {0};
    size_t size = 0;
    /* A header may have changed while the driver read it. */
    if (!clutch__shadow_key(shadow, compile->options, &parts, NULL) &&
        memcmp(&parts, &compile->parts, sizeof parts) == 0 &&
        clutch__ask_all(shadow->handle, device, &answers) &&
        !clutch__next.clGetProgramInfo(shadow->handle, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) &&
        size && clutch__text_extend(&binary, size) &&
        !clutch__next.clGetProgramInfo(shadow->handle, CL_PROGRAM_BINARIES, sizeof(char *), &binary.data,
                                       NULL)) {
        clutch__record record = {.parts = parts,
                                 .device = compile->device->info.name,
                                 .log = "",
                                 .answers = clutch__bytes_of(answers.data, answers.size),
                                 .binary = clutch__bytes_of(binary.data, size)};
        const char *first_kernel =
            clutch__next_kernel_name(&(clutch__bytes){answers.data, answers.size, false});
        record.label = first_kernel ? first_kernel : "source";
        if (clutch__record_save(clutch__dropin_cache(), &record, compile->strikes))
            clutch__report("stored");
    }
    clutch__text_free(&answers);
    clutch__text_free(&binary);
}

static void save(clutch__shadow *shadow, bool exiting)
{
    clutch__shadow_lock();
    const clutch_device *known = shadow->unsaved.device;
    clutch__shadow_unlock();
    if (!known || (known->quirks[CLUTCH__SAVE_IN_BACKGROUND] && !exiting))
        return;
    cl_device_id device = clutch__only_device(shadow->handle);
    cl_build_status state = CL_BUILD_NONE;
    if (!device ||
        clutch__next.clGetProgramBuildInfo(shadow->handle, device, CL_PROGRAM_BUILD_STATUS, sizeof state,
                                           &state, NULL) ||
        state != CL_BUILD_SUCCESS)
        return;
    clutch__shadow_lock();
    clutch__unsaved compile = shadow->unsaved;
    shadow->unsaved = (clutch__unsaved){0};
    clutch__shadow_unlock();
    if (compile.device)
        store(shadow, device, &compile);
    free(compile.options);
}

void clutch__shadow_save(clutch__shadow *shadow)
{
    int error = errno;
    if (!clutch__forked())
        save(shadow, false);
    errno = error;
}

/* What does not fit in the time is saved by a later run. */
void clutch__programs_before_exit(void)
{
    for (uint64_t start = clutch__os_now();;) {
        clutch__shadow_lock();
        clutch__shadow *shadow = at_exit;
        at_exit = shadow ? shadow->next_at_exit : NULL;
        clutch__shadow_unlock();
        if (!shadow)
            return;
        if (clutch__os_now() - start < time_at_exit)
            save(shadow, true);
        clutch__shadow_release(shadow, true);
    }
}

bool clutch__shadow_leave_for_exit(clutch__shadow *shadow)
{
    clutch__shadow_lock();
    const clutch__shadow *listed = at_exit;
    while (listed && listed != shadow)
        listed = listed->next_at_exit;
    bool added = !listed && at_exit_count < MOST_AT_EXIT;
    if (added) {
        shadow->next_at_exit = at_exit;
        at_exit = shadow;
        at_exit_count++;
    }
    clutch__shadow_unlock();
    return added;
}

bool clutch__shadow_is_worth_a_slow_save(const clutch__shadow *shadow)
{
    size_t kernels = 0;
    clutch__next.clGetProgramInfo(shadow->handle, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, NULL);
    return kernels <= MOST_SLOW_KERNELS && clutch__dropin_sees_exit();
}
