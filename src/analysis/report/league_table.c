/* The league as tables and as CSV. */
#include "analysis/report/report.h"

#include "base/csv.h"
#include "base/integer.h"
#include "result/division.h"

#include <stdlib.h>
#include <string.h>

const char xb_league_legend[] = "Rates are in GB/s. Repeats count by their geometric mean, and entries whose "
                                "intervals overlap tie (=).";

/* The site's word, or else the device's maker, as far as its name tells. */
static const char *vendor_of(const xb_league_entry *entry) {
    static const char *const makers[][2] = {{"NVIDIA", "NVIDIA"}, {"Tesla", "NVIDIA"}, {"Quadro", "NVIDIA"},
                                            {"AMD", "AMD"},       {"Radeon", "AMD"},   {"gfx", "AMD"},
                                            {"Intel", "Intel"},   {"Neoverse", "Arm"}, {"A64FX", "Fujitsu"}};
    const char *vendor = entry->latest->run.vendor;
    for (size_t i = 0; i < XB_COUNT(makers) && !vendor[0]; i++)
        vendor = strstr(entry->device->name, makers[i][0]) ? makers[i][1] : "";
    return vendor;
}

static xb_string date_of(const xb_league_entry *entry) {
    return xb_format("%.10s", entry->latest->run.started);
}

/* A CPU's name does not say how much of it was used. */
static xb_string name_backend(const xb_league_entry *entry) {
    const double threads = entry->latest->run.threads;
    return entry->device->is_cpu ? xb_format("%s, %.0f thread%s", entry->device->backend, threads, xb_plural(threads))
                                 : xb_format("%s", entry->device->backend);
}

static void add_headings(xb_table *table, const xb_rules *rules, bool has_energy) {
    xb_table_cell(table, XB_RIGHT, "place");
    XB_TABLE_CELLS(table, XB_LEFT, "vendor", "device", "backend");
    xb_table_cell(table, XB_RIGHT, "ranks");
    xb_table_cell(table, XB_LEFT, "date");
    XB_TABLE_CELLS(table, XB_RIGHT, "rating", "interval");
    for (size_t f = 0; f < rules->family_count; f++)
        xb_table_cell(table, XB_RIGHT, "%s", rules->families[f].title);
    if (rules->has_small)
        xb_table_cell(table, XB_RIGHT, "small");
    xb_table_cell(table, XB_RIGHT, "per device");
    if (has_energy)
        xb_table_cell(table, XB_RIGHT, "GB/J");
    xb_table_cell(table, XB_RIGHT, "runs");
    XB_TABLE_CELLS(table, XB_LEFT, "system", "file");
    xb_table_end_row(table);
}

static void add_entry(xb_table *table, const xb_league_entry *entry, bool has_energy) {
    const xb_run_view *run = &entry->latest->run;
    const xb_rating *rating = &entry->rating;
    xb_table_cell(table, XB_RIGHT, "%s%zu", entry->is_tied ? "=" : "", entry->place);
    XB_TABLE_CELLS(table, XB_LEFT, vendor_of(entry)[0] ? vendor_of(entry) : "-", rating->device,
                   name_backend(entry).text);
    xb_table_cell(table, XB_RIGHT, "%s%d", run->is_per_rank ? "each of " : "", run->ranks);
    XB_TABLE_CELLS(table, XB_LEFT, date_of(entry).text);
    XB_TABLE_CELLS(table, XB_RIGHT, xb_show_rate(rating->gbytes_per_second).text);
    xb_table_cell(table, XB_RIGHT, "%s to %s", xb_show_rate(entry->low).text, xb_show_rate(entry->high).text);
    for (size_t f = 0; f < rating->rules->family_count; f++)
        XB_TABLE_CELLS(table, XB_RIGHT, xb_show_rate(rating->families[f]).text);
    if (rating->rules->has_small)
        XB_TABLE_CELLS(table, XB_RIGHT, xb_show_rate(rating->small).text);
    XB_TABLE_CELLS(table, XB_RIGHT, xb_show_rate(entry->per_device).text);
    if (has_energy)
        XB_TABLE_CELLS(table, XB_RIGHT, xb_show_rate(entry->gbytes_per_joule).text);
    xb_table_cell(table, XB_RIGHT, "%zu", entry->launches);
    XB_TABLE_CELLS(table, XB_LEFT, xb_system_of_run(run).text);
    xb_table_cell(table, XB_LEFT, "%s%s%s", run->reference[0] ? run->reference : entry->latest->path,
                  run->changes[0] ? "; declared changes: " : "", run->changes);
    xb_table_end_row(table);
}

xb_table xb_tabulate_league(xb_league_group group) {
    bool has_energy = false;
    for (const xb_league_entry *entry = group.first; entry < group.first + group.count; entry++)
        has_energy |= entry->gbytes_per_joule > 0;
    xb_table table = {0};
    add_headings(&table, group.first->rating.rules, has_energy);
    for (const xb_league_entry *entry = group.first; entry < group.first + group.count; entry++)
        add_entry(&table, entry, has_energy);
    return table;
}

/* The columns of the families are those of the newest rules. */
static double family_of(const xb_rating *rating, const char *name) {
    for (size_t f = 0; f < rating->rules->family_count; f++)
        if (strcmp(rating->rules->families[f].name, name) == 0)
            return rating->families[f];
    return NAN;
}

static void write_entry(xb_csv *csv, const xb_league_entry *entry, const xb_rules *newest) {
    const xb_run_view *run = &entry->latest->run;
    const xb_string date = date_of(entry), system = xb_system_of_run(run);
    const char *const texts[] = {xb_division_of(run),
                                 xb_name_scope(entry->scope),
                                 vendor_of(entry),
                                 entry->rating.device,
                                 entry->device->backend,
                                 run->mode,
                                 date.text,
                                 system.text,
                                 entry->latest->path,
                                 run->changes,
                                 entry->group.text};
    const double numbers[] = {strtod(run->rules->id, NULL),
                              (double)entry->place,
                              entry->is_tied,
                              run->ranks,
                              (double)entry->launches,
                              entry->rating.gbytes_per_second,
                              entry->low,
                              entry->high,
                              entry->rating.small,
                              entry->per_device,
                              entry->gbytes_per_joule,
                              entry->rating.efficiency};
    for (size_t i = 0; i < XB_COUNT(numbers); i++)
        xb_csv_number(csv, numbers[i]);
    for (size_t f = 0; f < newest->family_count; f++)
        xb_csv_number(csv, family_of(&entry->rating, newest->families[f].name));
    for (size_t i = 0; i < XB_COUNT(texts); i++)
        xb_csv_text(csv, texts[i]);
    xb_csv_number(csv, entry->device->is_cpu ? run->threads : NAN);
    xb_csv_end_row(csv);
}

xb_status xb_write_league_report(const xb_ranking *ranking, FILE *stream, xb_error *error) {
    (void)error;
    const xb_rules *newest = xb_known_rules[0];
    xb_csv csv = {.stream = stream};
    fputs("rules,place,tied,ranks,runs,rating,low,high,small,per_device,gbytes_per_joule,fraction_of_triad,", stream);
    for (size_t f = 0; f < newest->family_count; f++)
        fprintf(stream, "%s,", newest->families[f].name);
    fputs("division,scope,vendor,device,backend,mode,date,system,file,changes,group,threads\n", stream);
    for (size_t i = 0; i < ranking->league.count; i++)
        write_entry(&csv, &ranking->league.entries[i], newest);
    return XB_OK;
}
