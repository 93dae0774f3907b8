/* An auditor for glibc's dynamic linker, which `clutch exec` names in LD_AUDIT; see rtld-audit(7).
 *
 * The linker shows it each path that it is about to try. So a program finds its OpenCL loader exactly as it
 * would have, and only then is the drop-in put in front of that one. It runs with a C library of its own, and
 * under the linker's lock. */
#include <dlfcn.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))

static char front[PATH_MAX];
static char plain[PATH_MAX]; /* The drop-in that searches for a library itself. */
static ElfW(Ehdr) own_header;
static char real[PATH_MAX];
static struct stat covered; /* The loader that the program has been given the drop-in for. */

typedef enum kind { UNUSABLE, DROP_IN, WITH_LAYERS, WITHOUT_LAYERS } kind;

/* No call says whether a loader has layers, short of starting every driver. One that does holds the name of
 * their variable in its file. */
static kind kind_of_bytes(const char *bytes, size_t size)
{
    static const char mark[] = "clutch_drop_in";
    static const char layers[] = "OPENCL_LAYERS";
    enum { LARGEST_LOADER = 4 << 20 };
    const ElfW(Ehdr) *header = (const void *)bytes;
    if (memcmp(header->e_ident, own_header.e_ident, EI_VERSION) != 0 ||
        header->e_machine != own_header.e_machine)
        return UNUSABLE;
    if (size > LARGEST_LOADER)
        size = LARGEST_LOADER;
    if (memmem(bytes, size, mark, sizeof mark))
        return DROP_IN;
    return memmem(bytes, size, layers, sizeof layers) ? WITH_LAYERS : WITHOUT_LAYERS;
}

static kind kind_of(const char *path, struct stat *facts)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return UNUSABLE;
    bool large_enough = !fstat(file, facts) && facts->st_size >= (off_t)sizeof own_header;
    void *bytes =
        large_enough ? mmap(NULL, (size_t)facts->st_size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    close(file);
    if (bytes == MAP_FAILED)
        return UNUSABLE;
    kind found = kind_of_bytes(bytes, (size_t)facts->st_size);
    munmap(bytes, (size_t)facts->st_size);
    return found;
}

/* The linker knows a loaded library by the name that it was given. This spelling is nobody else's, so a
 * program that asks for the loader again, by its path, is still sent to the drop-in. */
static bool set_real(const char *path)
{
    const char *name = strrchr(path, '/');
    return snprintf(real, sizeof real, "%.*s/./.%s", (int)(name - path), path, name) < (int)sizeof real;
}

/* Chooses what is to stand in front of a loader. */
static char *choose_dropin(const char *loader)
{
    const char *named = getenv("CLUTCH_LIBRARY");
    if (!named || !*named)
        return set_real(loader) ? front : plain;
    return strchr(named, '/') && kind_of(named, &(struct stat){0}) >= WITH_LAYERS && set_real(named) ? front
                                                                                                     : plain;
}

EXPORT unsigned la_version(unsigned version)
{
    Dl_info self;
    if (!dladdr(front, &self) || !strrchr(self.dli_fname, '/'))
        return 0;
    int length = (int)(strrchr(self.dli_fname, '/') - self.dli_fname);
    (void)snprintf(front, sizeof front, "%.*s/libclutch_front.so", length, self.dli_fname);
    (void)snprintf(plain, sizeof plain, "%.*s/libOpenCL.so.1", length, self.dli_fname);
    memcpy(&own_header, self.dli_fbase, sizeof own_header);
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

/* NOLINTNEXTLINE(readability-non-const-parameter,readability-inconsistent-declaration-parameter-name):
 * glibc's. */
EXPORT char *la_objsearch(const char *path, uintptr_t *cookie, unsigned stage)
{
    static char *chosen;
    (void)cookie;
    if (*real && strcmp(path, CLUTCH_REAL_LOADER) == 0)
        return real;
    const char *name = strrchr(path, '/');
    /* Python's wheels carry a loader under a name such as libOpenCL-1ef0e16e.so.1. */
    if (!name || fnmatch("/libOpenCL[.-]*", name, 0) != 0)
        return (char *)path;

    struct stat facts;
    const char *form = getenv("CLUTCH_DROPIN");
    kind found = kind_of(path, &facts);
    /* The system's folders come last, and the command has found no loader in them. */
    if (found == UNUSABLE && stage == LA_SER_DEFAULT && getenv("CLUTCH_EXEC_NO_LOADER"))
        return plain;
    if (found != WITHOUT_LAYERS && !(found == WITH_LAYERS && form && strcmp(form, "library") == 0))
        return (char *)path;
    if (!chosen) {
        covered = facts;
        chosen = choose_dropin(path);
    }
    /* The drop-in can stand in front of one loader only, and a second is left as it is. */
    return facts.st_dev == covered.st_dev && facts.st_ino == covered.st_ino ? chosen : (char *)path;
}
