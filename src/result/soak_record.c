#include "result/soak_record.h"

#include "base/integer.h"
#include "comm/messages.h"
#include "comm/ranks.h"
#include "result/record.h"
#include "result/soak_view.h"

#include <stdlib.h>

/* What a rank sends. Only so many points travel as the job's ranks may have. */
typedef struct {
    int rank; /* in the world */
    xb_case_status status;
    double bytes;
    xb_time_series series;
} rank_series;

/* Sensors are rounded to whole numbers, which keeps the file small. A quantity that was never read is null. */
static cJSON *list_quantity(const xb_time_series *series, size_t count, int quantity) {
    cJSON *list = cJSON_CreateArray();
    bool is_known = false;
    for (size_t i = 0; i < count; i++) {
        const double value = xb_quantity_of(&series->points[i], quantity);
        xb_json_add_number(list, NULL, quantity >= XB_FIRST_SENSOR ? round(value) : value);
        is_known |= !isnan(value);
    }
    if (is_known)
        return list;
    cJSON_Delete(list);
    return cJSON_CreateNull();
}

static void add_speed(cJSON *described, const rank_series *own) {
    const xb_time_series *series = &own->series;
    const double end = xb_quantity_of(&series->points[series->count - 1], XB_AT_SECONDS);
    xb_json_add_number(described, "bytes", own->bytes);
    xb_json_add_number(described, "warmed_at_seconds", series->warmed_at);
    xb_json_add_number(described, "checked_at_seconds", own->status == XB_CASE_VALID ? end : series->checked_at);
    xb_json_add_number(described, "timed_seconds", series->timed_seconds);
    xb_json_add(described, xb_quantity_names[XB_AT_SECONDS], list_quantity(series, series->count, XB_AT_SECONDS));
    xb_json_add(described, xb_quantity_names[XB_RUN_SECONDS],
                own->status == XB_CASE_INVALID ? cJSON_CreateNull()
                                               : list_quantity(series, series->count, XB_RUN_SECONDS));
}

/* Ranks that share a problem have the points of the first, though one that was stopped may lack the last. */
static cJSON *list_series(const char *gathered, size_t ranks, size_t stride, bool shares_speed) {
    cJSON *list = NULL;
    for (size_t rank = 0, count = 0; rank < ranks; rank++) {
        rank_series own;
        memcpy(&own, gathered + rank * stride, stride);
        const bool has_speed = rank == 0 || !shares_speed;
        count = has_speed ? own.series.count : count;
        if (count == 0 || own.series.count == 0)
            continue;
        list = list ? list : cJSON_CreateArray();
        cJSON *described = xb_json_add(list, NULL, cJSON_CreateObject());
        xb_json_add_number(described, "rank", own.rank);
        if (has_speed)
            add_speed(described, &own);
        for (int quantity = XB_FIRST_SENSOR; quantity < XB_QUANTITIES; quantity++)
            xb_json_add(described, xb_quantity_names[quantity], list_quantity(&own.series, count, quantity));
    }
    return list;
}

/* Unlike xb_exchange_messages, this goes on after a signal, when the series must still be saved. */
static void pass(xb_mpi_requests *requests, void *memory, size_t bytes, unsigned rank, bool receives) {
    const xb_messages message = {&(xb_message){1, rank}, 1, memory}, none = {0};
    xb_post_messages(requests, receives ? message : none, receives ? none : message, bytes, &(xb_error){""});
    while (!xb_messages_are_done(requests)) {
    }
}

/* Only the ranks of the problem take part. The first calls the others one by one, lest their series should pile up. */
static void gather_coupled(xb_mpi_requests *requests, const rank_series *own, char *gathered, size_t stride) {
    char call = 0;
    memcpy(gathered, own, stride);
    if (xb_rank() > 0) {
        pass(requests, &call, 1, 0, true);
        pass(requests, gathered, stride, 0, false);
    }
    for (unsigned rank = 1; rank < xb_ranks() && xb_rank() == 0; rank++) {
        pass(requests, &call, 1, rank, false);
        pass(requests, gathered + rank * stride, stride, rank, true);
    }
}

static int by_rank(const void *a, const void *b) {
    return XB_COMPARE(*(const int *)a, *(const int *)b);
}

/* Rank 0 gets the list, unless no rank has a point. */
static xb_status gather_series(const xb_trial *trial, cJSON **list, xb_error *error) {
    const unsigned world = (unsigned)xb_the_world()->size, ranks = xb_runs_per_rank() ? world : xb_ranks();
    const size_t stride = offsetof(rank_series, series.points) + xb_series_capacity(world) * sizeof(xb_series_point);
    const xb_messages one = {&(xb_message){1, 0}, 1, NULL};
    xb_mpi_requests *requests = calloc(1, xb_mpi_requests_size(one, one, stride));
    char *gathered = calloc(xb_is_root() ? ranks : 1, stride);
    const xb_status status = xb_agree_in_world(gathered && requests ? XB_OK : XB_OUT_OF_MEMORY(error), error);
    if (status == XB_OK && gathered && requests) {
        const rank_series own = {xb_the_world()->rank, trial->status, (double)trial->job.needs.bytes,
                                 trial->soak.recorder.series};
        if (xb_runs_per_rank())
            xb_gather(&own, gathered, stride, false);
        else
            gather_coupled(requests, &own, gathered, stride);
        qsort(gathered, xb_is_root() ? ranks : 1, stride, by_rank);
        const size_t kept = xb_keeps_one_series(trial->job.ranks, trial->job.duration) ? 1 : ranks;
        *list = xb_is_root() ? list_series(gathered, kept, stride, trial->job.ranks > 1) : NULL;
    }
    free(requests);
    free(gathered);
    return status;
}

static void forget_unfinished(cJSON *record, const xb_trial *trial) {
    cJSON *list = xb_json_get(record, "unfinished");
    const cJSON *earlier = xb_find_backend(list, trial->job.device->info.driver->name);
    if (earlier)
        cJSON_Delete(cJSON_DetachItemViaPointer(list, (cJSON *)earlier));
    if (list && !list->child)
        cJSON_DeleteItemFromObjectCaseSensitive(record, "unfinished");
}

xb_status xb_record_unfinished(cJSON *record, const xb_trial *trial, xb_error *error) {
    cJSON *series = NULL;
    if (trial->job.duration > 0)
        XB_TRY(gather_series(trial, &series, error));
    if (!series)
        return XB_OK;
    cJSON *entry = xb_describe_planned_case(&trial->job);
    cJSON_DeleteItemFromObjectCaseSensitive(entry, "status");
    xb_json_add(entry, "series", series);
    forget_unfinished(record, trial);
    if (!xb_json_get(record, "unfinished"))
        xb_json_add(record, "unfinished", cJSON_CreateArray());
    xb_json_add(xb_json_get(record, "unfinished"), NULL, entry);
    return XB_OK;
}

xb_status xb_record_series(cJSON *record, cJSON *entry, const xb_trial *trial, xb_error *error) {
    cJSON *series = NULL;
    if (trial->job.duration > 0)
        XB_TRY(gather_series(trial, &series, error));
    if (!series)
        return XB_OK;
    xb_json_add(entry, "series", series);
    forget_unfinished(record, trial);
    return XB_OK;
}
