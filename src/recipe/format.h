/* A recipe as it is stored.
 *
 *   recipe  = magic:"CLUTCH-R" checksum:byte[16] version:u32 size:u32
 *             (field(TEXT, bytes) | field(PROGRAM, program))*
 *   program = field(FORM, number) field(INPUT, index:u32*) field(ORIGINAL, index:u32*)?
 *             field(OPTIONS, string) field(CONSTANTS, (id:u32 size:u32 value:u64)*)
 *             field(PRECISION, number) field(FLAGS, number) field(FILE, string)
 *             field(RECODED, byte[16])? field(LABEL, string)
 *
 * An index counts the TEXT fields, and names an earlier one. A program's input is those texts end to end.
 *
 * A writer appends fields and then rewrites the header, so that adding a program costs only its own size, and
 * a writer that is killed leaves the recipe as it was. Hence bytes past `size` do not count, and the checksum
 * is a chain: it starts as the digest of the magic, and each field makes it the digest of itself and the
 * field's digest. */
#ifndef CLUTCH_RECIPE_FORMAT_H
#define CLUTCH_RECIPE_FORMAT_H

#include "base/digest.h"
#include "base/fields.h"

enum {
    CLUTCH__RECIPE_HEADER_SIZE = 32,
    CLUTCH__MAX_RECIPE_SIZE = 256 << 20,
    CLUTCH__MAX_RECIPE_PROGRAMS = 1 << 16,
    CLUTCH__MAX_RECIPE_INPUTS = 1 << 30, /* The bytes of all the programs' inputs, each put together. */
};

enum { CLUTCH__RECIPE_TEXT = 1, CLUTCH__RECIPE_PROGRAM };

enum {
    CLUTCH__ITEM_FORM = 1,
    CLUTCH__ITEM_INPUT,
    CLUTCH__ITEM_ORIGINAL,
    CLUTCH__ITEM_OPTIONS,
    CLUTCH__ITEM_CONSTANTS,
    CLUTCH__ITEM_PRECISION,
    CLUTCH__ITEM_FLAGS,
    CLUTCH__ITEM_FILE,
    CLUTCH__ITEM_LABEL,
    CLUTCH__ITEM_RECODED,
};

/* The bits of FORM. */
enum {
    CLUTCH__FORM_CLIENT = 1,
    CLUTCH__FORM_SPIRV = 2,
    CLUTCH__FORM_MAY_SKIP_INCLUDE = 4,
    CLUTCH__FORM_ALL = 7
};

/* One program, as its caller described it, with nothing of any device. Everything in it is borrowed. */
typedef struct clutch__recipe_item {
    uint64_t form;
    clutch__bytes input;    /* The source with its headers in place, or the SPIR-V. */
    clutch__bytes original; /* A client's own text, if it has headers; else empty. */
    clutch__bytes recoded; /* If a client's headers needed decoding, the digest of their bytes; else empty. */
    const char *options;
    clutch__bytes constants;
    uint64_t precision;
    uint64_t flags;
    const char *file; /* The source's path, whose folder the driver may be told; or "". */
    const char *label;
} clutch__recipe_item;

typedef struct clutch__recipe_header {
    clutch__digest checksum;
    uint32_t size; /* Of the fields. */
} clutch__recipe_header;

clutch__recipe_header clutch__recipe_empty(void);
void clutch__recipe_header_encode(const clutch__recipe_header *header, clutch__text *out);

/* Checks the header against the size of the whole recipe, of which `bytes` need only hold the start. */
clutch_status clutch__recipe_header_decode(clutch__bytes bytes, uint64_t whole_size,
                                           clutch__recipe_header *header);

/* Moves a header on over some fields. False if they are not whole. */
bool clutch__recipe_extend(clutch__recipe_header *header, clutch__bytes fields);

/* The same, and fails unless the result is `stated`. */
clutch_status clutch__recipe_verify(clutch__recipe_header from, clutch__bytes fields,
                                    const clutch__recipe_header *stated);

#endif
