/* Reading the model's files, whole and damaged. */
#include "checks.h"

#include "resnet/model.h"
#include "resnet/parameters.h"

#include <string.h>

#define ENTRY(name, type, shape, offsets) \
    "\"" name "\":{\"dtype\":\"" type "\",\"shape\":[" shape "],\"data_offsets\":[" offsets "]}"

static const char *write_weights(const char *header, const float *values, size_t count)
{
    const size_t length = strlen(header);
    const size_t size = 8 + length + count * sizeof *values;
    unsigned char *bytes = test_alloc(size + 1);
    bytes[0] = (unsigned char)length;
    bytes[1] = (unsigned char)(length >> 8);
    memcpy(bytes + 8, header, length + 1);
    memcpy(bytes + 8 + length, values, count * sizeof *values);
    return test_write_file("model.safetensors", bytes, size);
}

static bool read_pair(const char *path, float pair[2], failure *why)
{
    safetensors file;
    const bool ok = safetensors_open(path, &file, why) &&
                    safetensors_read(&file, "pair", (size_t[SAFETENSORS_MAX_RANK]){2}, pair, why);
    safetensors_close(&file);
    return ok;
}

TEST(a_tensor_is_read_from_unaligned_data)
{
    const char *path =
        write_weights("{\"__metadata__\":{}," ENTRY("pair", "F32", "2", "4,12") "} ", (float[]){1, 2, 3}, 3);
    float pair[2] = {0};
    failure why;
    assert_done(read_pair(path, pair, &why), why);
    assert_memory_equal(pair, ((float[]){2, 3}), sizeof pair);
}

TEST(each_fault_of_a_weights_file_is_named)
{
    static const struct {
        const char *header;
        const char *message;
    } faults[] = {
        {"{\"pair\":", "not a JSON object"},
        {"[]", "not a JSON object"},
        {"{}", "has no tensor pair"},
        {"{\"pair\":7}", "of no type"},
        {"{" ENTRY("pair", "F16", "2", "0,4") "}", "is F16"},
        {"{" ENTRY("pair", "F32", "3", "0,12") "}", "not of shape 2"},
        {"{" ENTRY("pair", "F32", "2,1", "0,8") "}", "not of shape 2"},
        {"{" ENTRY("pair", "F32", "2", "0,4") "}", "offsets"},
        {"{" ENTRY("pair", "F32", "2", "-4,4") "}", "offsets"},
        {"{" ENTRY("pair", "F32", "2", "0.5,8.5") "}", "offsets"},
        {"{" ENTRY("pair", "F32", "2", "1e999,1e999") "}", "offsets"},
        {"{" ENTRY("pair", "F32", "2", "") "}", "offsets"},
        {"{" ENTRY("pair", "F32", "2", "8,16") "}", "cut short"},
        {"{" ENTRY("pair", "F32", "2", "4,12") "}", "value 1 of tensor pair"},
    };
    float pair[2];
    failure why;
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *path = write_weights(faults[i].header, (float[]){1, 2, NAN}, 3);
        assert_refused(read_pair(path, pair, &why), why, faults[i].message);
        assert_contains(why.text, path);
    }
    assert_refused(read_pair(test_write_text("empty", ""), pair, &why), why, "has only 0 bytes");
    assert_refused(read_pair(test_write_text("page", "<html>Not found</html>"), pair, &why), why,
                   "not a safetensors file");
}

/* Two filters, 3 and -1, then a batch norm whose second variance is given. */
static bool read_folded(float variance, parameters *values, failure *why)
{
    static const graph_node node = {
        .name = "conv", .norm = "norm", .shape = {.in = {1, 1, 1}, .out_channels = 2, .window = 1}};
    /* clang-format off */
    static const char header[] = "{"
        ENTRY("conv.weight", "F32", "2,1,1,1", "0,8") ","
        ENTRY("norm.weight", "F32", "2", "8,16") ","
        ENTRY("norm.bias", "F32", "2", "16,24") ","
        ENTRY("norm.running_mean", "F32", "2", "24,32") ","
        ENTRY("norm.running_var", "F32", "2", "32,40") "}";
    /* clang-format on */
    safetensors file;
    assert_done(safetensors_open(write_weights(header, (float[]){3, -1, 4, 1, 5, 0, 1, 2, 4, variance}, 10),
                                 &file, why),
                *why);
    const bool ok = parameters_read(&file, &node, values, why);
    safetensors_close(&file);
    return ok;
}

TEST(a_batch_norm_folds_into_the_weights_and_the_bias)
{
    parameters values;
    failure why;
    assert_done(read_folded(9e-5F, &values, &why), why);
    assert_near(values.weights[0], 6, 1e-4, "the weights", 0);
    assert_near(values.weights[1], -100, 1e-4, "the weights", 1);
    assert_near(values.bias[0], 3, 1e-4, "the bias", 0);
    assert_near(values.bias[1], -200, 1e-4, "the bias", 1);
    parameters_free(&values);

    assert_refused(read_folded(-1, &values, &why), why, "norm has a negative variance");
    parameters_free(&values);
}

TEST(every_class_must_have_a_name)
{
    const char *path =
        test_write_text("classes.json", "\xEF\xBB\xBF{\"id2label\": {\"1\": \"dog\", \"0\": \"cat\"}}");
    class_names names;
    failure why;
    assert_done(class_names_open(path, 2, &names, &why), why);
    assert_string_equal(class_name(&names, 0), "cat");
    class_names_close(&names);
    assert_refused(class_names_open(path, 3, &names, &why), why, "no name for class 2");
    class_names_close(&names);
    assert_refused(class_names_open(test_write_text("cut.json", "{\"id2"), 1, &names, &why), why,
                   "is not JSON");
    class_names_close(&names);
}

TEST(the_model_is_sought_in_the_folder_given_then_the_variable_then_the_cache)
{
    model_files files;
    failure why;
    test_set_env("CLUTCH_MODEL_DIR", test_path("variable"));
    assert_refused(model_find(test_path("given"), &files, &why), why, "given/model.safetensors");
    assert_refused(model_find(NULL, &files, &why), why, "variable/model.safetensors");
    assert_contains(why.text, "scripts/fetch-model.py");

    test_set_env("CLUTCH_MODEL_DIR", "");
    test_set_env("XDG_CACHE_HOME", test_scratch());
    const char *weights = test_write_text("clutch-models/resnet18/model.safetensors", "");
    test_write_text("clutch-models/resnet18/classes.json", "");
    assert_done(model_find(NULL, &files, &why), why);
    assert_string_equal(files.weights, weights);
}
