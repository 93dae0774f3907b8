/* Files in a case's scratch folder. */
#include "support/test.h"

#include <stdio.h>
#include <string.h>

const char *test_path(const char *path)
{
    bool is_full = path[0] == '/' || (path[0] != '\0' && path[1] == ':');
    return is_full ? path : test_format("%s/%s", test_scratch(), path);
}

static FILE *open_file(const char *path, const char *mode)
{
    FILE *file = test_os_open(path, mode);
    if (!file)
        test_fail("cannot open %s", path);
    return file;
}

const char *test_write_file(const char *path, const void *data, size_t size)
{
    const char *full = test_path(path);
    for (const char *slash = strchr(full + 1, '/'); slash; slash = strchr(slash + 1, '/'))
        test_os_make_folder(test_format("%.*s", (int)(slash - full), full));
    FILE *file = open_file(full, "wb");
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return full;
}

const char *test_write_text(const char *path, const char *text)
{
    return test_write_file(path, text, strlen(text));
}

char *test_read_file(const char *path, size_t *size)
{
    FILE *file = open_file(test_path(path), "rb");
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    long end = ftell(file);
    if (end < 0 || fseek(file, 0, SEEK_SET) != 0)
        test_fail("cannot measure %s", path);
    size_t length = (size_t)end;
    char *contents = test_alloc(length + 1);
    assert_int_equal(fread(contents, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
    if (size)
        *size = length;
    return contents;
}

typedef struct listing {
    const char **paths;
    size_t capacity;
    size_t count;
} listing;

static void list_file(const char *path, void *user)
{
    listing *list = user;
    if (list->count < list->capacity)
        list->paths[list->count] = test_format("%s", path);
    list->count++;
}

size_t test_list_files(const char *folder, const char **paths, size_t capacity)
{
    listing list = {paths, capacity, 0};
    test_os_walk(test_path(folder), list_file, &list);
    return list.count;
}
