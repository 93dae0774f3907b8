/* A macro's value reaches the kernel exactly. */
#include "option_set.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const int32_t *probe_with(clutch_options *options, const char *body)
{
    clutch_program_desc desc = {.source = test_format("kernel void probe(global int *out) {\n%s}\n", body),
                                .options = text_of(options)};
    return test_probe(test_context(), test_program(test_context(), &desc));
}

static void check_floats(void)
{
    float values[40] = {0.1F,    1e-30F,  3.0F,   -0.0F,    0.0F,     -2.5F,
                        FLT_MAX, FLT_MIN, 1e-45F, INFINITY, -INFINITY};
    for (size_t i = 11; i < COUNT_OF(values); i++) {
        uint32_t finite = test_random() & ~(1U << test_random_in(23, 30));
        memcpy(&values[i], &finite, sizeof finite);
    }
    clutch_options *options = set_of(NULL);
    assert_ok(clutch_options_define_float(options, "NOT_A_NUMBER", NAN));
    /* as_int takes no double, and a sign must not join the minus before it. */
    const char *body = "out[40] = isnan(NOT_A_NUMBER); out[41] = 1-F5 == 3.5f;\n";
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        assert_ok(clutch_options_define_float(options, test_format("F%zu", i), values[i]));
        body = test_format("%sout[%zu] = as_int(F%zu);\n", body, i, i);
    }
    const int32_t *out = probe_with(options, body);
    assert_memory_equal(out, values, sizeof values);
    assert_int_equal(out[40], 1);
    assert_int_equal(out[41], 1);
}

TEST(floats_keep_their_bits)
{
    check_floats();
}

TEST(floats_keep_their_bits_under_a_comma_locale)
{
    test_use_comma_locale();
    check_floats();
}

TEST(integers_keep_their_value_and_sign)
{
    static const int64_t values[] = {0, -1, INT32_MAX, INT32_MIN, 1LL << 31, 1LL << 40, INT64_MAX, INT64_MIN};
    clutch_options *options = set_of(NULL);
    const char *body = "out[16] = sizeof(I2); out[17] = I7 < 0; out[18] = I7 / 2 == -(1L << 62);\n"
                       "#if I1 < 0 && I2 > 0\nout[19] = 1;\n#endif\n";
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        assert_ok(clutch_options_define_int(options, test_format("I%zu", i), values[i]));
        body = test_format("%s((global long *)out)[%zu] = I%zu;\n", body, i, i);
    }
    const int32_t *out = probe_with(options, body);
    assert_memory_equal(out, values, sizeof values);
    assert_memory_equal(out + 16, ((int32_t[]){4, 1, 1, 1}), 4 * sizeof *out);
}

TEST(values_may_hold_spaces_and_quotes)
{
    clutch_options *options = set_of("-D \"SUM=1 + 2\" -D \"TWICE(x)=((x) * 2)\" -D BARE");
    assert_ok(clutch_options_define(options, "TYPE", "unsigned short"));
    assert_ok(clutch_options_define(options, "ONE", NULL));
    assert_ok(clutch_options_define(options, "EMPTY", ""));
    assert_ok(clutch_options_define(options, "LETTER", "' '"));
    assert_ok(clutch_options_define(options, "TEXT", "\"a  \\\"b\\\" \\\\ -w $x; 'c'\""));
    const int32_t *out = probe_with(options, "out[0] = SUM; out[1] = TWICE(4); out[2] = BARE;\n"
                                             "out[3] = sizeof(TYPE); out[4] = ONE EMPTY; out[5] = LETTER;\n"
                                             "for (uint i = 0; i < sizeof(TEXT); i++)\n"
                                             "    ((global char *)(out + 6))[i] = TEXT[i];\n");
    assert_memory_equal(out, ((int32_t[]){3, 8, 1, 2, 1, ' '}), 6 * sizeof *out);
    assert_string_equal((const char *)(out + 6), "a  \"b\" \\ -w $x; 'c'");
}

TEST(a_value_that_ends_in_a_backslash_swallows_nothing)
{
    clutch_options *options = set_of(NULL);
    if (clutch_options_define(options, "FIRST", "a \\") == CLUTCH_INVALID) {
        assert_contains(clutch_last_error(), "FIRST");
        return;
    }
    assert_ok(clutch_options_define(options, "SECOND", "1 + 6"));
    assert_int_equal(probe_with(options, "out[0] = SECOND;")[0], 7);
}

TEST(a_name_may_hold_a_dollar_sign)
{
    assert_int_equal(probe_with(set_of("-D A$B=5 -D$C=2"), "out[0] = A$B + $C;")[0], 7);
}
