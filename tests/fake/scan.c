/* The do-nothing mode's compiler: it reads kernels' signatures from the source, and looks at no statement. */
#include "program.h"

fake_signature *fake_add_signature(fake_code *code)
{
    fake_signature **end = &code->kernels;
    while (*end)
        end = &(*end)->next;
    *end = fake_allocate(sizeof **end);
    return *end;
}

static size_t size_of_type(const char *type)
{
    static const char *const by_size[] = {"char uchar", "short ushort half", "int uint float",
                                          "long ulong double"};
    char scalar[64];
    fake_store_text(scalar, sizeof scalar, type);
    size_t digits = strcspn(scalar, "0123456789");
    scalar[digits] = '\0';
    char *end = NULL;
    size_t lanes = strtoul(type + digits, &end, 10);
    lanes += lanes == 0 || lanes == 3;
    for (size_t i = 0; i < FAKE_COUNT(by_size) && !*end; i++)
        if (fake_has_word(by_size[i], scalar))
            return lanes << i;
    return 0;
}

void fake_classify(fake_parameter *parameter)
{
    if (fake_starts_with(parameter->type, "image") && parameter->access != CL_KERNEL_ARG_ACCESS_NONE)
        parameter->kind = FAKE_IMAGE_PARAMETER;
    else if (strcmp(parameter->type, "sampler_t") == 0)
        parameter->kind = FAKE_SAMPLER_PARAMETER;
    else if (parameter->address == CL_KERNEL_ARG_ADDRESS_LOCAL)
        parameter->kind = FAKE_LOCAL_PARAMETER;
    else if (parameter->address != CL_KERNEL_ARG_ADDRESS_PRIVATE)
        parameter->kind = FAKE_BUFFER_PARAMETER;
    else
        parameter->size = size_of_type(parameter->type);
}

static bool read_qualifier(const char *word, fake_parameter *parameter)
{
    static const struct {
        const char *word;
        cl_uint address;
        cl_uint access;
        cl_uint qualifier;
    } qualifiers[] = {
        {"global", CL_KERNEL_ARG_ADDRESS_GLOBAL, 0, 0},
        {"local", CL_KERNEL_ARG_ADDRESS_LOCAL, 0, 0},
        {"constant", CL_KERNEL_ARG_ADDRESS_CONSTANT, 0, CL_KERNEL_ARG_TYPE_CONST},
        {"private", CL_KERNEL_ARG_ADDRESS_PRIVATE, 0, 0},
        {"read_only", 0, CL_KERNEL_ARG_ACCESS_READ_ONLY, 0},
        {"write_only", 0, CL_KERNEL_ARG_ACCESS_WRITE_ONLY, 0},
        {"read_write", 0, CL_KERNEL_ARG_ACCESS_READ_WRITE, 0},
        {"const", 0, 0, CL_KERNEL_ARG_TYPE_CONST},
        {"restrict", 0, 0, CL_KERNEL_ARG_TYPE_RESTRICT},
        {"volatile", 0, 0, CL_KERNEL_ARG_TYPE_VOLATILE},
        {"signed", 0, 0, 0},
    };
    for (size_t i = 0; i < FAKE_COUNT(qualifiers); i++) {
        if (strcmp(word + strspn(word, "_"), qualifiers[i].word) != 0)
            continue;
        parameter->address = qualifiers[i].address ? qualifiers[i].address : parameter->address;
        parameter->access = qualifiers[i].access ? qualifiers[i].access : parameter->access;
        parameter->qualifiers |= qualifiers[i].qualifier;
        return true;
    }
    return false;
}

