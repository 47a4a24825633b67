/* Runs xbench as a user would, each test in an empty folder of its own. */
#ifndef XB_TESTING_PROGRAM_H
#define XB_TESTING_PROGRAM_H

#include "base/json.h"
#include "checks.h"

/* Shell words for the commands below. */
#define XBENCH "'" BUILD_FOLDER "/xbench'"
#define MOCK_XBENCH "'" BUILD_FOLDER "/testing/xbench-mock'"

/* Settings under which timing takes next to no time. */
#define BRIEF_RUN "[run]\nrounds = 2\nsamples = 2\nwarmup = 0\nsample_time = 100us\n"
#define BRIEF_RUN_ALONE BRIEF_RUN "ceiling = off\ntuning = off\n"
#define ONE_SAMPLE "[run]\nrounds = 1\nsamples = 1\nwarmup = 0\nsample_time = 1us\nceiling = off\ntuning = off\n"

int enter_empty_folder(void **state);
int leave_folder(void **state);
#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_empty_folder, leave_folder)

/* The output of the latest command. Like all that these functions return, it lasts until the test ends. */
extern const char *out, *err;

/* Runs a shell command, and fails the test unless it exits with `status`. */
void expect_exit(int status, const char *format, ...) XB_PRINTF(2);

void write_file(const char *path, const char *text);
const char *read_file(const char *path);
bool exists(const char *path);

/* The path of a file or folder under $XBENCH_DATA. Skips the test if it is not there. */
const char *data_or_skip(const char *name);

void program_or_skip(const char *name);

/* Skips the test if this build reads no grid files. */
void netcdf_or_skip(void);

const cJSON *parse_file(const char *path);

/* Reads a result file, verifies it and removes it. */
const cJSON *take_result(const char *path);

int case_count(const cJSON *result);
const cJSON *case_at(const cJSON *result, int index);
const char *parameter_of(const cJSON *entry, const char *key);
bool has_flag(const cJSON *entry, const char *flag);

/* These two fail the test if the list or the number is not there. */
int length_of(const cJSON *object, const char *key);
double element_of(const cJSON *object, const char *key, int index);

void assert_no_rates(const cJSON *entry);

#endif
