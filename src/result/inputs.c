#include "result/inputs.h"

#include "base/array.h"
#include "base/interrupt.h"

#include <stdio.h>
#include <sys/stat.h>

typedef struct {
    struct stat file;
    xb_digest digest; /* empty if the file could not be read to its end */
} hashed_file;

/* The cache lasts as long as the process. */
static hashed_file *hashed;
static size_t hashed_count, hashed_room;

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

static xb_digest hash_file(const char *path) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return (xb_digest){""};
    xb_sha256 hash = xb_sha256_start();
    char piece[1 << 16];
    while (!feof(stream) && !ferror(stream) && !xb_interrupted())
        xb_sha256_add(&hash, piece, fread(piece, 1, sizeof piece, stream));
    const bool is_whole = feof(stream) && !ferror(stream);
    fclose(stream);
    return is_whole ? xb_sha256_finish(&hash) : (xb_digest){""};
}

static xb_status find_digest(const char *path, xb_digest *digest, xb_error *error) {
    struct stat file;
    *digest = (xb_digest){""};
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return XB_OK;
    size_t at = 0;
    while (at < hashed_count && !is_same_file(&hashed[at].file, &file))
        at++;
    if (at == hashed_count) {
        XB_TRY(XB_MAKE_ROOM(hashed, hashed_count, hashed_room, error));
        hashed[hashed_count++] = (hashed_file){file, hash_file(path)};
    }
    *digest = hashed[at].digest;
    return XB_OK;
}

xb_status xb_add_input_digests(cJSON *entry, const xb_job *job, xb_error *error) {
    cJSON *digests = NULL;
    for (size_t key = 0; job->benchmark->keys[key].name; key++) {
        const char *path = job->parameters[key].text;
        if (!job->benchmark->keys[key].names_files || path[0] != '/')
            continue;
        xb_digest digest;
        XB_TRY(find_digest(path, &digest, error));
        digests = digests ? digests : xb_json_add(entry, "input_sha256", cJSON_CreateObject());
        xb_json_add_text(digests, job->benchmark->keys[key].name, digest.hex[0] ? digest.hex : NULL);
    }
    return XB_OK;
}
