#include "analysis/collection.h"

#include "analysis/verify/verify.h"
#include "base/array.h"
#include "base/text.h"
#include "result/reader.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static xb_status add_path(xb_collection *collection, const char *path, xb_error *error) {
    XB_TRY(XB_MAKE_ROOM(collection->results, collection->count, collection->room, error));
    char *copy = strdup(path);
    if (!copy)
        return XB_OUT_OF_MEMORY(error);
    collection->results[collection->count++] = (xb_stored_result){.path = copy};
    return XB_OK;
}

/* Hidden files, such as macOS's ._ files, are passed over. */
static int is_result_name(const struct dirent *entry) {
    const size_t length = strlen(entry->d_name);
    return entry->d_name[0] != '.' && length > 5 && strcasecmp(entry->d_name + length - 5, ".json") == 0;
}

xb_status xb_collect(xb_collection *collection, const char *path, xb_error *error) {
    struct stat found;
    if (stat(path, &found) != 0 || !S_ISDIR(found.st_mode))
        return add_path(collection, path, error);
    struct dirent **entries;
    const int count = scandir(path, &entries, is_result_name, versionsort);
    if (count < 0)
        return XB_FAIL(error, XB_BAD_INPUT, "cannot list %s: %s", path, strerror(errno));
    const size_t before = collection->count;
    xb_status status = XB_OK;
    for (int i = 0; i < count; i++) {
        char inner[PATH_MAX];
        xb_print(inner, sizeof inner, "%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/", entries[i]->d_name);
        if (status == XB_OK && (stat(inner, &found) != 0 || S_ISREG(found.st_mode))) /* a named pipe would hang */
            status = add_path(collection, inner, error);
        free(entries[i]);
    }
    free(entries);
    XB_TRY(status);
    return collection->count > before ? XB_OK : XB_FAIL(error, XB_BAD_INPUT, "the folder %s holds no .json file", path);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the reader allows */
static void make_printable(cJSON *item) {
    if (item->string)
        xb_make_printable(item->string, false);
    if (cJSON_IsString(item))
        xb_make_printable(item->valuestring, false);
    for (cJSON *child = item->child; child; child = child->next)
        make_printable(child);
}

xb_status xb_load_result(xb_stored_result *result, xb_error *error) {
    XB_TRY(xb_read_result(result->path, &result->record, error));
    return xb_verify_result(result->record, &result->run, &result->trusted_cases, error);
}

void xb_unload_result(xb_stored_result *result) {
    xb_free_run_view(&result->run);
    cJSON_Delete(result->record);
    result->record = NULL;
}

/* Strings are masked in place, so the view shows them masked too. */
static xb_status load_for_showing(xb_stored_result *result, xb_error *error) {
    XB_TRY(xb_load_result(result, error));
    if (result->reference) {
        xb_make_printable(result->reference, false);
        result->run.reference = result->reference;
    }
    cJSON *entry;
    xb_case_view *c = result->run.cases;
    cJSON_ArrayForEach (entry, xb_json_get(result->record, "cases")) {
        c++->checks = NULL;
        cJSON_DeleteItemFromObjectCaseSensitive(entry, "checks");
        cJSON_DeleteItemFromObjectCaseSensitive(entry, "launch");
    }
    make_printable(result->record);
    return XB_OK;
}

static void free_result(xb_stored_result *result) {
    xb_unload_result(result);
    free(result->path);
    free(result->reference);
}

static void leave_out(xb_stored_result *copy, const xb_stored_result *same) {
    fprintf(stderr, "xbench: %s is left out, as it is the same run as %s\n", copy->path, same->path);
    free_result(copy);
}

void xb_hold_out(xb_collection *repeats, const xb_collection *single) {
    if (single->count != 1 || repeats->count < 2)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < repeats->count; i++)
        if (strcmp(repeats->results[i].run.identity, single->results->run.identity) == 0)
            leave_out(&repeats->results[i], single->results);
        else
            repeats->results[kept++] = repeats->results[i];
    repeats->count = kept;
}

/* A copy would pass for a repeat without any scatter. A submission is kept, above all one with changes. */
static void drop_copies(xb_collection *collection) {
    size_t kept = 0;
    for (size_t i = 0; i < collection->count; i++) {
        xb_stored_result next = collection->results[i], *same = collection->results;
        while (same < collection->results + kept && strcmp(same->run.identity, next.run.identity) != 0)
            same++;
        if (same == collection->results + kept) {
            collection->results[kept++] = next;
            continue;
        }
        if ((next.run.is_submission && !same->run.is_submission) || (next.run.changes[0] && !same->run.changes[0])) {
            const xb_stored_result bare = *same;
            *same = next;
            next = bare;
        }
        leave_out(&next, same);
    }
    collection->count = kept;
}

xb_status xb_load_collection(xb_collection *collection, xb_error *error) {
    xb_status worst = XB_OK;
    size_t bad = 0;
    for (xb_stored_result *result = collection->results; result < collection->results + collection->count; result++) {
        const xb_status status = load_for_showing(result, error);
        xb_make_printable(result->path, false);
        if (status == XB_OK)
            continue;
        xb_make_printable(error->message, false);
        fprintf(stderr, "xbench: %s%s: %s\n", result->path, status == XB_UNVERIFIED ? " fails verification" : "",
                error->message);
        worst = status > worst ? status : worst;
        bad++;
    }
    error->message[0] = '\0';
    if (worst == XB_OK)
        drop_copies(collection);
    else if (collection->count > 1)
        xb_error_set(error, "%zu of %zu files cannot be used, so nothing is shown", bad, collection->count);
    return worst;
}

void xb_free_collection(xb_collection *collection) {
    for (size_t i = 0; i < collection->count; i++)
        free_result(&collection->results[i]);
    free(collection->results);
    *collection = (xb_collection){0};
}
