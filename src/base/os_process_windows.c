/* Threads on Windows, where no child is started. */
#include "base/os_process.h"
#include "base/os_windows.h"

#include <errno.h>
#include <process.h>

static unsigned __stdcall enter_thread(void *user)
{
    const clutch__thread *thread = user;
    thread->run(thread->user);
    return 0;
}

bool clutch__thread_start(clutch__thread *thread, void (*run)(void *user), void *user)
{
    enum { STACK_SIZE = 8 << 20 };
    *thread = (clutch__thread){.run = run, .user = user};
    thread->handle =
        _beginthreadex(NULL, STACK_SIZE, enter_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    thread->started = thread->handle != 0;
    return thread->started;
}

void clutch__thread_join(clutch__thread *thread)
{
    if (thread->started) {
        WaitForSingleObject((HANDLE)thread->handle, INFINITE);
        CloseHandle((HANDLE)thread->handle);
    }
    thread->started = false;
}

static DWORD milliseconds_in(uint64_t nanoseconds)
{
    return (DWORD)((nanoseconds + 999999) / 1000000);
}

void clutch__condition_wait_for(clutch__condition *condition, clutch__mutex *mutex, uint64_t nanoseconds)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, milliseconds_in(nanoseconds),
                              0);
}

void clutch__os_sleep(uint64_t nanoseconds)
{
    Sleep(milliseconds_in(nanoseconds));
}

size_t clutch__os_processor_count(void)
{
    SYSTEM_INFO info;
    GetSystemInfo(&info);
    return info.dwNumberOfProcessors;
}

static bool path_of(HMODULE module, char path[CLUTCH__PATH_SIZE])
{
    wchar_t wide[CLUTCH__PATH_SIZE];
    DWORD length = GetModuleFileNameW(module, wide, CLUTCH__PATH_SIZE);
    return length && length < CLUTCH__PATH_SIZE && clutch__narrow(wide, path);
}

bool clutch__os_program_path(char path[CLUTCH__PATH_SIZE])
{
    return path_of(NULL, path);
}

bool clutch__os_path_at(const void *address, char path[CLUTCH__PATH_SIZE])
{
    HMODULE module = NULL;
    return GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                  GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                              address, &module) &&
           path_of(module, path);
}

void clutch__os_set_variable(const char *name, const char *value, bool replace)
{
    if (replace || !GetEnvironmentVariableA(name, NULL, 0))
        SetEnvironmentVariableA(name, value);
}

int clutch__child_start(clutch__child *child, const char *program, const char *argument)
{
    (void)child, (void)program, (void)argument;
    return ENOSYS;
}

int clutch__channel_send(int channel, const void *data, size_t size)
{
    (void)channel, (void)data, (void)size;
    return ENOSYS;
}

bool clutch__channel_ready(int channel, int milliseconds)
{
    (void)channel, (void)milliseconds;
    return true;
}

void clutch__child_end(clutch__child *child)
{
    (void)child;
}
