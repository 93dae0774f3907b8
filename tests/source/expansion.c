/* Random webs of headers give the same tokens, files and lines through our expansion as through the C
 * compiler's. */
#include "support/test.h"

#include "source/expand.h"

enum { HEADERS = 5, ROUNDS = 60 };
typedef enum guard { NO_GUARD, MACRO_GUARD, PRAGMA_ONCE, BOTH_GUARDS } guard;

static void write_include(clutch__text *out, size_t header)
{
    static const char *const styles[][2] = {
        {"#include \"", "\"\n"},
        {"  #  include<", "> // why\n"},
        {"#inc\\\nlude \\\n\"", "\" /* over\nlines */\n"},
        {"/* before\n*/ %: /**/ include \"", "\"\n"},
        {"/*\n#include \"", "\"\n*/\n"},
        {"// hidden \\\n#include \"", "\"\n"},
        {"\"/*\" '\"' \"\\\"/*\"\n#include \"", "\"\n"},
        {"/\\\n* *\\\n/\n#include \"", "\"\n"},
    };
    const char *const *style = styles[test_random_in(0, COUNT_OF(styles) - 1)];
    clutch__text_format(out, "%s%zu.h%s", style[0], header, style[1]);
}

/* Every cycle passes through a guard, as one with none includes only later headers and guarded ones. */
static void write_body(clutch__text *out, size_t own, const guard *guards)
{
    size_t open = 0;
    for (size_t lines = test_random_in(2, 9); lines > 0; lines--) {
        size_t other = test_random_in(1, HEADERS);
        size_t macro = test_random_in(0, 2);
        size_t choice = test_random_in(0, 7);
        if (choice < 3 && (other > own || guards[other])) {
            write_include(out, other);
        } else if (choice == 3) {
            clutch__text_format(out, "#%s M%zu\n", test_random() % 3 ? "define" : "undef", macro);
        } else if (choice == 4) {
            clutch__text_format(out, "#%s M%zu\n", test_random() % 2 ? "ifdef" : "ifndef", macro);
            open++;
        } else if (choice == 5 && open) {
            clutch__text_format(out, "#elif !defined M%zu\n", macro);
        } else if (choice == 6 && open) {
            clutch__text_add(out, "#endif\n");
            open--;
        }
        clutch__text_format(out, "in%zu __FILE__ __LINE__\n", own);
    }
    for (; open; open--)
        clutch__text_add(out, "#else\nelse __LINE__\n#endif\nafter __LINE__\n");
}

/* A long comment takes the expansion past the size at which it stops repeating guarded headers. */
static const char *write_files(bool long_comment)
{
    guard guards[HEADERS + 1] = {NO_GUARD};
    for (size_t i = 1; i <= HEADERS; i++)
        guards[i] = (guard)test_random_in(NO_GUARD, BOTH_GUARDS);
    for (size_t i = 0; i <= HEADERS; i++) {
        clutch__text text = {0};
        if (!i && long_comment)
            clutch__text_format(&text, "/* %0300000d */\n", 0);
        if (guards[i] & MACRO_GUARD)
            clutch__text_format(&text, "// a header\n#ifndef G%zu\n#define G%zu\n", i, i);
        if (guards[i] & PRAGMA_ONCE)
            clutch__text_add(&text, "#pragma once\n");
        for (int part = i ? 1 : 3; part > 0; part--)
            write_body(&text, i, guards);
        if (guards[i] & MACRO_GUARD)
            clutch__text_add(&text, "#endif");
        test_write_text(test_format("web/%zu.h", i), text.data);
        clutch__text_free(&text);
    }
    return test_path("web/0.h");
}

/* With no white space. */
static const char *preprocess(const char *path, const char *folder)
{
    const test_process *run = TEST_RUN(COMPILER, "-E", "-P", "-w", "-x", "c", "-I", folder, path);
    if (run->status)
        test_fail("%s cannot be preprocessed:\n%s", path, run->errors);
    char *tokens = test_alloc(strlen(run->output) + 1);
    char *out = tokens;
    for (const char *at = run->output; *at; at++)
        if (!clutch__is_space(*at))
            *out++ = *at;
    return tokens;
}

TEST(expansion_agrees_with_a_real_preprocessor)
{
    clutch__option_list options = {0};
    assert_ok(clutch__options_put(&options, CLUTCH__OPTION_INCLUDE, test_path("web"), NULL));
    for (int round = 0; round < ROUNDS; round++) {
        clutch__expansion job = {
            .place = CLUTCH__SOURCE_FILE, .name = write_files(round % 2), .options = &options};
        clutch__text out = {0};
        assert_ok(clutch__expand(&job, &out));
        assert_false(job.unsure);
        assert_string_equal(preprocess(test_write_text("whole.c", out.data), test_path("absent")),
                            preprocess(job.name, test_path("web")));
        clutch__text_free(&out);
    }
    clutch__options_free(&options);
}
