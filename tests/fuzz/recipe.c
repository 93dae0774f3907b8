/* Fuzzes the reader of recipes, and what prepares a client's program from one. The checksum is repaired
 * first. */
#include "fuzz.h"

#include "recipe/items.h"
#include "recipe/reader.h"

static void repair_header(char *data, size_t size)
{
    enum { CHECKSUM_AT = 8 };
    clutch__recipe_header stated;
    clutch__recipe_header actual = clutch__recipe_empty();
    if (!clutch__recipe_header_decode(clutch__bytes_of(data, size), size, &stated) &&
        clutch__recipe_extend(&actual, clutch__bytes_of(data + CLUTCH__RECIPE_HEADER_SIZE, stated.size)))
        memcpy(data + CHECKSUM_AT, &actual.checksum, sizeof actual.checksum);
}

bool fuzz_read(char *data, size_t size)
{
    static clutch_device device;
    repair_header(data, size);
    clutch__recipe_reader reader;
    bool accepted = !clutch__recipe_open(&(clutch_recipe){.data = data, .size = size}, &reader);
    for (size_t i = 0; accepted && i < reader.programs.count; i++) {
        clutch__recipe_item item;
        clutch__prepared prepared;
        REQUIRE(!clutch__recipe_read(&reader, i, &item));
        REQUIRE(!item.input.data[item.input.size] && strlen(item.options) + strlen(item.label) < size);
        item.form |= CLUTCH__FORM_CLIENT;
        item.form &= ~(uint64_t)CLUTCH__FORM_SPIRV;
        /* With this, no header is looked for. */
        item.original = item.input;
        clutch__prepare_item(&(clutch__target){.device = &device}, &item, &prepared);
        clutch__prepared_free(&prepared);
    }
    clutch__recipe_close(&reader);
    return accepted;
}
