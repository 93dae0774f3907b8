/* Answers about a device. A query that is unknown, or newer than the device, fails as the specification says,
 * and is no violation. */
#include "model.h"

bool fake_supports(const fake_profile *profile, const char *extension)
{
    return fake_has_word(profile->extensions, extension) ||
           fake_has_word(profile->unlisted_extensions, extension);
}

size_t fake_axis_limit(const fake_profile *profile, cl_uint axis)
{
    const uint64_t limits[] = {profile->group_limit_x, profile->group_limit_y, profile->group_limit_z};
    return (size_t)(limits[axis] ? limits[axis] : profile->group_limit);
}

static cl_int answer_number(const fake_profile *profile, cl_device_info name, fake_query query)
{
    enum { INT = sizeof(cl_uint), LONG = sizeof(cl_ulong), SIZE = sizeof(size_t) };
    const uint64_t floats = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    const uint64_t images = profile->images != 0;
    const unsigned views = fake_supports(profile, "cl_khr_image2d_from_buffer") ? 120 : 200;
    const unsigned never = 1000;
    const struct {
        cl_device_info name;
        unsigned since;
        size_t size;
        uint64_t value;
    } numbers[] = {
        {CL_DEVICE_TYPE, 100, LONG, profile->type},
        {CL_DEVICE_VENDOR_ID, 100, INT, 0xFA4E},
        {CL_DEVICE_AVAILABLE, 100, INT, 1},
        {CL_DEVICE_COMPILER_AVAILABLE, 100, INT, 1},
        {CL_DEVICE_ENDIAN_LITTLE, 100, INT, 1},
        {CL_DEVICE_MAX_COMPUTE_UNITS, 100, INT, profile->compute_units},
        {CL_DEVICE_MAX_CLOCK_FREQUENCY, 100, INT, profile->clock_mhz},
        {CL_DEVICE_ADDRESS_BITS, 100, INT, profile->address_bits},
        {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 100, INT, 3},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, 100, SIZE, profile->group_limit},
        {CL_DEVICE_GLOBAL_MEM_SIZE, 100, LONG, profile->global_memory},
        {CL_DEVICE_LOCAL_MEM_SIZE, 100, LONG, profile->local_memory},
        {CL_DEVICE_LOCAL_MEM_TYPE, 100, INT, CL_LOCAL},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, 100, LONG, profile->max_allocation},
        {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 100, LONG, 65536},
        {CL_DEVICE_MAX_PARAMETER_SIZE, 100, SIZE, 1024},
        {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, 100, INT, CL_READ_WRITE_CACHE},
        {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, 100, LONG, profile->cache_size},
        {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, 100, INT, profile->cache_line},
        {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 100, INT, profile->alignment_bits},
        {CL_DEVICE_IMAGE_SUPPORT, 100, INT, images},
        {CL_DEVICE_IMAGE2D_MAX_WIDTH, 100, SIZE, images * profile->image_width},
        {CL_DEVICE_IMAGE3D_MAX_WIDTH, 100, SIZE, images * profile->image_3d_side},
        {CL_DEVICE_IMAGE3D_MAX_HEIGHT, 100, SIZE, images * profile->image_3d_side},
        {CL_DEVICE_IMAGE3D_MAX_DEPTH, 100, SIZE, images * profile->image_3d_side},
        {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, 120, SIZE, images * profile->image_layers},
        {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, 120, SIZE, images * profile->image_buffer_width},
        {CL_DEVICE_IMAGE2D_MAX_HEIGHT, 100, SIZE, images * profile->image_height},
        {CL_DEVICE_PROFILING_TIMER_RESOLUTION, 100, SIZE, 1},
        {CL_DEVICE_QUEUE_PROPERTIES, 100, LONG, CL_QUEUE_PROFILING_ENABLE | (profile->out_of_order != 0)},
        {CL_DEVICE_SINGLE_FP_CONFIG, 100, LONG, floats},
        {CL_DEVICE_HALF_FP_CONFIG, fake_supports(profile, "cl_khr_fp16") ? 100 : never, LONG, floats},
        {CL_DEVICE_DOUBLE_FP_CONFIG, 120, LONG, fake_supports(profile, "cl_khr_fp64") ? floats : 0},
        {CL_DEVICE_HOST_UNIFIED_MEMORY, 110, INT, profile->unified_memory},
        {CL_DEVICE_IMAGE_PITCH_ALIGNMENT, views, INT, profile->image_pitch_alignment},
        {CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, views, INT, profile->image_base_alignment},
        {CL_DEVICE_SVM_CAPABILITIES, 200, LONG, profile->svm},
        {CL_DEVICE_MAX_NUM_SUB_GROUPS, 210, INT, fake_supports(profile, "cl_khr_subgroups") ? 64 : 0},
        {CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, 300, INT, profile->non_uniform},
        {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 300, SIZE, profile->group_multiple},
        {CL_DEVICE_OPENCL_C_FEATURES, 300, 0, 0},
    };
    for (size_t i = 0; i < FAKE_COUNT(numbers); i++) {
        if (numbers[i].name != name || numbers[i].since > profile->device_level)
            continue;
        return numbers[i].size == INT ? FAKE_ANSWER(query, cl_uint, numbers[i].value)
                                      : fake_answer(query, &numbers[i].value, numbers[i].size);
    }
    for (const fake_extension *const *extension = fake_extensions; *extension; extension++) {
        if (!(*extension)->device_info || !fake_supports(profile, (*extension)->name))
            continue;
        cl_int status = (*extension)->device_info(profile, name, query);
        if (status != FAKE_NOT_MINE)
            return status;
    }
    return CL_INVALID_VALUE;
}

