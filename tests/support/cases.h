/* The table of a test program's cases, which CMake writes. */
#ifndef TEST_CASES_H
#define TEST_CASES_H

typedef struct test_case {
    const char *name;
    void (*run)(void);
} test_case;

/* Ends with a row of zeros. */
extern const test_case test_cases[];

#endif
