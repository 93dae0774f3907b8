/* The layer's four functions, called as old and new loaders call them. */
#include "support/test.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <string.h>

#define SLOT(name) (offsetof(cl_icd_dispatch, name) / sizeof(void *))
enum { LENGTH = sizeof(cl_icd_dispatch) / sizeof(void *) };

static struct {
    cl_int (*info)(cl_uint, size_t, void *, size_t *);
    cl_int (*start)(cl_uint, void **, cl_uint *, void ***);
    cl_int (*start_with)(cl_uint, void **, cl_uint *, void ***, const cl_properties *);
    cl_int (*stop)(void);
} layer;

static void open_layer(void)
{
    void *handle = dlopen(LAYER, RTLD_NOW);
    assert_non_null(handle);
    void *functions[] = {dlsym(handle, "clGetLayerInfo"), dlsym(handle, "clInitLayer"),
                         dlsym(handle, "clInitLayerWithProperties"), dlsym(handle, "clDeinitLayer")};
    memcpy(&layer, (void *)functions, sizeof layer);
}

/* Its entries differ, and none can be called. It has no room to spare, so a sanitizer sees a read past it. */
static void **make_table(size_t length)
{
    void **table = (void **)test_alloc(length * sizeof *table);
    for (size_t i = 0; i < length; i++)
        table[i] = (void *)&table[i];
    return table;
}

static void check_start(cl_uint length, bool with_properties)
{
    void **given = make_table(length);
    void **ours = NULL;
    cl_uint count = 0;
    open_layer();
    assert_int_equal(with_properties ? layer.start_with(length, given, &count, &ours, (cl_properties[]){0})
                                     : layer.start(length, given, &count, &ours),
                     CL_SUCCESS);
    assert_int_equal(count, length < LENGTH ? length : LENGTH);
    for (size_t i = 0; i < count; i++)
        assert_non_null(ours[i]);
    assert_ptr_not_equal(ours[SLOT(clBuildProgram)], given[SLOT(clBuildProgram)]);
    assert_ptr_equal(ours[SLOT(clFinish)], given[SLOT(clFinish)]);
    assert_ptr_equal(ours[SLOT(clSetKernelArg)], given[SLOT(clSetKernelArg)]);
    if (with_properties)
        assert_int_equal(layer.stop(), CL_SUCCESS);
}

TEST(it_gives_its_version_and_name)
{
    cl_uint version = 0;
    char name[16];
    open_layer();
    assert_int_equal(layer.info(0x4240, sizeof version, &version, NULL), CL_SUCCESS);
    assert_int_equal(version, 100);
    assert_int_equal(layer.info(0x4241, sizeof name, name, NULL), CL_SUCCESS);
    assert_string_equal(name, "Clutch");
    assert_int_equal(layer.info(0x4241, 2, name, NULL), CL_INVALID_VALUE);
    assert_int_equal(layer.info(0x4242, sizeof name, name, NULL), CL_INVALID_VALUE);
}

TEST(the_old_start_takes_a_shorter_table)
{
    check_start(SLOT(clCreateCommandQueueWithProperties), false);
}

TEST(the_old_start_takes_a_longer_table)
{
    check_start(LENGTH + 9, false);
}

TEST(the_new_start_takes_a_shorter_table)
{
    check_start(LENGTH - 1, true);
}

TEST(the_new_start_takes_a_longer_table)
{
    check_start(LENGTH + 1, true);
}

TEST(a_wrong_or_second_start_is_refused)
{
    void **given = make_table(LENGTH);
    void **ours = NULL;
    cl_uint count = 0;
    open_layer();
    assert_int_equal(layer.start(LENGTH, NULL, &count, &ours), CL_INVALID_VALUE);
    assert_int_equal(layer.start(SLOT(clGetProgramInfo), given, &count, &ours), CL_INVALID_VALUE);
    assert_int_equal(layer.start(LENGTH, given, &count, &ours), CL_SUCCESS);
    assert_int_equal(layer.start(LENGTH, given, &count, &ours), CL_INVALID_OPERATION);
}

TEST(a_loader_that_the_client_closes_stays_for_the_exit)
{
    void *loader = dlopen(FAKE_LIBRARY, RTLD_NOW);
    void **given = make_table(LENGTH);
    void **ours = NULL;
    assert_non_null(loader);
    given[SLOT(clGetProgramInfo)] = dlsym(loader, "clGetProgramInfo");
    open_layer();
    assert_int_equal(layer.start(LENGTH, given, &(cl_uint){0}, &ours), CL_SUCCESS);
    dlclose(loader);
    assert_non_null(dlopen(FAKE_LIBRARY, RTLD_NOW | RTLD_NOLOAD));
}
