/* The ordered set of build options, with no driver. */
#include "option_set.h"

#include <stdio.h>
#include <string.h>

#define assert_same_options(options, text) assert_string_equal(text_of(options), text_of(set_of(text)))

TEST(an_empty_set_is_empty_text)
{
    assert_string_equal(text_of(set_of(NULL)), "");
    assert_string_equal(text_of(set_of(" \t\r\n ")), "");
}

TEST(a_repeated_option_keeps_its_first_place)
{
    assert_string_equal(text_of(set_of("-w  -cl-mad-enable\n-w\t-Werror -cl-mad-enable")),
                        "-w -cl-mad-enable -Werror");
}

TEST(a_second_value_replaces_the_first_in_its_place)
{
    assert_same_options(set_of("-D A=1 -D AB=2 -w -DA=3"), "-D A=3 -D AB=2 -w");
    assert_lacks(text_of(set_of("-D A=1 -D A=3")), "A=1");
    assert_contains(text_of(set_of("-D AB=1 -D A=3")), "AB=1");
    assert_lacks(text_of(set_of("-D F(x)=old -D F(x,y)=new")), "old");
    assert_string_equal(text_of(set_of("-cl-std=CL1.1 -w -cl-std=CL1.2")), "-cl-std=CL1.2 -w");
}

TEST(conditions_choose_what_is_added)
{
    clutch_options *options = set_of(NULL);
    assert_ok(clutch_options_add_if(options, true, "-D A"));
    assert_ok(clutch_options_add_if(options, false, "-D B"));
    assert_ok(clutch_options_add_either(options, true, "-D C", "-D D"));
    assert_ok(clutch_options_add_either(options, false, "-D E", "-D F"));
    assert_ok(clutch_options_add_either(options, false, "-D G", NULL));
    assert_same_options(options, "-D A -D C -D F");
}

TEST(a_merge_adds_the_other_set_in_order_and_leaves_it_alone)
{
    clutch_options *options = set_of("-D A=1 -w");
    clutch_options *other = set_of("-D C=3 -w -D A=2 -D B=4");
    assert_ok(clutch_options_merge(options, other));
    assert_ok(clutch_options_merge(options, options));
    assert_same_options(options, "-D A=2 -w -D C=3 -D B=4");
    assert_same_options(other, "-D C=3 -w -D A=2 -D B=4");
}

TEST(folders_keep_their_order_and_appear_once)
{
    clutch_options *options = set_of("-Izebra -I \"two words\"");
    assert_ok(clutch_options_add_include_dir(options, "apple"));
    assert_ok(clutch_options_add_include_dir(options, "two words"));
    assert_ok(clutch_options_add_include_dir(options, "zebra"));
    assert_same_options(options, "-I zebra -I \"two words\" -I apple");
    const char *text = text_of(options);
    assert_true(strstr(text, "zebra") < strstr(text, "apple"));
}

TEST(quotes_group_words_and_hold_escapes)
{
    clutch_options *options = set_of(NULL);
    assert_ok(clutch_options_define(options, "TEXT", "say \"a\\b\" -w"));
    assert_same_options(options, "-D \"TEXT=say \\\"a\\\\b\\\" -w\"");
}

TEST(malformed_text_is_refused)
{
    static const char *const texts[] = {"-D \"A=open", "-w -D", "-I", "-D =1", "-D 1A=1"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_status(clutch_options_add(set_of(NULL), texts[i]), CLUTCH_INVALID);
}

TEST(a_macro_needs_a_name_and_one_line)
{
    static const char *const names[] = {NULL, "", "two words", "9lives", "A=1", "A\"", "-w"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_status(clutch_options_define_int(set_of(NULL), names[i], 1), CLUTCH_INVALID);
    assert_fails(clutch_options_define(set_of(NULL), "LINES", "one\ntwo"), CLUTCH_INVALID, "LINES");
    assert_fails(clutch_options_define(set_of(NULL), "LINES", "one\rtwo"), CLUTCH_INVALID, "LINES");
}

TEST(a_set_remembers_its_first_failure_and_a_merge_passes_it_on)
{
    clutch_options *options = set_of("-w");
    clutch_options_define(options, "first fault", NULL);
    clutch_options_define(options, "second fault", NULL);
    clutch_options_add(options, "-Werror");
    clutch_options_define(set_of(NULL), "fault elsewhere", NULL);
    const char *text = NULL;
    assert_fails(clutch_options_text(options, &text), CLUTCH_INVALID, "first fault");

    clutch_options *merged = set_of(NULL);
    clutch_options_merge(merged, options);
    assert_fails(clutch_options_text(merged, &text), CLUTCH_INVALID, "first fault");
}

TEST(a_retained_set_outlives_one_release)
{
    clutch_options *options = set_of("-w");
    clutch_options_retain(options);
    clutch_options_release(options);
    assert_string_equal(text_of(options), "-w");
}

static const char *random_value(void)
{
    static const char letters[] = "ab1 -D=\"\\'$;(),\t";
    char *value = test_alloc(10);
    size_t length = test_random_in(1, 8);
    for (size_t i = 0; i < length; i++)
        value[i] = letters[test_random_in(0, sizeof letters - 2)];
    value[length] = 'z';
    return value;
}

TEST(random_definitions_match_a_model_and_survive_being_parsed_again)
{
    static const char *const names[] = {"A", "AB", "B", "_a", "D", "I"};
    for (int round = 0; round < 300; round++) {
        const char *values[COUNT_OF(names)] = {0};
        size_t order[COUNT_OF(names)];
        size_t count = 0;
        clutch_options *options = set_of(NULL);
        for (size_t step = test_random_in(1, 12); step > 0; step--) {
            size_t name = test_random_in(0, COUNT_OF(names) - 1);
            if (!values[name])
                order[count++] = name;
            values[name] = random_value();
            assert_ok(clutch_options_define(options, names[name], values[name]));
        }

        const char *expected = "";
        for (size_t i = 0; i < count; i++) {
            clutch_options *one = set_of(NULL);
            assert_ok(clutch_options_define(one, names[order[i]], values[order[i]]));
            expected = test_format("%s%s%s", expected, i ? " " : "", text_of(one));
        }
        assert_string_equal(text_of(options), expected);
        assert_string_equal(text_of(set_of(expected)), expected);
    }
}

enum { THREADS = 8, MACROS_EACH = 50 };

static const char *define_macros(size_t index, void *options)
{
    for (int i = 0; i < MACROS_EACH; i++) {
        char name[32];
        snprintf(name, sizeof name, "M_%zu_%d_", index, i);
        if (clutch_options_define_int(options, name, i))
            return clutch_last_error();
    }
    return NULL;
}

TEST(threads_may_add_to_one_set)
{
    clutch_options *options = set_of(NULL);
    test_run_threads(THREADS, define_macros, options);
    const char *text = text_of(options);
    for (int i = 0; i < THREADS * MACROS_EACH; i++)
        assert_contains(text, test_format("M_%d_%d_", i % THREADS, i / THREADS));
}
