/* Files that several processes use at once, on Linux, Android, OpenHarmony and macOS. */
#include "base/os_shared.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

int clutch__os_open_shared(const char *path, bool append, int *file)
{
    *file =
        open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | (append ? O_APPEND : 0), 0600);
    return *file < 0 ? errno : 0;
}

int clutch__os_read_at(int file, uint64_t offset, void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(file, (char *)data + done, size - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return count == 0 ? EIO : errno;
    }
    return 0;
}

int clutch__os_write_at(int file, uint64_t offset, const void *data, size_t size)
{
    ssize_t count = pwrite(file, data, size, (off_t)offset);
    return count < 0 ? errno : (size_t)count < size ? EIO : 0;
}

int clutch__os_cut(int file, uint64_t size)
{
    return ftruncate(file, (off_t)size) ? errno : 0;
}

int clutch__os_await_hold(int file)
{
    while (flock(file, LOCK_EX))
        if (errno != EINTR)
            return errno;
    return 0;
}

void clutch__os_let_go(int file)
{
    flock(file, LOCK_UN);
}

int clutch__os_hold(int file)
{
    return flock(file, LOCK_EX | LOCK_NB) ? errno : 0;
}

/* The kernel's own "now" moves only every few milliseconds, too coarse to tell which entry was used last. */
int clutch__os_touch(const char *path)
{
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
    clock_gettime(CLOCK_REALTIME, &times[1]);
    return utimensat(AT_FDCWD, path, times, 0) ? errno : 0;
}

int clutch__os_publish(int file)
{
    return fchmod(file, 0644) ? errno : 0;
}

uint64_t clutch__os_date(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
