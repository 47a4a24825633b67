#include "result/rank_tables.h"

#include "base/integer.h"
#include "base/table.h"
#include "result/facts.h"
#include "result/per_rank.h"

#include <string.h>

enum { MAX_NAMED = 8 };

static const cJSON *ranks_of(const cJSON *record) {
    return xb_json_get(xb_json_get(record, "system"), "ranks");
}

void xb_print_job(const cJSON *record, FILE *stream) {
    int nodes = 0;
    const cJSON *rank;
    cJSON_ArrayForEach (rank, ranks_of(record)) {
        nodes += xb_json_number(rank, "node_rank") == 0;
    }
    if (nodes > 0)
        fprintf(stream, "%d ranks on %d node%s, mode %s, %s; rank 0 has\n", cJSON_GetArraySize(ranks_of(record)), nodes,
                xb_plural(nodes), xb_json_text(record, "mode"), xb_json_text(xb_json_get(record, "system"), "mpi"));
}

static bool shares_gpu(const cJSON *rank) {
    const cJSON *device;
    cJSON_ArrayForEach (device, xb_json_get(rank, "devices")) {
        if (cJSON_IsTrue(xb_json_get(device, "shared")))
            return true;
    }
    return false;
}

void xb_print_sharing(const cJSON *record, const char *before, const char *after, FILE *stream) {
    static const char *const faults[2][2] = {{"shares a GPU", "share a GPU"},
                                             {"has threads that share cores", "have threads that share cores"}};
    for (int cores = 0; cores < 2; cores++) {
        double named[MAX_NAMED];
        int count = 0;
        const cJSON *rank;
        cJSON_ArrayForEach (rank, ranks_of(record)) {
            if ((cores ? cJSON_IsTrue(xb_json_get(rank, "shares_cores")) : shares_gpu(rank)) && count++ < MAX_NAMED)
                named[count - 1] = xb_json_number(rank, "rank");
        }
        if (count > 0)
            fprintf(stream, "%srank%s", before, xb_plural(count));
        for (int i = 0; i < count && i < MAX_NAMED; i++)
            fprintf(stream, "%s %.0f", i ? "," : "", named[i]);
        if (count > MAX_NAMED)
            fprintf(stream, " and %d more", count - MAX_NAMED);
        if (count > 0)
            fprintf(stream, " %s%s", faults[cores][count > 1], after);
    }
}

static const char *address_of(const cJSON *slow) {
    return xb_json_text(slow, xb_json_text(slow, "pci_address")[0] ? "pci_address" : "uuid");
}

xb_status xb_print_slow_ranks(const cJSON *record, FILE *stream, xb_error *error) {
    static const char *const headings[] = {"rank", "host", "device", "address", "slow cases", "worst", "of median"};
    const cJSON *list = xb_json_get(record, "slow_ranks"), *slow;
    if (cJSON_GetArraySize(list) == 0)
        return XB_OK;
    xb_table table = {0};
    for (size_t i = 0; i < XB_COUNT(headings); i++)
        xb_table_cell(&table, XB_LEFT, "%s", headings[i]);
    xb_table_end_row(&table);
    cJSON_ArrayForEach (slow, list) {
        xb_table_cell(&table, XB_LEFT, "%.0f", xb_json_number(slow, "rank"));
        xb_table_cell(&table, XB_LEFT, "%s", xb_json_text(slow, "host"));
        xb_table_cell(&table, XB_LEFT, "%s", xb_json_text(slow, "device"));
        xb_table_cell(&table, XB_LEFT, "%s", address_of(slow));
        xb_table_cell(&table, XB_LEFT, "%.0f", xb_json_number(slow, "cases"));
        xb_table_cell(&table, XB_LEFT, "%s on %s", xb_json_text(slow, "benchmark"), xb_json_text(slow, "backend"));
        xb_table_cell(&table, XB_LEFT, "%.0f%%", 100 * xb_json_number(slow, "fraction_of_median"));
        xb_table_end_row(&table);
    }
    fputs("\nslow ranks\n", stream);
    return xb_table_print(&table, "  ", stream, error);
}

static void name_rank(const cJSON *rank, FILE *stream) {
    fprintf(stream, "; rank %.0f on %s (%s%s%s)", xb_json_number(rank, "rank"), xb_json_text(rank, "host"),
            xb_json_text(rank, "device"), address_of(rank)[0] ? ", " : "", address_of(rank));
}

static bool is_valid(const cJSON *figures) {
    return xb_json_is(figures, "status", "valid");
}

void xb_name_faulty_ranks(const cJSON *record, FILE *stream) {
    double named[MAX_NAMED];
    size_t count = 0;
    const cJSON *entry, *figures;
    cJSON_ArrayForEach (entry, xb_json_get(record, "cases")) {
        bool works_elsewhere = false;
        cJSON_ArrayForEach (figures, xb_json_get(entry, "each")) {
            works_elsewhere |= is_valid(figures);
        }
        cJSON_ArrayForEach (figures, xb_json_get(entry, "each")) {
            bool is_news = works_elsewhere && !is_valid(figures);
            for (size_t i = 0; i < count; i++)
                is_news &= named[i] != xb_json_number(figures, "rank");
            if (!is_news)
                continue;
            if (count == MAX_NAMED) {
                fputs("; the result names more", stream);
                return;
            }
            named[count++] = xb_json_number(figures, "rank");
            name_rank(figures, stream);
            fprintf(stream, " has %s %s", xb_json_text(entry, "benchmark"), xb_json_text(figures, "status"));
        }
    }
}

static double share_of(const cJSON *figures) {
    return xb_json_number(figures, "fraction_of_median");
}

static void name_doubtful_rank(const cJSON *record, FILE *stream) {
    const double margin = xb_slow_margin_of(record);
    const cJSON *entry, *slowest = NULL, *its_case = NULL;
    int cases = 0;
    cJSON_ArrayForEach (entry, xb_json_get(record, "cases")) {
        const cJSON *doubtful = xb_find_doubtful_rank(entry, margin);
        cases += doubtful != NULL;
        if (doubtful && (!slowest || share_of(doubtful) < share_of(slowest)))
            slowest = doubtful, its_case = entry;
    }
    if (!slowest)
        return;
    fprintf(stream, "; %d case%s too much to judge every rank", cases, cases == 1 ? " scatters" : "s scatter");
    name_rank(slowest, stream);
    fprintf(stream, " may be slow, at %.0f%% of the median in %s", 100 * share_of(slowest),
            xb_json_text(its_case, "benchmark"));
}

void xb_name_slow_ranks(const cJSON *record, FILE *stream) {
    const cJSON *slowest[MAX_NAMED + 1], *slow; /* in rising order; the last place is for one that drops out */
    size_t count = 0;
    cJSON_ArrayForEach (slow, xb_json_get(record, "slow_ranks")) {
        size_t place = xb_min(count, MAX_NAMED);
        for (; place > 0 && share_of(slow) < share_of(slowest[place - 1]); place--)
            slowest[place] = slowest[place - 1];
        slowest[place] = slow;
        count++;
    }
    for (size_t i = 0; i < count && i < MAX_NAMED; i++) {
        name_rank(slowest[i], stream);
        fprintf(stream, " is at %.0f%% of the median", 100 * share_of(slowest[i]));
    }
    if (count > MAX_NAMED)
        fprintf(stream, "; %zu more %s slow", count - MAX_NAMED, count == MAX_NAMED + 1 ? "is" : "are");
    name_doubtful_rank(record, stream);
}
