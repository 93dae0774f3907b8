/* Runs a peer's script, with no shell between, and reads its answer. */
#include "bench.h"

#include "base/os_process.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { MAX_ARGUMENTS = 32 };

void bench_source_path(const char *relative, char path[BENCH_TEXT_SIZE])
{
    snprintf(path, BENCH_TEXT_SIZE, "%s/%s", BENCH_SOURCE_DIR, relative);
    if (access(path, F_OK) != 0)
        snprintf(path, BENCH_TEXT_SIZE, "%s", relative);
}

bool bench_path_beside(const char *name, char path[BENCH_TEXT_SIZE])
{
    char program[CLUTCH__PATH_SIZE] = "";
    clutch__os_program_path(program);
    return snprintf(path, BENCH_TEXT_SIZE, "%.*s%s", (int)clutch__os_folder_length(program), program, name) <
               BENCH_TEXT_SIZE &&
           access(path, F_OK) == 0;
}

/* Returns 0 or an errno. */
static int run_to_files(char *const *command, FILE *output, FILE *errors, int *status)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    pid_t child = 0;
    error = posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    if (!error)
        error = posix_spawn_file_actions_adddup2(&actions, fileno(errors), STDERR_FILENO);
    if (!error)
        error = posix_spawnp(&child, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    while (!error && waitpid(child, status, 0) < 0)
        if (errno != EINTR)
            error = errno;
    return error;
}

/* The last line that is not empty, which the caller frees; or NULL. */
static char *last_line(FILE *file)
{
    char *last = NULL;
    char *line = NULL;
    size_t capacity = 0;
    rewind(file);
    while (getline(&line, &capacity, file) > 0) {
        line[strcspn(line, "\r\n")] = '\0';
        if (*line) {
            free(last);
            last = strdup(line);
        }
    }
    free(line);
    return last;
}

static cJSON *read_answer(const char *script, int status, FILE *output, FILE *errors, char *reason)
{
    char *said = last_line(output);
    char *complaint = last_line(errors);
    cJSON *answer = status == 0 && said ? cJSON_Parse(said) : NULL;
    if (!cJSON_IsObject(answer)) {
        const char *why = complaint ? complaint : said;
        snprintf(reason, BENCH_TEXT_SIZE, "%s gave no result: %s", script, why ? why : "it printed nothing");
        cJSON_Delete(answer);
        answer = NULL;
    }
    free(said);
    free(complaint);
    return answer;
}

const char *bench_python(void)
{
    const char *python = getenv("CLUTCH_BENCH_PYTHON");
    return python && *python ? python : "python3";
}

cJSON *bench_run_peer(const char *script, const char *const *arguments, char reason[BENCH_TEXT_SIZE])
{
    char relative[256];
    char path[BENCH_TEXT_SIZE];
    snprintf(relative, sizeof relative, "bench/peers/%s", script);
    bench_source_path(relative, path);

    const char *command[MAX_ARGUMENTS + 3] = {bench_python(), path};
    for (size_t i = 0; arguments && arguments[i]; i++) {
        if (i == MAX_ARGUMENTS) {
            snprintf(reason, BENCH_TEXT_SIZE, "%s is given more than %d arguments", script, MAX_ARGUMENTS);
            return NULL;
        }
        command[i + 2] = arguments[i];
    }

    return bench_run_command(command, script, reason);
}

cJSON *bench_run_command(const char *const *command, const char *name, char reason[BENCH_TEXT_SIZE])
{
    FILE *output = tmpfile();
    FILE *errors = tmpfile();
    int status = 0;
    int error = output && errors ? run_to_files((char *const *)command, output, errors, &status) : EIO;
    cJSON *answer = error ? NULL : read_answer(name, status, output, errors, reason);
    if (error)
        snprintf(reason, BENCH_TEXT_SIZE, "cannot run %s: %s", command[0], strerror(error));
    if (output)
        fclose(output);
    if (errors)
        fclose(errors);
    return answer;
}
