/* The drop-in as libOpenCL: the standard entry points, forwarded to one real library. */
#include "driver/search.h"
#include "dropin.h"

#include <errno.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))

typedef cl_int CL_API_CALL suggest_fn(cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *,
                                      size_t *);

static clutch__search search;
static const clutch__library *real;
static clutch__api table;
static suggest_fn *suggest;
static atomic_bool ready;

/* Only the first platforms are asked for devices, since asking starts a driver that the client may never use.
 */
static clutch_status take_platform(clutch__search *state, const clutch__platform *platform)
{
    cl_uint count = 0;
    if (!state->device_count &&
        !platform->api.clGetDeviceIDs(platform->id, CL_DEVICE_TYPE_ALL, 0, NULL, &count))
        state->device_count = count;
    if (!real || count)
        real = platform->library;
    return CLUTCH_OK;
}

/* A vendor's driver that is used with no loader does not export this. */
static cl_int CL_API_CALL list_platforms(cl_uint capacity, cl_platform_id *platforms, cl_uint *count_out)
{
    cl_uint count = 0;
    if (platforms ? !capacity : !count_out)
        return CL_INVALID_VALUE;
    for (const clutch__platform *platform = search.platforms; platform; platform = platform->next)
        if (platform->library == real && count++ < capacity && platforms)
            platforms[count - 1] = platform->id;
    if (count_out)
        *count_out = count;
    return count ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

static void find_real_library(clutch__api *next)
{
    char named[CLUTCH__PATH_SIZE];
    clutch_driver_desc desc = {.library = clutch__os_variable("CLUTCH_EXEC_LIBRARY", named) ? named : NULL};
    search = (clutch__search){.take = take_platform, .one_library = true};
    clutch__search_run(&search, &desc);

    const clutch__platform *platform = search.platforms;
    while (platform && platform->library != real)
        platform = platform->next;
    if (platform && platform->direct) {
        *next = platform->api;
    } else if (platform) {
#define CLUTCH_ENTRY(version, group, failure, result, name, parameters, arguments) \
    CLUTCH__SET_FUNCTION(next->name, real->lookup(real->lookup_user, #name));
#include "driver/entry_points.inc"
        CLUTCH__SET_FUNCTION(suggest, real->lookup(real->lookup_user, "clGetKernelSuggestedLocalWorkSize"));
    }
    if (!platform || platform->direct)
        next->clGetPlatformIDs = list_platforms;
}

/* The search may come upon this very library, or a copy that leads back to it. A call that arrives from
 * inside the search finds no platform, so that one is passed over. */
__attribute__((cold)) static const clutch__api *start(void)
{
    static const clutch__api nothing;
    static clutch__mutex turn = CLUTCH__MUTEX_INIT;
    static _Thread_local bool searching;
    if (searching || clutch__forked())
        return &nothing;
    int error = errno;
    clutch__lock(&turn);
    if (!atomic_load(&ready)) {
        clutch__api next = {0};
        searching = true;
        find_real_library(&next);
        searching = false;
        clutch__dropin_start(&next, &table);
        atomic_store(&ready, true);
    }
    clutch__unlock(&turn);
    errno = error;
    return &table;
}

static inline const clutch__api *api(void)
{
    return atomic_load_explicit(&ready, memory_order_acquire) ? &table : start();
}

static cl_int lacking(clutch__entry entry)
{
    if (entry != CLUTCH__ENTRY_clGetPlatformIDs)
        return real ? CL_INVALID_OPERATION : CL_INVALID_PLATFORM;
    return CL_PLATFORM_NOT_FOUND_KHR;
}

#define FORWARD_STATUS(name, call) return to->name ? call : lacking(CLUTCH__ENTRY_##name);
#define FORWARD_POINTER(name, call) return to->name ? call : NULL;
#define FORWARD_NOTHING(name, call) \
    if (to->name)                   \
        call;
#define FORWARD_OBJECT(name, call)              \
    if (!to->name && error)                     \
        *error = lacking(CLUTCH__ENTRY_##name); \
    FORWARD_POINTER(name, call)

#define CLUTCH_ENTRY(version, group, failure, result, name, parameters, arguments) \
    EXPORT result CL_API_CALL name parameters                                      \
    {                                                                              \
        const clutch__api *to = api();                                             \
        FORWARD_##failure(name, to->name arguments)                                \
    }
#include "driver/entry_points.inc"

/* OpenCL 3.1's one addition, which the Khronos headers that we build with do not have. */
EXPORT suggest_fn clGetKernelSuggestedLocalWorkSize;
cl_int CL_API_CALL clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel,
                                                     cl_uint dimensions, const size_t *offset,
                                                     const size_t *global, size_t *local)
{
    api();
    return suggest ? suggest(queue, kernel, dimensions, offset, global, local) : CL_INVALID_OPERATION;
}
