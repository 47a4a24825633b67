#include "program.h"

#include "analysis/verify/verify.h"
#include "base/text.h"
#include "workloads/icon/grid_file.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_KEPT = 1024, SECONDS_ALLOWED = 600 };

const char *out, *err;
static char folder[PATH_MAX], origin[PATH_MAX];
static char *texts[MAX_KEPT];
static cJSON *results[MAX_KEPT];
static size_t text_count, result_count;

int enter_empty_folder(void **state) {
    (void)state;
    xb_print(folder, sizeof folder, "%s/xbench-test-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    return getcwd(origin, sizeof origin) && mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int leave_folder(void **state) {
    (void)state;
    while (text_count > 0)
        free(texts[--text_count]);
    while (result_count > 0)
        cJSON_Delete(results[--result_count]);
    return chdir(origin) == 0 ? nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) : -1;
}

void write_file(const char *path, const char *text) {
    FILE *stream = fopen(path, "w");
    EXPECT(stream && fputs(text, stream) >= 0 && fclose(stream) == 0, "cannot write %s", path);
}

const char *read_file(const char *path) {
    FILE *stream = fopen(path, "r");
    EXPECT(stream && text_count < MAX_KEPT, "cannot read %s", path);
    xb_text text = {0};
    char piece[4096];
    for (size_t length; (length = fread(piece, 1, sizeof piece, stream)) > 0;)
        xb_text_append(&text, piece, length);
    fclose(stream);
    assert_ok(xb_text_finish(&text, &texts[text_count], &last_error));
    return texts[text_count++];
}

bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

void expect_exit(int status, const char *format, ...) {
    char command[4096], redirected[4200];
    va_list arguments;
    va_start(arguments, format);
    xb_vprint(command, sizeof command, format, arguments);
    va_end(arguments);
    xb_print(redirected, sizeof redirected, "exec </dev/null >stdout 2>stderr; %s", command);
    const pid_t child = fork();
    if (child == 0) {
        alarm(SECONDS_ALLOWED);
        execl("/bin/sh", "sh", "-c", redirected, (char *)NULL);
        _exit(127);
    }
    int outcome = 0;
    EXPECT(child > 0 && waitpid(child, &outcome, 0) == child, "cannot run %s", command);
    out = read_file("stdout");
    err = read_file("stderr");
    if (WIFEXITED(outcome) && WEXITSTATUS(outcome) == status)
        return;
    fprintf(stderr, "%s%s", err, out); /* cmocka would cut them short */
    STOP("%s\nended with wait status 0x%x, not exit %d", command, outcome, status);
}

const char *data_or_skip(const char *name) {
    static char path[PATH_MAX];
    xb_print(path, sizeof path, "%s/%s", getenv("XBENCH_DATA") ? getenv("XBENCH_DATA") : "data", name);
    if (!exists(path))
        skip_without("public data", "XBENCH_DATA names no folder that holds it");
    return path;
}

void program_or_skip(const char *name) {
    expect_exit(0, "command -v %s || true", name);
    if (!out[0])
        skip_without(name, "it is not installed");
}

void netcdf_or_skip(void) {
    xb_icon_grid grid = {0};
    xb_read_grid_file(&grid, BUILD_FOLDER "/xbench", &last_error);
    if (strstr(last_error.message, "netCDF-C"))
        skip_without("netCDF", last_error.message);
}

const cJSON *parse_file(const char *path) {
    cJSON *result = cJSON_ParseWithOpts(read_file(path), NULL, true);
    EXPECT(result && result_count < MAX_KEPT, "%s is not JSON", path);
    return results[result_count++] = result;
}

const cJSON *take_result(const char *path) {
    const cJSON *result = parse_file(path);
    xb_run_view run = {0};
    assert_ok(xb_verify_result(result, &run, &(size_t){0}, &last_error));
    xb_free_run_view(&run);
    assert_int_equal(remove(path), 0);
    return result;
}

int case_count(const cJSON *result) {
    return length_of(result, "cases");
}

const cJSON *case_at(const cJSON *result, int index) {
    const cJSON *entry = cJSON_GetArrayItem(xb_json_get(result, "cases"), index);
    EXPECT(entry, "the result has no case %d", index);
    return entry;
}

const char *parameter_of(const cJSON *entry, const char *key) {
    return xb_json_text(xb_json_get(entry, "parameters"), key);
}

bool has_flag(const cJSON *entry, const char *flag) {
    return length_of(entry, "flags") > 0 && xb_json_lists(xb_json_get(entry, "flags"), flag);
}

int length_of(const cJSON *object, const char *key) {
    EXPECT(cJSON_IsArray(xb_json_get(object, key)), "there is no list %s", key);
    return cJSON_GetArraySize(xb_json_get(object, key));
}

double element_of(const cJSON *object, const char *key, int index) {
    const cJSON *item = cJSON_GetArrayItem(xb_json_get(object, key), index);
    EXPECT(cJSON_IsNumber(item), "%s has no number %d", key, index);
    return item->valuedouble;
}

void assert_no_rates(const cJSON *entry) {
    static const char *const rates[] = {"seconds", "gflops", "gbytes_per_second", "fraction_of_triad"};
    for (size_t i = 0; i < XB_COUNT(rates); i++)
        EXPECT(cJSON_IsNull(xb_json_get(entry, rates[i])), "%s is not null", rates[i]);
    assert_true(isnan(xb_json_number(entry, "conventional_gbytes_per_second")));
    assert_string_not_equal(xb_json_text(entry, "reason"), "");
}
