#include "cli/commands.h"

#include "analysis/history/views.h"
#include "analysis/references.h"
#include "analysis/report/report.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "deck/key.h"
#include "result/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FORMAT, OUT, REFERENCES, OPERAND };
static const xb_option options[] = {{.name = "--format"}, {.name = "--out"}, {"--references", .is_switch = true}, {0}};

enum { HTML, TEXT, CSV, PAIRS, RANKS, SCALING, HISTORY, SOAK, LEAGUE };
static const xb_choice formats[] = {{"html", HTML, "htm"},      {"text", TEXT, "txt"},
                                    {"csv", CSV, NULL},         {"pairs", PAIRS, NULL},
                                    {"ranks", RANKS, NULL},     {"scaling", SCALING, NULL},
                                    {"history", HISTORY, NULL}, {"soak", SOAK, NULL},
                                    {"league", LEAGUE, NULL},   {0}};
static const char *const extensions[] = {".html", ".txt", ".csv", ".csv", ".csv", ".csv", ".csv", ".csv", ".csv"};
static xb_report_writer *const writers[] = {xb_write_html_report,    xb_write_text_report,  xb_write_csv_report,
                                            xb_write_pairs_report,   xb_write_ranks_report, xb_write_scaling_report,
                                            xb_write_history_report, xb_write_soak_report,  xb_write_league_report};

/* The path's extension, or NULL if the path stands for a folder. */
static const char *extension_of(const char *path) {
    struct stat found;
    const char *dot = strrchr(path, '.');
    return dot && dot[1] && !strchr(dot, '/') && !(stat(path, &found) == 0 && S_ISDIR(found.st_mode)) ? dot : NULL;
}

/* Without --format it is text on stdout, HTML in a folder, and else what the file's name says. */
static xb_status choose_format(const char *const values[OPERAND], size_t *format, xb_error *error) {
    const char *extension = values[OUT] ? extension_of(values[OUT]) : NULL;
    const char *name = values[FORMAT] ? values[FORMAT] : extension ? extension + 1 : values[OUT] ? "html" : "text";
    xb_value chosen = {0};
    XB_TRY_IN(xb_parse_choice(&(xb_key){.choices = formats}, name, &chosen, error), error,
              values[FORMAT] ? "--format" : "without --format, the ending of --out gives it");
    *format = chosen.number;
    return XB_OK;
}

static xb_status write_file(const xb_ranking *ranking, size_t format, xb_target target, xb_error *error) {
    char *text = NULL, path[PATH_MAX];
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return XB_OUT_OF_MEMORY(error);
    xb_status status = writers[format](ranking, stream, error);
    const bool is_cut = ferror(stream);
    if ((fclose(stream) != 0 || is_cut || !text) && status == XB_OK)
        status = XB_OUT_OF_MEMORY(error);
    if (status == XB_OK)
        status = xb_write_new_file(target, text, 0, path, error);
    free(text);
    XB_TRY(status);
    xb_make_printable(path, false);
    printf("WRITTEN: %zu result%s; report in %s\n", ranking->results->count, xb_plural((double)ranking->results->count),
           path);
    return XB_OK;
}

static xb_status load_operands(xb_command_line line, bool has_references, xb_collection *results, xb_error *error) {
    const char *path;
    for (int at = 0; (path = xb_next_value(line, OPERAND, &at));)
        XB_TRY(xb_collect_named(results, path, error));
    if (has_references)
        XB_TRY(xb_collect_references(results, error));
    if (results->count == 0)
        return XB_FAIL(error, XB_BAD_INPUT, "report needs results: xbench report FILE|FOLDER...");
    return xb_load_collection(results, error);
}

xb_status xb_report_command(int count, char **arguments, xb_error *error) {
    const xb_command_line line = {count, arguments, options};
    const char *values[OPERAND];
    size_t format;
    XB_TRY(xb_read_options(line, values, error));
    values[OUT] = values[OUT] && strcmp(values[OUT], "-") == 0 ? NULL : values[OUT];
    XB_TRY(choose_format(values, &format, error));
    const char *extension = values[OUT] ? extension_of(values[OUT]) : NULL;
    const xb_target target = {values[OUT], "report", extension ? extension : extensions[format]};
    if (target.path)
        XB_TRY(xb_check_target(target, error));
    xb_collection results = {0};
    xb_ranking ranking = {0};
    xb_status status = load_operands(line, values[REFERENCES] != NULL, &results, error);
    if (status == XB_OK)
        status = xb_rank_results(&results, &ranking, error);
    if (status == XB_OK)
        status = target.path ? write_file(&ranking, format, target, error) : writers[format](&ranking, stdout, error);
    xb_free_ranking(&ranking);
    xb_free_collection(&results);
    return status;
}
