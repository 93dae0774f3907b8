/* Programs and kernels, and the two compilers behind them: the scanner and a real driver. */
#ifndef FAKE_PROGRAM_H
#define FAKE_PROGRAM_H

#include "model.h"

typedef enum fake_parameter_kind {
    FAKE_VALUE_PARAMETER,
    FAKE_BUFFER_PARAMETER,
    FAKE_LOCAL_PARAMETER,
    FAKE_IMAGE_PARAMETER,
    FAKE_SAMPLER_PARAMETER
} fake_parameter_kind;

typedef struct fake_parameter {
    char name[64];
    char type[64];
    cl_kernel_arg_address_qualifier address;
    cl_kernel_arg_access_qualifier access;
    cl_kernel_arg_type_qualifier qualifiers;
    fake_parameter_kind kind; /* These two follow from the rest. */
    size_t size;              /* Of a value; 0 if the type is the program's own. */
} fake_parameter;

typedef struct fake_signature {
    struct fake_signature *next;
    char name[128];
    size_t required[3];
    cl_uint count;
    fake_parameter parameters[FAKE_MAX_ARGUMENTS];
} fake_signature;

/* What a build's options ask for. */
typedef struct fake_options {
    char *portable; /* Those that a real driver is given. */
    char *macros;   /* The -D options, as directives. */
    char *folders;  /* The -I options, each ended by a newline. */
    unsigned language;
    bool argument_info;
    bool non_uniform;
} fake_options;

/* The result of a build. */
typedef struct fake_code {
    fake_signature *kernels;
    char *log;
    cl_program real;
} fake_code;

struct _cl_program { /* NOLINT(bugprone-reserved-identifier) */
    fake_object base;
    enum { FAKE_FROM_SOURCE, FAKE_FROM_BINARY, FAKE_FROM_IL } origin;
    cl_device_id device; /* The first that it was last built for, whose code stands for all. */
    unsigned listed;     /* These two have a bit for each of the context's devices. */
    unsigned built;
    cl_build_status status;
    char *source;
    char *given_options;
    char *binary_options; /* Those that a binary was compiled with. */
    char *compiled;       /* The kernels that a lazy driver has compiled, as words. */
    fake_options options;
    fake_code code;
    size_t kernel_count;
};

bool fake_is_built_for(cl_program program, cl_device_id device);

typedef struct fake_binding {
    fake_object *object; /* A memory object, sampler or SVM allocation. It is not held. */
    uint64_t serial;
    size_t svm_room; /* Not 0 for an SVM pointer. */
} fake_binding;

/* A kernel's arguments and, during a launch, its sizes. */
typedef struct fake_call {
    fake_launch launch;
    fake_binding bindings[FAKE_MAX_ARGUMENTS];
    void *large_values[FAKE_MAX_ARGUMENTS]; /* Copies of those past FAKE_MAX_VALUE. */
    uint64_t unset;                         /* A bit an argument. */
} fake_call;

struct _cl_kernel {   /* NOLINT(bugprone-reserved-identifier) */
    fake_object base; /* Its parent is its program. */
    cl_program program;
    const fake_signature *signature;
    size_t group_limit;
    fake_call *call;
};

/* program.c and kernel.c */
cl_program fake_create_from_il(cl_context context, const void *il, size_t length, cl_int *error);
fake_call *fake_copy_call(const fake_call *call);
void fake_free_large_values(fake_call *call);

/* options.c */
cl_int fake_read_options(const fake_profile *profile, const char *text, bool for_binary,
                         fake_options *options);
void fake_free_options(fake_options *options);

/* binary.c */
unsigned char *fake_write_binary(cl_program program, size_t *size);
cl_int fake_read_binary(cl_program program, const unsigned char *binary, size_t size);

/* scan.c and backend.c. Both compile with no lock held, and are false if the source is wrong. */
bool fake_scan(const fake_profile *profile, const char *source, const fake_options *options, fake_code *code);
bool fake_backend_build(const fake_profile *profile, const char *source, const fake_options *options,
                        fake_code *code);
fake_signature *fake_add_signature(fake_code *code);
void fake_classify(fake_parameter *parameter);
cl_int fake_backend_launch(cl_kernel kernel, const fake_call *call);
void fake_backend_release(cl_program program);

/* tokens.c, preprocess.c and condition.c */
typedef struct fake_tokens {
    char **items; /* Owned. A line's end is the token "\n". */
    size_t count;
} fake_tokens;

void fake_push_token(fake_tokens *tokens, const char *text);
fake_tokens fake_split_tokens(const char *text);
void fake_free_tokens(fake_tokens *tokens);
const char *fake_token(const fake_tokens *tokens, size_t at); /* Empty past the end. */
bool fake_token_is(const fake_tokens *tokens, size_t at, const char *text);
size_t fake_token_end(const fake_tokens *tokens, size_t at); /* Of the item in brackets that starts there. */

/* Appends errors and warnings to `log`. */
fake_tokens fake_preprocess(const char *text, const char *folders, char **log);
int64_t fake_evaluate(const fake_tokens *tokens, size_t *at);

#endif
