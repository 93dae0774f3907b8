/* Threads and child processes on Linux, Android, OpenHarmony and macOS. */
#include "base/os_process.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>
#define environ (*_NSGetEnviron())
#endif

enum { BILLION = 1000000000 };

static void *enter_thread(void *user)
{
    const clutch__thread *thread = user;
    thread->run(thread->user);
    return NULL;
}

bool clutch__thread_start(clutch__thread *thread, void (*run)(void *user), void *user)
{
    /* Compilers recurse deeply, and some systems give a thread only 128 KiB. */
    enum { STACK_SIZE = 8 << 20 };
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS};
    _Static_assert(sizeof(pthread_t) <= sizeof thread->handle, "a thread's id must fit");
    *thread = (clutch__thread){.run = run, .user = user};
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes))
        return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (size_t i = 0; i < CLUTCH__COUNT(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    pthread_t id;
    thread->started = pthread_create(&id, &attributes, enter_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (thread->started)
        memcpy(&thread->handle, &id, sizeof id);
    return thread->started;
}

void clutch__thread_join(clutch__thread *thread)
{
    pthread_t id;
    memcpy(&id, &thread->handle, sizeof id);
    if (thread->started)
        pthread_join(id, NULL);
    thread->started = false;
}

void clutch__condition_wait_for(clutch__condition *condition, clutch__mutex *mutex, uint64_t nanoseconds)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    nanoseconds += (uint64_t)until.tv_nsec;
    until.tv_sec += (time_t)(nanoseconds / BILLION);
    until.tv_nsec = (long)(nanoseconds % BILLION);
    pthread_cond_timedwait(condition, mutex, &until);
}

void clutch__os_sleep(uint64_t nanoseconds)
{
    nanosleep(&(struct timespec){.tv_sec = (time_t)(nanoseconds / BILLION),
                                 .tv_nsec = (long)(nanoseconds % BILLION)},
              NULL);
}

size_t clutch__os_processor_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (size_t)count : 1;
}

bool clutch__os_program_path(char path[CLUTCH__PATH_SIZE])
{
#ifdef __APPLE__
    return _NSGetExecutablePath(path, &(uint32_t){CLUTCH__PATH_SIZE}) == 0;
#else
    return clutch__os_real_path("/proc/self/exe", path) == 0;
#endif
}

bool clutch__os_path_at(const void *address, char path[CLUTCH__PATH_SIZE])
{
    Dl_info info;
    return dladdr(address, &info) && info.dli_fname && clutch__os_real_path(info.dli_fname, path) == 0;
}

void clutch__os_set_variable(const char *name, const char *value, bool replace)
{
    setenv(name, value, replace);
}

static int open_channel(int ends[2])
{
#ifdef __APPLE__
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
        return errno;
    for (int i = 0; i < 2; i++) {
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
        setsockopt(ends[i], SOL_SOCKET, SO_NOSIGPIPE, &(int){1}, sizeof(int));
    }
    return 0;
#else
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) ? errno : 0;
#endif
}

static int spawn(pid_t *id, const char *program, const char *argument, int channel)
{
#if defined(__ANDROID__) && __ANDROID_API__ < 28
    (void)id, (void)program, (void)argument, (void)channel;
    return ENOSYS;
#else
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    error = posix_spawnattr_init(&attributes);
    if (!error) {
        /* Our threads block the signals that should end a worker along with its parent. */
        sigset_t none;
        sigemptyset(&none);
        posix_spawnattr_setsigmask(&attributes, &none);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
        error = posix_spawn_file_actions_adddup2(&actions, channel, CLUTCH__PARENT_CHANNEL);
        for (int stream = 0; stream < 3 && !error; stream++)
            error = posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
#ifdef __GLIBC__
#if __GLIBC_PREREQ(2, 34)
        /* A pipe of the host's would not reach its end while a worker held it open. */
        if (!error)
            error = posix_spawn_file_actions_addclosefrom_np(&actions, CLUTCH__PARENT_CHANNEL + 1);
#endif
#endif
        char *arguments[] = {(char *)program, (char *)argument, NULL};
        if (!error)
            error = posix_spawnp(id, program, &actions, &attributes, arguments, environ);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    return error;
#endif
}

int clutch__child_start(clutch__child *child, const char *program, const char *argument)
{
    int ends[2];
    int error = open_channel(ends);
    if (error)
        return error;
    /* Duplicating a descriptor onto itself may leave it marked to close. */
    int theirs = ends[1] == CLUTCH__PARENT_CHANNEL ? 0 : 1;
    pid_t id = 0;
    error = spawn(&id, program, argument, ends[theirs]);
    close(ends[theirs]);
    if (error)
        close(ends[!theirs]);
    *child = (clutch__child){id, ends[!theirs]};
    return error;
}

int clutch__channel_send(int channel, const void *data, size_t size)
{
#ifndef MSG_NOSIGNAL
#define MSG_NOSIGNAL 0
#endif
    for (size_t done = 0; done < size;) {
        ssize_t count = send(channel, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

bool clutch__channel_ready(int channel, int milliseconds)
{
    return poll(&(struct pollfd){.fd = channel, .events = POLLIN}, 1, milliseconds) > 0;
}

void clutch__child_end(clutch__child *child)
{
    pid_t id = (pid_t)child->id;
    /* A host that reaps every child may have freed the id for another process. */
    if (waitpid(id, NULL, WNOHANG) == 0) {
        kill(id, SIGKILL);
        while (waitpid(id, NULL, 0) < 0 && errno == EINTR) {
        }
    }
    close(child->channel);
}
