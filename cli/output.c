/* Writes a file through a temporary one beside it, so that a failure leaves the old contents. */
#include "output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The folder part of a path, with its final slash, and then `name`. */
static char *beside(const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    int folder_length = slash ? (int)(slash + 1 - path) : 0;
    size_t size = (size_t)folder_length + strlen(name) + 1;
    char *joined = malloc(size);
    if (joined)
        snprintf(joined, size, "%.*s%s", folder_length, path, name);
    return joined;
}

char *output_resolve(const char *path)
{
    char *resolved = realpath(path, NULL);
    if (resolved || errno != ENOENT)
        return resolved;
    char *folder = beside(path, ".");
    char *real_folder = folder ? realpath(folder, NULL) : NULL;
    if (real_folder) {
        const char *slash = strrchr(path, '/');
        const char *name = slash ? slash + 1 : path;
        size_t size = strlen(real_folder) + strlen(name) + 2;
        resolved = malloc(size);
        if (resolved)
            snprintf(resolved, size, "%s/%s", real_folder, name);
    }
    free(real_folder);
    free(folder);
    return resolved;
}

/* This and the next return 0 or an errno. */
static int fill_and_close(FILE *file, bool durable, output_writer *writer, const void *user)
{
    if (!file)
        return errno;
    writer(file, user);
    bool failed = ferror(file) || fflush(file) != 0 || (durable && fsync(fileno(file)) != 0);
    int error = failed ? errno : 0;
    return fclose(file) != 0 && !error ? errno : error;
}

static int replace(const char *path, mode_t mode, output_writer *writer, const void *user)
{
    char *target = output_resolve(path);
    char *temporary = target ? beside(target, ".clutch-XXXXXX") : NULL;
    int descriptor = temporary ? mkstemp(temporary) : -1;
    int error = errno;
    if (descriptor >= 0) {
        fchmod(descriptor, mode); /* Some file systems have no permissions. */
        FILE *file = fdopen(descriptor, "wb");
        error = fill_and_close(file, true, writer, user);
        if (!file)
            close(descriptor);
        if (!error && rename(temporary, target) != 0)
            error = errno;
        if (error)
            unlink(temporary);
    }
    free(temporary);
    free(target);
    return error;
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0077);
    umask(mask);
    return 0666 & ~mask;
}

outcome output_write(const char *path, output_writer *writer, const void *user)
{
    struct stat old;
    int error = 0;
    if (stat(path, &old) != 0)
        error = replace(path, new_file_mode(), writer, user);
    else if (!S_ISREG(old.st_mode))
        error = fill_and_close(fopen(path, "wb"), false, writer, user);
    else
        error = access(path, W_OK) != 0 ? errno : replace(path, old.st_mode & 0777, writer, user);
    return error ? complain(FAILED, "cannot write %s: %s", path, strerror(error)) : DONE;
}
