#include "result/file.h"

#include "base/clock.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { NAME_ROOM = 64, MOST_NAMESAKES = 10000 };

static bool names_file(const char *target) {
    const size_t length = strlen(target);
    return length >= 5 && strcasecmp(target + length - 5, ".json") == 0;
}

static xb_status is_taken(const char *path, xb_error *error) {
    return XB_FAIL(error, XB_BAD_INPUT, "%s exists, and xbench never overwrites: name a new .json file or a folder",
                   path);
}

static xb_status io_failure(const char *action, const char *path, xb_error *error) {
    return XB_FAIL(error, XB_FAILED, "cannot %s %s: %s", action, path, strerror(errno));
}

/* Asks of the nearest folder that exists. */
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

xb_status xb_check_result_target(const char *target, xb_error *error) {
    struct stat found;
    if (!target[0] || strcmp(target, "-") == 0 || strlen(target) + NAME_ROOM > PATH_MAX)
        return XB_FAIL(error, XB_BAD_INPUT, "--out takes the path of a folder or a .json file, not '%.60s'", target);
    const bool taken =
        names_file(target) ? lstat(target, &found) == 0 : stat(target, &found) == 0 && !S_ISDIR(found.st_mode);
    return taken ? is_taken(target, error) : check_writable(target, error);
}

/* Makes each folder in the path before its last '/'. */
static xb_status make_folders(char *path, xb_error *error) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        struct stat found;
        *slash = '\0';
        const xb_status status = stat(path, &found) == 0 || mkdir(path, 0777) == 0 || errno == EEXIST
                                     ? XB_OK
                                     : io_failure("make the folder", path, error);
        *slash = '/';
        XB_TRY(status);
    }
    return XB_OK;
}

static void propose_name(xb_result_file *file, const char *target, int attempt) {
    if (names_file(target)) {
        xb_print(file->path, sizeof file->path, "%s", target);
        return;
    }
    struct tm local;
    char stamp[32] = "", suffix[16] = "";
    if (localtime_r(&(time_t){time(NULL)}, &local))
        strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", &local);
    if (attempt > 1)
        xb_print(suffix, sizeof suffix, "-%d", attempt);
    xb_print(file->path, sizeof file->path, "%s%sxbench-%s%s.json", target,
             target[strlen(target) - 1] == '/' ? "" : "/", stamp, suffix);
}

/* Creating the file exclusively settles which of several runs gets a name. */
static xb_status claim_name(xb_result_file *file, const char *target, xb_error *error) {
    for (int attempt = 1; attempt <= (names_file(target) ? 1 : MOST_NAMESAKES); attempt++) {
        propose_name(file, target, attempt);
        XB_TRY(make_folders(file->path, error));
        const int descriptor = open(file->path, O_WRONLY | O_CREAT | O_EXCL, 0666);
        if (descriptor >= 0)
            return close(descriptor) == 0 ? XB_OK : io_failure("write", file->path, error);
        if (errno != EEXIST)
            return io_failure("write", file->path, error);
    }
    return is_taken(file->path, error);
}

static xb_status check_room(const char *path, uint64_t expected_bytes, xb_error *error) {
    struct statvfs disk;
    if (statvfs(path, &disk) != 0 || disk.f_blocks == 0)
        return XB_OK; /* this file system does not say */
    const uint64_t needed = 2 * expected_bytes,
                   available = (uint64_t)disk.f_bavail * disk.f_frsize; /* old and new copy */
    if (needed > available)
        return XB_FAIL(error, XB_FAILED, "%s needs about %s of disk, and %s is free", path, xb_show_bytes(needed).text,
                       xb_show_bytes(available).text);
    return XB_OK;
}

xb_status xb_result_file_create(xb_result_file *file, const char *target, const cJSON *record, uint64_t expected_bytes,
                                xb_error *error) {
    XB_TRY(xb_check_result_target(target, error));
    XB_TRY(claim_name(file, target, error));
    xb_status status = check_room(file->path, expected_bytes, error);
    if (status == XB_OK)
        status = xb_result_file_save(file, record, error);
    if (status != XB_OK)
        unlink(file->path);
    return status;
}

static xb_status replace_whole(const char *path, const char *text, xb_error *error) {
    char temporary[PATH_MAX + NAME_ROOM];
    xb_print(temporary, sizeof temporary, "%s.%ld.tmp", path, (long)getpid());
    FILE *stream = fopen(temporary, "wx");
    if (!stream)
        return io_failure("write", temporary, error);
    const bool written = fprintf(stream, "%s\n", text) >= 0 && fflush(stream) == 0 && fsync(fileno(stream)) == 0;
    xb_status status = written ? XB_OK : io_failure("write", path, error);
    if (fclose(stream) != 0 && status == XB_OK)
        status = io_failure("write", path, error);
    if (status == XB_OK && rename(temporary, path) != 0)
        status = io_failure("replace", path, error);
    if (status != XB_OK)
        unlink(temporary);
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

xb_status xb_result_file_update(xb_result_file *file, const cJSON *record, xb_error *error) {
    const bool can_wait = file->saving_seconds > 0.05 && xb_now() - file->saved_at < 10 * file->saving_seconds;
    return can_wait ? XB_OK : xb_result_file_save(file, record, error);
}
