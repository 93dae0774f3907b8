/* Plays NVIDIA's PTX compiler, for the fake's formats; see ../binary.c. With $CLUTCH_FAKE_PTX set, it refuses
 * all. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { SUCCESS, INVALID_INPUT = 2, COMPILATION_FAILURE, OUT_OF_MEMORY = 5 };

typedef struct job {
    size_t size;
    char bytes[];
} job;

/* NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's. */
int nvPTXCompilerCreate(job **made, size_t size, const char *ptx);
int nvPTXCompilerCompile(job *at, int count, const char *const *options);
int nvPTXCompilerGetCompiledProgramSize(const job *at, size_t *size);
int nvPTXCompilerGetCompiledProgram(const job *at, void *bytes);
int nvPTXCompilerDestroy(job **at);

int nvPTXCompilerCreate(job **made, size_t size, const char *ptx)
{
    if (size < 5 || ptx[size] || memcmp(ptx, "//PTX", 5) != 0)
        return INVALID_INPUT;
    *made = malloc(sizeof **made + size);
    if (!*made)
        return OUT_OF_MEMORY;
    (*made)->size = size;
    memcpy((*made)->bytes, ptx, size);
    return SUCCESS;
}

/* The default is position-independent code, which differs from what the OpenCL driver makes. */
int nvPTXCompilerCompile(job *at, int count, const char *const *options)
{
    static const char name[] = "--gpu-name=sm_";
    static const char magic[] = {0x7F, 'E', 'L', 'F'};
    bool fixed = false;
    memcpy(at->bytes, magic, sizeof magic);
    for (int i = 0; i < count; i++) {
        fixed |= strcmp(options[i], "--position-independent-code=false") == 0;
        if (strncmp(options[i], name, strlen(name)) == 0)
            at->bytes[sizeof magic] = (char)strtol(options[i] + strlen(name), NULL, 10);
    }
    return fixed && !getenv("CLUTCH_FAKE_PTX") ? SUCCESS : COMPILATION_FAILURE;
}

int nvPTXCompilerGetCompiledProgramSize(const job *at, size_t *size)
{
    *size = at->size;
    return SUCCESS;
}

int nvPTXCompilerGetCompiledProgram(const job *at, void *bytes)
{
    memcpy(bytes, at->bytes, at->size);
    return SUCCESS;
}

int nvPTXCompilerDestroy(job **at)
{
    free(*at);
    *at = NULL;
    return SUCCESS;
}
/* NOLINTEND(readability-identifier-naming) */