static void read_parameter(const fake_tokens *tokens, size_t at, size_t end, fake_parameter *parameter)
{
    *parameter =
        (fake_parameter){.address = CL_KERNEL_ARG_ADDRESS_PRIVATE, .access = CL_KERNEL_ARG_ACCESS_NONE};
    fake_store_text(parameter->name, sizeof parameter->name, fake_token(tokens, end - 1));
    char *type = fake_copy_text("");
    for (; at + 1 < end; at++) {
        const char *word = fake_token(tokens, at);
        if (strcmp(word, "__attribute__") == 0)
            at = fake_token_end(tokens, at + 2);
        else if (!read_qualifier(word, parameter))
            fake_append_text(&type, strcmp(word, "unsigned") == 0 ? "u" : word);
        if (fake_has_word("struct union enum", word))
            fake_append_text(&type, " ");
    }
    fake_store_text(parameter->type, sizeof parameter->type, strcmp(type, "u") == 0 ? "uint" : type);
    if (!strchr(type, '*'))
        parameter->qualifiers = 0;
    if (fake_has_word("image1d_t image2d_t image3d_t image2d_array_t image1d_buffer_t image1d_array_t",
                      type)) {
        parameter->address = CL_KERNEL_ARG_ADDRESS_GLOBAL;
        if (parameter->access == CL_KERNEL_ARG_ACCESS_NONE)
            parameter->access = CL_KERNEL_ARG_ACCESS_READ_ONLY;
    }
    free(type);
    fake_classify(parameter);
}

/* Reads the head of a function, from the end of the last declaration up to its body's brace. */
static void read_head(const fake_tokens *tokens, size_t first, size_t end, fake_code *code)
{
    fake_signature *signature = NULL;
    for (size_t at = first; at < end && !signature; at++)
        if (fake_has_word("kernel __kernel", fake_token(tokens, at)))
            signature = fake_add_signature(code);
    for (size_t at = first; at < end && signature; at++) {
        if (fake_has_word("reqd_work_group_size __reqd_work_group_size__", fake_token(tokens, at))) {
            at++;
            for (size_t axis = 0; axis < 3; axis++) {
                at++;
                signature->required[axis] = (size_t)fake_evaluate(tokens, &at);
            }
        }
        const char *word = fake_token(tokens, at);
        if (*signature->name || !fake_token_is(tokens, at + 1, "(") ||
            fake_has_word("__attribute__ ( work_group_size_hint vec_type_hint intel_reqd_sub_group_size",
                          word))
            continue;
        fake_store_text(signature->name, sizeof signature->name, word);
        for (at++; at < end && !fake_token_is(tokens, at, ")") && signature->count < FAKE_MAX_ARGUMENTS;) {
            size_t start = at + 1;
            at = fake_token_end(tokens, start);
            if (at > start + 1)
                read_parameter(tokens, start, at, &signature->parameters[signature->count++]);
        }
    }
}

static char *with_predefined_macros(const fake_profile *profile, const char *source,
                                    const fake_options *options)
{
    char line[256];
    (void)snprintf(line, sizeof line, "#define __OPENCL_VERSION__ %u\n#define __OPENCL_C_VERSION__ %u\n%s",
                   profile->device_level, options->language,
                   profile->images ? "#define __IMAGE_SUPPORT__ 1\n" : "");
    char *text = fake_copy_text(line);
    fake_tokens extensions = fake_split_tokens(profile->extensions);
    for (size_t i = 0; i < extensions.count; i++) {
        (void)snprintf(line, sizeof line, "#define %s 1\n", extensions.items[i]);
        fake_append_text(&text, line);
    }
    fake_free_tokens(&extensions);
    fake_append_text(&text, options->macros);
    fake_append_text(&text, "#line 1\n");
    fake_append_text(&text, source);
    return text;
}

bool fake_scan(const fake_profile *profile, const char *source, const fake_options *options, fake_code *code)
{
    char *text = with_predefined_macros(profile, source, options);
    fake_tokens tokens = fake_preprocess(text, options->folders, &code->log);
    long depth = 0;
    for (size_t at = 0, first = 0; at < tokens.count; at++) {
        const char *token = tokens.items[at];
        if (*token == '{' && depth++ == 0)
            read_head(&tokens, first, at, code);
        depth -= *token == '}';
        if (*token == '}' || *token == ';')
            first = at + 1;
    }
    if (depth)
        fake_append_text(&code->log, "error: the braces do not match\n");
    fake_free_tokens(&tokens);
    free(text);
    return !code->log || !strstr(code->log, "error:");
}
