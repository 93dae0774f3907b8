/* How a kernel's uses of a pointer are read from its source. */
#include "fake/client.h"
#include "support/test.h"

#include "source/pointer_uses.h"

TEST(each_way_to_read_or_write_through_a_pointer_is_seen)
{
    enum {
        R = CLUTCH__READS,
        W = CLUTCH__WRITES,
        ADDS = CLUTCH__ADDS,
        ANY = CLUTCH__ESCAPES,
        CONSTANT = CLUTCH__DECLARED_CONSTANT
    };
    static const struct {
        const char *before, *type, *body;
        unsigned uses;
    } rows[] = {
        {"", "global float *", "p[0] = 1;", W},
        {"", "global float *", "*++p = 1;", W},
        {"", "global float *", "*(p + 1) = 1;", W},
        {"", "global float *", "global float *q = p + 4; q[0] = 1;", W},
        {"", "global float *", "vstore4((float4)(1), 0, p);", W},
        {"", "global float *", "p[0] = beta * p[0];", R | W},
        {"", "global float *", "p[0] *= 2;", R | W},
        {"", "global float *", "p[0] += 2;", R | ADDS},
        {"", "global int *", "atomic_inc(&p[1]);", R | ADDS},
        {"", "global int *", "atomic_max(p, 1);", R | W},
        {"", "global const float *", "x = 2 * p[0];", R | CONSTANT},
        {"", "global float *const", "x = p[0];", R},
        {"typedef global float *P;", "const P", "x = p[0];", R},
        {"typedef struct { float v[4]; } S;", "global S *", "vstore4((float4)(1), 0, p[0].v);", W},
        {"typedef struct { float v[4]; } S;", "global S *", "global float *q = p->v; q[1] = 1;", W},
        {"void put(global float *to) { to[0] = 1; }", "global float *", "put(p);", W},
        {"#define OP +=", "global float *", "p[0] OP 1;", ANY},
        {"#define ADD(to, ...) to += 1", "global float *", "ADD(p[0], 1, 2, 3, 4);", ANY},
        {"#define AT(to, i) to[i]", "global float *", "AT(p, 0) = 1;", ANY},
        {"", "global float *", "", 0},
    };
    fake_use(FAKE_LIBRARY, "mali-g78");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *source =
            test_format("%s\nkernel void work(%s p) { %s }\n", rows[i].before, rows[i].type, rows[i].body);
        clutch__outline outline;
        clutch__outline_read(&outline, clutch_context_device(test_context()), source, "work");
        const unsigned uses = clutch__uses_of_parameter(&outline, "work", "p");
        clutch__outline_free(&outline);
        if (uses != rows[i].uses)
            test_fail("%s has the uses %u, not %u", source, uses, rows[i].uses);
    }
}
