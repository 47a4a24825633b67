#include "result/file.h"

#include "base/clock.h"
#include "base/text.h"
#include "result/digest.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { NAME_ROOM = 64, MAX_NAME_ATTEMPTS = 10000 };

static bool names_file(xb_target target) {
    const size_t length = strlen(target.path), ending = strlen(target.extension);
    return length >= ending && strcasecmp(target.path + length - ending, target.extension) == 0;
}

static xb_status refuse_taken(const char *path, xb_target target, xb_error *error) {
    return XB_FAIL(error, XB_BAD_INPUT, "%s exists, and xbench never overwrites: name a new %s file or a folder", path,
                   target.extension);
}

static xb_status io_failure(const char *action, const char *path, xb_error *error) {
    return XB_FAIL(error, XB_FAILED, "cannot %s %s: %s", action, path, strerror(errno));
}

/* Tests the nearest folder on the path that exists. */
static xb_status check_writable(const char *target, xb_error *error) {
    char path[PATH_MAX];
    xb_print(path, sizeof path, "%s%s", target[0] == '/' ? "" : "./", target);
    while (access(path, W_OK | X_OK) != 0) {
        char *slash = strrchr(path, '/');
        if (errno != ENOENT || !slash || strcmp(path, "/") == 0)
            return io_failure("write", target, error);
        slash[slash == path] = '\0';
    }
    return XB_OK;
}

xb_status xb_check_target(xb_target target, xb_error *error) {
    const char *path = target.path;
    struct stat found;
    if (!path[0] || strcmp(path, "-") == 0 || strlen(path) + NAME_ROOM > PATH_MAX)
        return XB_FAIL(error, XB_BAD_INPUT, "--out takes the path of a folder or a %s file, not '%.60s'",
                       target.extension, path);
    const bool taken =
        names_file(target) ? lstat(path, &found) == 0 : stat(path, &found) == 0 && !S_ISDIR(found.st_mode);
    return taken ? refuse_taken(path, target, error) : check_writable(path, error);
}

/* Makes each folder in the path before its last '/', and counts those that are new. */
static xb_status make_folders(char *path, int *new_folders, xb_error *error) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        struct stat found;
        *slash = '\0';
        const bool was_there = stat(path, &found) == 0, is_new = !was_there && mkdir(path, 0777) == 0;
        const xb_status status =
            was_there || is_new || errno == EEXIST ? XB_OK : io_failure("make the folder", path, error);
        *new_folders += is_new;
        *slash = '/';
        XB_TRY(status);
    }
    return XB_OK;
}

/* A folder that another process has begun to use is not empty, and stays. */
static void remove_folders(const char *of_path, int count) {
    char path[PATH_MAX];
    xb_print(path, sizeof path, "%s", of_path);
    for (char *slash; count > 0 && (slash = strrchr(path, '/'));) {
        *slash = '\0';
        count -= rmdir(path) == 0;
    }
}

static void propose_name(char path[PATH_MAX], xb_target target, int attempt) {
    if (names_file(target)) {
        xb_print(path, PATH_MAX, "%s", target.path);
        return;
    }
    const xb_string stamp = xb_show_time(time(NULL), localtime_r, "%Y%m%d-%H%M%S");
    xb_print(path, PATH_MAX, "%s%s%s-%s%s%s", target.path, target.path[strlen(target.path) - 1] == '/' ? "" : "/",
             target.stem, stamp.text, attempt > 1 ? xb_format("-%d", attempt).text : "", target.extension);
}

/* Creating the file exclusively settles which of several runs gets a name. */
static xb_status claim_name(char path[PATH_MAX], xb_target target, int *new_folders, xb_error *error) {
    XB_TRY(xb_check_target(target, error));
    for (int attempt = 1; attempt <= (names_file(target) ? 1 : MAX_NAME_ATTEMPTS); attempt++) {
        propose_name(path, target, attempt);
        XB_TRY(make_folders(path, new_folders, error));
        const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
        if (descriptor >= 0)
            return close(descriptor) == 0 ? XB_OK : io_failure("write", path, error);
        if (errno != EEXIST)
            return io_failure("write", path, error);
    }
    return refuse_taken(path, target, error);
}

static xb_status check_room(const char *path, uint64_t expected_bytes, xb_error *error) {
    struct statvfs disk;
    if (statvfs(path, &disk) != 0 || disk.f_blocks == 0)
        return XB_OK;                           /* this file system does not say */
    const uint64_t needed = 2 * expected_bytes; /* the old and the new copy exist together */
    const uint64_t available = (uint64_t)disk.f_bavail * disk.f_frsize;
    if (needed > available)
        return XB_FAIL(error, XB_FAILED, "%s needs about %s of disk, and %s is free", path, xb_show_bytes(needed).text,
                       xb_show_bytes(available).text);
    return XB_OK;
}

static xb_status replace_whole(const char *path, const char *text, xb_error *error) {
    char temporary[PATH_MAX + NAME_ROOM];
    xb_print(temporary, sizeof temporary, "%s.%ld.tmp", path, (long)getpid());
    FILE *stream = fopen(temporary, "wx");
    if (!stream)
        return io_failure("write", temporary, error);
    const bool written = fputs(text, stream) >= 0 && (text[strlen(text) - 1] == '\n' || fputc('\n', stream) >= 0) &&
                         fflush(stream) == 0 && fsync(fileno(stream)) == 0;
    xb_status status = written ? XB_OK : io_failure("write", path, error);
    if (fclose(stream) != 0 && status == XB_OK)
        status = io_failure("write", path, error);
    if (status == XB_OK && rename(temporary, path) != 0)
        status = io_failure("replace", path, error);
    if (status != XB_OK)
        unlink(temporary);
    return status;
}

xb_status xb_write_new_file(xb_target target, const char *text, uint64_t expected_bytes, char path[PATH_MAX],
                            xb_error *error) {
    int new_folders = 0;
    xb_status status = claim_name(path, target, &new_folders, error);
    const bool is_claimed = status == XB_OK;
    if (status == XB_OK)
        status = check_room(path, expected_bytes, error);
    if (status == XB_OK)
        status = replace_whole(path, text, error);
    if (status != XB_OK && is_claimed)
        unlink(path);
    if (status != XB_OK && new_folders > 0)
        remove_folders(path, new_folders);
    return status;
}

xb_status xb_result_file_create(xb_result_file *file, xb_target target, const cJSON *record, uint64_t expected_bytes,
                                xb_error *error) {
    char *text;
    XB_TRY(xb_json_print_sealed(record, &text, error));
    const xb_status status = xb_write_new_file(target, text, expected_bytes, file->path, error);
    free(text);
    return status;
}

xb_status xb_result_file_save(xb_result_file *file, const cJSON *record, xb_error *error) {
    const double start = xb_now();
    char *text;
    XB_TRY(xb_json_print_sealed(record, &text, error));
    file->saving_seconds = xb_now() - start;
    const xb_status status = replace_whole(file->path, text, error);
    free(text);
    file->saved_at = xb_now();
    return status;
}
