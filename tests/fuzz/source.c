/* Fuzzes options, decoding, includes and the reading of types. Form feeds part the input into options,
 * "main.cl", "a.h" and "b/c.h". */
#include "fuzz.h"

#include "source/expand.h"
#include "source/named_types.h"

#include <errno.h>

/* No name in the input finds a real file. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming) */
int __wrap_clutch__os_real_path(const char *path, const char *real);
int __wrap_clutch__os_real_path(const char *path, const char *real)
{
    (void)path, (void)real;
    return ENOENT;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming) */

static void write_options(const clutch__option_list *options, clutch__text *out)
{
    for (size_t i = 0; i < options->count; i++)
        clutch__option_write(options->items[i], out);
}

static bool read_options(const char *data, size_t size, clutch__option_list *options)
{
    char *text = clutch__copy_bytes(data, size);
    bool accepted = text && !clutch__options_parse(options, text);
    free(text);
    clutch__text first = {0};
    clutch__text second = {0};
    clutch__option_list again = {0};
    write_options(options, &first);
    REQUIRE(!clutch__options_parse(&again, first.data));
    write_options(&again, &second);
    REQUIRE(strcmp(clutch__text_string(&first), clutch__text_string(&second)) == 0);
    clutch__options_free(&again);
    clutch__text_free(&first);
    clutch__text_free(&second);
    return accepted;
}

static void read_types(const clutch__text *text)
{
    static const clutch_device device = {.info = {.extensions = "", .address_bits = 64}};
    clutch__named_types types = {.device = &device, .prepared = &(clutch__prepared){.input = *text}};
    clutch__type_facts facts = clutch__named_type(&types, "T");
    REQUIRE(!facts.size || facts.size % facts.alignment == 0);
    clutch__named_types_free(&types);
}

bool fuzz_read(char *data, size_t size)
{
    static const char *const names[] = {NULL, "main.cl", "a.h", "b/c.h"};
    clutch__option_list options = {0};
    clutch__named_sources named = {0};
    bool accepted = !clutch__named_open(&named, NULL);
    for (size_t i = 0, at = 0; i < sizeof names / sizeof *names && at < size; i++) {
        const char *end = memchr(data + at, '\f', size - at);
        size_t length = end ? (size_t)(end - data) - at : size - at;
        accepted &= i ? !clutch__named_add(&named, names[i], data + at, length)
                      : read_options(data, length, &options);
        at += length + 1;
    }
    clutch__text out = {0};
    clutch__expansion job = {
        .place = CLUTCH__SOURCE_NAMED, .name = "main.cl", .options = &options, .named = &named};
    bool expanded = !clutch__expand(&job, &out);
    if (expanded) {
        REQUIRE(strlen(out.data) == out.size && !strchr(out.data, '\r') && out.data[out.size - 1] == '\n');
        read_types(&out);
    }
    clutch__text_free(&out);
    clutch__named_close(&named);
    clutch__options_free(&options);
    return accepted && expanded;
}