/* Like most, a 3.0 device names OpenCL C 1.2 in the old query. */
static cl_int answer_language(const fake_profile *profile, fake_query query)
{
    char text[32];
    unsigned level = profile->opencl_c >= 300 ? 120 : (unsigned)profile->opencl_c;
    (void)snprintf(text, sizeof text, "OpenCL C %u.%u ", level / 100, level / 10 % 10);
    return fake_answer_text(query, *profile->language_version ? profile->language_version : text);
}

static cl_int answer_languages(const fake_profile *profile, fake_query query)
{
    const cl_name_version all[] = {{CL_MAKE_VERSION(1, 0, 0), "OpenCL C"},
                                   {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
                                   {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"},
                                   {CL_MAKE_VERSION((cl_uint)profile->opencl_c / 100, 0, 0), "OpenCL C"}};
    return fake_answer(query, all, sizeof all - (profile->opencl_c < 200 ? sizeof *all : 0));
}

static cl_version version_of(const fake_profile *profile, const char *extension)
{
    if (strcmp(extension, "cl_khr_command_buffer") == 0)
        return (cl_version)profile->command_buffer_revision;
    return fake_starts_with(extension, "cl_khr_command_buffer_") ? CL_MAKE_VERSION(0, 9, 3)
                                                                 : CL_MAKE_VERSION(1, 0, 0);
}

static cl_int answer_extension_versions(const fake_profile *profile, fake_query query)
{
    cl_name_version all[128] = {0};
    size_t count = 0;
    for (const char *word = profile->extensions; *word && count < FAKE_COUNT(all); count++) {
        size_t length = strcspn(word, " ");
        (void)snprintf(all[count].name, sizeof all[count].name, "%.*s", (int)length, word);
        all[count].version = version_of(profile, all[count].name);
        word += length + strspn(word + length, " ");
    }
    return fake_answer(query, all, count * sizeof *all);
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                              size_t *size_out)
{
    FAKE_NEED(device, FAKE_DEVICE);
    const fake_profile *profile = device->base.profile;
    const size_t axes[] = {fake_axis_limit(profile, 0), fake_axis_limit(profile, 1),
                           fake_axis_limit(profile, 2)};
    bool knows_il = profile->device_level >= 210 || fake_supports(profile, "cl_khr_il_program");
    bool is_three = profile->device_level >= 300;
    fake_query query = {size, value, size_out};
    switch (name) {
    case CL_DEVICE_NAME:
        return fake_answer_text(query, profile->name);
    case CL_DEVICE_VENDOR:
        return fake_answer_text(query, profile->vendor);
    case CL_DEVICE_VERSION:
        return fake_answer_text(query, profile->version);
    case CL_DRIVER_VERSION:
        return fake_answer_text(query, profile->driver_version);
    case CL_DEVICE_PROFILE:
        return fake_answer_text(query, "FULL_PROFILE");
    case CL_DEVICE_EXTENSIONS:
        return fake_answer_text(query, profile->extensions);
    case CL_DEVICE_OPENCL_C_VERSION:
        return answer_language(profile, query);
    case CL_DEVICE_PLATFORM:
        return fake_answer_handle(query, device->base.parent);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return fake_answer(query, axes, sizeof axes);
    case CL_DEVICE_IL_VERSION:
        return knows_il ? fake_answer_text(query, profile->il_versions) : CL_INVALID_VALUE;
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
        return is_three ? answer_languages(profile, query) : CL_INVALID_VALUE;
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return is_three ? answer_extension_versions(profile, query) : CL_INVALID_VALUE;
    default:
        return answer_number(profile, name, query);
    }
}

/* Root devices are not counted. */
static cl_int check_device(cl_device_id device)
{
    FAKE_NEED(device, FAKE_DEVICE);
    return CL_SUCCESS;
}

const clutch__api fake_device_part = {
    .clGetDeviceInfo = get_device_info,
    .clRetainDevice = check_device,
    .clReleaseDevice = check_device,
};
