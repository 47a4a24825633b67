#include "analysis/references.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    char folder[PATH_MAX];
    struct dirent **names;
    int count;
} catalogue;

/* A build folder has a link to them beside the program, and an installation has them in its share/. */
static void find_folder(char folder[PATH_MAX]) {
    const char *chosen = getenv("XBENCH_REFERENCES");
    char program[PATH_MAX] = "", beside[PATH_MAX];
    char *bin = dirname(realpath("/proc/self/exe", program));
    xb_print(beside, sizeof beside, "%s/references", bin);
    if (chosen && chosen[0])
        xb_print(folder, PATH_MAX, "%s", chosen);
    else if (!realpath(beside, folder))
        xb_print(folder, PATH_MAX, "%s/share/xbench/references", dirname(bin));
}

/* A name with a dot or a slash is always a path. */
static bool can_name_reference(const char *name) {
    return name[0] && !strpbrk(name, "./");
}

static int is_reference(const struct dirent *entry) {
    return can_name_reference(entry->d_name);
}

static catalogue open_catalogue(void) {
    catalogue list = {0};
    find_folder(list.folder);
    list.count = scandir(list.folder, &list.names, is_reference, versionsort);
    return list;
}

static void close_catalogue(catalogue *list) {
    for (int i = 0; i < list->count; i++)
        free(list->names[i]);
    free((void *)list->names);
}

static xb_status add_reference(xb_collection *collection, const char *folder, const char *name, xb_error *error) {
    for (size_t i = 0; i < collection->count; i++)
        if (collection->results[i].reference && strcmp(collection->results[i].reference, name) == 0)
            return XB_OK;
    char path[PATH_MAX];
    xb_print(path, sizeof path, "%s/%s", folder, name);
    const size_t first = collection->count;
    XB_TRY(xb_collect(collection, path, error));
    for (size_t i = first; i < collection->count; i++)
        if (!(collection->results[i].reference = strdup(name)))
            return XB_OUT_OF_MEMORY(error);
    return XB_OK;
}

static xb_status find_by_name(xb_collection *collection, const catalogue *list, const char *name, xb_error *error) {
    xb_string known = {""};
    for (int i = 0; i < list->count; i++) {
        if (strcmp(list->names[i]->d_name, name) == 0)
            return add_reference(collection, list->folder, name, error);
        xb_list_add(known.text, sizeof known.text, ", ", list->names[i]->d_name);
    }
    return known.text[0] ? XB_FAIL(error, XB_BAD_INPUT, "%.200s is no file, folder or reference; the references are %s",
                                   name, known.text)
                         : XB_FAIL(error, XB_BAD_INPUT, "%.200s is no file or folder, and %.400s holds no references",
                                   name, list->folder);
}

xb_status xb_collect_named(xb_collection *collection, const char *name, xb_error *error) {
    if (!can_name_reference(name) || access(name, F_OK) == 0 || errno != ENOENT)
        return xb_collect(collection, name, error);
    catalogue list = open_catalogue();
    const xb_status status = find_by_name(collection, &list, name, error);
    close_catalogue(&list);
    return status;
}

xb_status xb_collect_references(xb_collection *collection, xb_error *error) {
    catalogue list = open_catalogue();
    xb_status status =
        list.count > 0 ? XB_OK : XB_FAIL(error, XB_BAD_INPUT, "--references: %.400s holds none", list.folder);
    for (int i = 0; i < list.count && status == XB_OK; i++)
        status = add_reference(collection, list.folder, list.names[i]->d_name, error);
    close_catalogue(&list);
    return status;
}
