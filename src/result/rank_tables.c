#include "result/rank_tables.h"

#include "base/grid.h"
#include "base/integer.h"

#include <string.h>

enum { MOST_NAMED = 8 };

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
                nodes == 1 ? "" : "s", xb_json_text(record, "mode"),
                xb_json_text(xb_json_get(record, "system"), "mpi"));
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
    for (int cores = 0; cores < 2; cores++) {
        int count = 0;
        const cJSON *rank;
        cJSON_ArrayForEach (rank, ranks_of(record)) {
            if (!(cores ? cJSON_IsTrue(xb_json_get(rank, "shares_cores")) : shares_gpu(rank)))
                continue;
            if (count < MOST_NAMED)
                fprintf(stream, "%s%s%.0f", count ? "" : before, count ? ", " : "ranks ", xb_json_number(rank, "rank"));
            count++;
        }
        if (count > MOST_NAMED)
            fprintf(stream, " and %d more", count - MOST_NAMED);
        if (count > 0)
            fprintf(stream, " %s%s", cores ? "have threads that share cores" : "share a GPU", after);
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
    xb_grid grid = {0};
    for (size_t i = 0; i < XB_COUNT(headings); i++)
        xb_grid_cell(&grid, XB_LEFT, "%s", headings[i]);
    xb_grid_end_row(&grid);
    cJSON_ArrayForEach (slow, list) {
        xb_grid_cell(&grid, XB_LEFT, "%.0f", xb_json_number(slow, "rank"));
        xb_grid_cell(&grid, XB_LEFT, "%s", xb_json_text(slow, "host"));
        xb_grid_cell(&grid, XB_LEFT, "%s", xb_json_text(slow, "device"));
        xb_grid_cell(&grid, XB_LEFT, "%s", address_of(slow));
        xb_grid_cell(&grid, XB_LEFT, "%.0f", xb_json_number(slow, "cases"));
        xb_grid_cell(&grid, XB_LEFT, "%s on %s", xb_json_text(slow, "benchmark"), xb_json_text(slow, "backend"));
        xb_grid_cell(&grid, XB_LEFT, "%.0f%%", 100 * xb_json_number(slow, "fraction_of_median"));
        xb_grid_end_row(&grid);
    }
    fputs("\nslow ranks\n", stream);
    return xb_grid_print(&grid, "  ", stream, error);
}

static void name_rank(const cJSON *rank, FILE *stream) {
    fprintf(stream, "; rank %.0f on %s (%s%s%s)", xb_json_number(rank, "rank"), xb_json_text(rank, "host"),
            xb_json_text(rank, "device"), address_of(rank)[0] ? ", " : "", address_of(rank));
}

static bool is_valid(const cJSON *figures) {
    return xb_json_is(figures, "status", "valid");
}

void xb_name_faulty_ranks(const cJSON *record, FILE *stream) {
    double named[MOST_NAMED];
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
            if (count == MOST_NAMED) {
                fputs("; the result names more", stream);
                return;
            }
            named[count++] = xb_json_number(figures, "rank");
            name_rank(figures, stream);
            fprintf(stream, " has %s %s", xb_json_text(entry, "benchmark"), xb_json_text(figures, "status"));
        }
    }
}

void xb_name_slow_ranks(const cJSON *record, FILE *stream) {
    int count = 0;
    const cJSON *slow;
    cJSON_ArrayForEach (slow, xb_json_get(record, "slow_ranks")) {
        if (count++ >= MOST_NAMED)
            continue;
        name_rank(slow, stream);
        fprintf(stream, " is at %.0f%% of the median", 100 * xb_json_number(slow, "fraction_of_median"));
    }
    if (count > MOST_NAMED)
        fprintf(stream, "; %d more are slow", count - MOST_NAMED);
}
