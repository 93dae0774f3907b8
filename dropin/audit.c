/* An auditor for glibc's dynamic linker, which `clutch exec` names in LD_AUDIT; see rtld-audit(7).
 *
 * The linker shows it each path that it is about to try. So a program finds its OpenCL loader exactly as it
 * would have, and only then is the drop-in put in front of that one. It runs with a C library of its own, and
 * under the linker's lock. */
#include "audit_storage.h"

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
static char other_front[PATH_MAX]; /* The same, but for a loader whose own name is not libOpenCL.so.1. */
static char plain[PATH_MAX];       /* The drop-in that searches for a library itself. */
static ElfW(Ehdr) own_header;
static char real[PATH_MAX];
static struct stat covered;            /* The loader that the program has been given the drop-in for. */
static char *chosen;                   /* That drop-in. */
static const uintptr_t *chosen_cookie; /* Set while it is loaded. */

typedef enum kind { UNUSABLE, DROP_IN, WITH_LAYERS, WITHOUT_LAYERS } kind;

typedef struct library {
    kind kind;
    bool has_usual_name;
    bool has_entry_points; /* A shim may have none, and leave them to a library that it links. */
    struct stat facts;
} library;

/* No call says whether a loader has layers, short of starting every driver. One that does holds the name of
 * their variable in its file. */
static void examine(const char *bytes, size_t size, library *found)
{
    static const char mark[] = "clutch_drop_in";
    static const char layers[] = "OPENCL_LAYERS";
    static const char usual_name[] = "libOpenCL.so.1";
    /* Every loader has this, and a helper library whose file has a similar name hardly calls it. */
    static const char entry_point[] = "clEnqueueNativeKernel";
    enum { LARGEST_LOADER = 4 << 20 };
    const ElfW(Ehdr) *header = (const void *)bytes;
    if (memcmp(header->e_ident, own_header.e_ident, EI_VERSION) != 0 ||
        header->e_machine != own_header.e_machine)
        return;
    if (size > LARGEST_LOADER)
        size = LARGEST_LOADER;
    found->has_usual_name = memmem(bytes, size, usual_name, sizeof usual_name);
    found->has_entry_points = memmem(bytes, size, entry_point, sizeof entry_point);
    if (memmem(bytes, size, mark, sizeof mark))
        found->kind = DROP_IN;
    else
        found->kind = memmem(bytes, size, layers, sizeof layers) ? WITH_LAYERS : WITHOUT_LAYERS;
}

static library look_at(const char *path)
{
    library found = {UNUSABLE};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return found;
    size_t size = fstat(file, &found.facts) ? 0 : (size_t)found.facts.st_size;
    void *bytes = size >= sizeof own_header ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    close(file);
    if (bytes != MAP_FAILED) {
        examine(bytes, size, &found);
        munmap(bytes, size);
    }
    return found;
}

/* The linker knows a loaded library by the name that it was given. This spelling is nobody else's, so a
 * program that asks for the loader again, by its path, is still sent to the drop-in. */
static bool set_real(const char *path)
{
    const char *name = strrchr(path, '/');
    return snprintf(real, sizeof real, "%.*s/./.%s", (int)(name - path), path, name) < (int)sizeof real;
}

/* Chooses what is to stand in front of a loader. The linker gives a loaded library to whoever asks for its
 * own name, so the front is called libOpenCL.so.1 only if the loader is. */
static char *choose_dropin(const char *loader, bool has_usual_name)
{
    const char *named = getenv("CLUTCH_LIBRARY");
    bool is_named = named && *named;
    if (is_named && (!strchr(named, '/') || look_at(named).kind < WITH_LAYERS))
        return plain;
    if (!set_real(is_named ? named : loader))
        return plain;
    return has_usual_name ? front : other_front;
}

/* NOLINTBEGIN(readability-non-const-parameter,readability-inconsistent-declaration-parameter-name): glibc's.
 */
EXPORT unsigned la_version(unsigned version)
{
    Dl_info self;
    if (!dladdr(front, &self) || !strrchr(self.dli_fname, '/'))
        return 0;
    int length = (int)(strrchr(self.dli_fname, '/') - self.dli_fname);
    (void)snprintf(front, sizeof front, "%.*s/libclutch_front.so", length, self.dli_fname);
    (void)snprintf(other_front, sizeof other_front, "%.*s/libclutch_other_front.so", length, self.dli_fname);
    (void)snprintf(plain, sizeof plain, "%.*s/libOpenCL.so.1", length, self.dli_fname);
    memcpy(&own_header, self.dli_fbase, sizeof own_header);
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

EXPORT char *la_objsearch(const char *path, uintptr_t *cookie, unsigned stage)
{
    (void)cookie;
    if (*real && strcmp(path, CLUTCH_REAL_LOADER) == 0)
        return real;
    const char *name = strrchr(path, '/');
    /* Python's wheels carry a loader under a name such as libOpenCL-1ef0e16e.so.1. */
    if (!name || fnmatch("/libOpenCL[.-]*", name, 0) != 0)
        return (char *)path;

    const char *form = getenv("CLUTCH_DROPIN");
    library found = look_at(path);
    /* The system's folders come last, and the command has found no loader in them. */
    if (found.kind == UNUSABLE && stage == LA_SER_DEFAULT && getenv("CLUTCH_EXEC_NO_LOADER"))
        return plain;
    if (found.kind != WITHOUT_LAYERS && !(found.kind == WITH_LAYERS && form && strcmp(form, "library") == 0))
        return (char *)path;
    bool is_renamed = name[strlen("/libOpenCL")] == '-';
    if (is_renamed && !found.has_entry_points)
        return (char *)path;
    if (!chosen_cookie) {
        covered = found.facts;
        chosen = choose_dropin(path, found.has_usual_name && !is_renamed);
    }
    /* The drop-in can stand in front of one loader only, and a second is left as it is. */
    return found.facts.st_dev == covered.st_dev && found.facts.st_ino == covered.st_ino ? chosen
                                                                                        : (char *)path;
}

EXPORT unsigned la_objopen(struct link_map *map, Lmid_t namespace, uintptr_t *cookie)
{
    if (namespace == LM_ID_BASE)
        clutch__note_static_storage(map);
    if (chosen && strcmp(map->l_name, chosen) == 0)
        chosen_cookie = cookie;
    return 0;
}

/* The drop-in is unloaded only when its loader fails to load, and the program may then try another. */
EXPORT unsigned la_objclose(uintptr_t *cookie)
{
    if (cookie == chosen_cookie)
        chosen_cookie = NULL;
    return 0;
}

EXPORT void la_activity(uintptr_t *cookie, unsigned activity)
{
    (void)cookie;
    if (activity == LA_ACT_CONSISTENT)
        clutch__stop_noting_static_storage();
}
/* NOLINTEND(readability-non-const-parameter,readability-inconsistent-declaration-parameter-name) */
