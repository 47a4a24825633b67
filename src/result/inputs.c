/* Digests of the files that cases read. */
#include "result/provenance.h"

#include "base/integer.h"
#include "base/interrupt.h"
#include "base/sha256.h"

#include <stdio.h>
#include <sys/stat.h>

typedef struct {
    struct stat file;
    xb_digest digest; /* empty if the file could not be read to its end */
} hashed_file;

/* The latest files that this process has hashed, in a ring. */
static hashed_file hashed[1024];
static size_t hashed_count;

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

static xb_digest find_digest(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return (xb_digest){""};
    for (size_t i = 0; i < xb_min(hashed_count, XB_COUNT(hashed)); i++)
        if (is_same_file(&hashed[i].file, &file))
            return hashed[i].digest;
    hashed_file *latest = &hashed[hashed_count++ % XB_COUNT(hashed)];
    *latest = (hashed_file){file, hash_file(path)};
    return latest->digest;
}

void xb_add_input_digests(cJSON *entry, const xb_job *job) {
    cJSON *digests = NULL;
    for (size_t key = 0; job->benchmark->keys[key].name; key++) {
        const char *path = job->parameters[key].text;
        if (!job->benchmark->keys[key].names_files || path[0] != '/')
            continue;
        const xb_digest digest = find_digest(path);
        digests = digests ? digests : xb_json_add(entry, "input_sha256", cJSON_CreateObject());
        xb_json_add_text(digests, job->benchmark->keys[key].name, digest.hex[0] ? digest.hex : NULL);
    }
}
