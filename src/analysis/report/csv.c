/* A row for each case of each result, or for each timed pair, each rank and host, each row of a study, or each
   point of a soak. */
#include "analysis/report/report.h"

#include "base/csv.h"
#include "base/integer.h"
#include "result/hosts.h"
#include "result/soak_view.h"

#include <math.h>
#include <stdlib.h>

static const char headings[] =
    "file,site,system,host,started,backend,device,benchmark,label,status,reason,parameters,"
    "ranks,flops,bytes,median_seconds,variance,gflops,gbytes_per_second,fraction_of_triad,hpcg_rating_gflops,"
    "joules_per_run,gbytes_per_joule,ci95_low_seconds,ci95_high_seconds,"
    "flags,xbench_rating,rules,mode,job_ranks,verdict,changes,input_sha256,"
    "compute_seconds,exposed_seconds,reduction_seconds,halo_bytes,host_messages,host_bytes,peer_messages,peer_bytes,"
    "gpu_mpi_messages,gpu_mpi_bytes,sums,overlap,fallbacks,slow_pairs,host_sum_seconds,mpi_allreduce_seconds,"
    "case_ranks,scaling,whole,part,speedup,efficiency,baseline_ranks,compute_share,halo_share,sums_share,joined\n";

static const char headings_of_pairs[] =
    "file,started,backend,benchmark,label,parameters,rank_a,rank_b,host_a,host_b,transport,reason,step,"
    "median_seconds,q1_seconds,q3_seconds,gbytes_per_second,fraction_of_like,slow\n";

static const char headings_of_ranks[] =
    "file,started,backend,benchmark,label,parameters,mode,scope,host,device,uuid,pci_address,status,rank,ranks,"
    "valid_ranks,slow_ranks,median_seconds,gflops,gbytes_per_second,fraction_of_triad,fraction_of_median,"
    "hpcg_rating_gflops\n";

static const char headings_of_studies[] =
    "study,case,backend,device,file,status,note,ranks,repeats,median_seconds,gbytes_per_second,"
    "scaling,whole,part,speedup,efficiency,baseline_ranks,compute_share,halo_share,sums_share,joined\n";

static xb_status write_parameters(xb_csv *csv, const cJSON *parameters, xb_error *error) {
    xb_member *members = xb_json_sorted_members(parameters);
    xb_text text = {.failed = !members};
    for (size_t i = 0; members && members[i].key; i++)
        xb_text_printf(&text, "%s%s=%s", i ? " " : "", members[i].key, members[i].value->valuestring);
    free(members);
    xb_csv_text(csv, text.data ? text.data : "");
    free(text.data);
    return text.failed ? XB_OUT_OF_MEMORY(error) : XB_OK;
}

static void write_links(xb_csv *csv, const xb_case_view *c) {
    const double parts[] = {c->compute_seconds, c->exposed_seconds, c->reduction_seconds, c->halo_bytes};
    for (size_t i = 0; i < XB_COUNT(parts); i++)
        xb_csv_number(csv, parts[i]);
    for (int transport = 0; transport < XB_TRANSPORTS; transport++) {
        xb_csv_number(csv, c->sent[transport].messages);
        xb_csv_number(csv, c->sent[transport].bytes);
    }
    xb_csv_text(csv, c->sums);
    xb_csv_number(csv, c->overlap);
    char reasons[1024] = "";
    for (size_t i = 0; i < c->fallback_count; i++)
        xb_list_add(reasons, sizeof reasons, "; ", c->fallbacks[i].reason);
    xb_csv_text(csv, reasons);
    xb_csv_number(csv, c->pair_count > 0 ? (double)c->slow_pair_count : NAN);
    xb_csv_number(csv, c->host_sum_seconds);
    xb_csv_number(csv, c->mpi_allreduce_seconds);
}

/* The last columns, of a case and of a study's row alike. */
static void write_scaling(xb_csv *csv, const char *scaling, const xb_study_row *row, bool is_joined) {
    const xb_case_sizes sizes = xb_sizes_of(row->first);
    xb_csv_text(csv, scaling);
    xb_csv_text(csv, sizes.whole.text);
    xb_csv_text(csv, sizes.part.text);
    xb_csv_number(csv, row->gain.speedup);
    xb_csv_number(csv, row->gain.efficiency);
    xb_csv_number(csv, row->gain.baseline_ranks);
    for (int share = 0; share < XB_SHARES; share++)
        xb_csv_number(csv, row->shares[share]);
    xb_csv_number(csv, is_joined);
}

/* A case that its own run has in no study takes the speed-up of its row in a joined one. */
static void write_scaling_of_case(xb_csv *csv, const xb_studies *studies, const xb_run_view *run,
                                  const xb_case_view *c) {
    xb_study_row row = {.first = c, .gain = xb_speedup_of(run, c)};
    for (int share = 0; share < XB_SHARES; share++)
        row.shares[share] = xb_share_of(c, share);
    const xb_study_member *member = isnan(row.gain.speedup) ? xb_find_joined_case(studies, c) : NULL;
    if (member)
        row.gain = studies->rows[member->row].gain;
    xb_csv_number(csv, xb_ranks_in(c));
    write_scaling(csv, member ? studies->studies[member->study].scaling : c->scaling, &row, member != NULL);
}

static xb_status write_case(xb_csv *csv, const xb_studies *studies, const char *path, const xb_run_view *run,
                            const xb_case_view *c, xb_error *error) {
    const xb_figures *f = &c->figures;
    const char *const texts[] = {path,       run->site, run->system,  run->host, run->started,
                                 c->backend, f->device, c->benchmark, c->label,  xb_status_names[f->status],
                                 c->reason};
    for (size_t i = 0; i < XB_COUNT(texts); i++)
        xb_csv_text(csv, texts[i]);
    XB_TRY(write_parameters(csv, c->parameters, error));
    const double numbers[] = {c->ranks,
                              f->flops,
                              f->bytes,
                              f->seconds.median,
                              f->seconds.variance,
                              f->gflops,
                              f->gbytes_per_second,
                              f->fraction_of_triad,
                              f->merit,
                              c->joules_per_run,
                              c->gbytes_per_joule,
                              f->seconds.low,
                              f->seconds.high};
    for (size_t i = 0; i < XB_COUNT(numbers); i++)
        xb_csv_number(csv, numbers[i]);
    char flags[256] = "";
    for (const cJSON *flag = c->flag_names->child; flag; flag = flag->next)
        xb_list_add(flags, sizeof flags, " ", flag->valuestring);
    xb_csv_text(csv, flags);
    const xb_device_view *rated = run->is_rated ? xb_find_device(run, c->backend) : NULL;
    xb_csv_number(csv, rated ? rated->rating.gbytes_per_second : NAN);
    xb_csv_number(csv, rated ? strtod(run->rules->id, NULL) : NAN);
    xb_csv_text(csv, c->mode);
    xb_csv_number(csv, run->ranks);
    xb_csv_text(csv, xb_outcome_of_run(run));
    xb_csv_text(csv, run->changes);
    const char *digest = cJSON_GetStringValue(cJSON_GetArrayItem(c->input_digests, 0));
    xb_csv_text(csv, digest ? digest : "");
    write_links(csv, c);
    write_scaling_of_case(csv, studies, run, c);
    xb_csv_end_row(csv);
    return XB_OK;
}

xb_status xb_write_csv_report(const xb_ranking *ranking, FILE *stream, xb_error *error) {
    const xb_collection *results = ranking->results;
    xb_csv csv = {.stream = stream};
    fputs(headings, stream);
    for (const xb_stored_result *r = results->results; r < results->results + results->count; r++)
        for (size_t i = 0; i < r->run.case_count; i++)
            XB_TRY(write_case(&csv, &ranking->studies, r->path, &r->run, &r->run.cases[i], error));
    return XB_OK;
}

/* The first columns of a row that is about a part of a case. */
static xb_status name_case(xb_csv *csv, const xb_stored_result *r, const xb_case_view *c, xb_error *error) {
    const char *const of_case[] = {r->path, r->run.started, c->backend, c->benchmark, c->label};
    for (size_t i = 0; i < XB_COUNT(of_case); i++)
        xb_csv_text(csv, of_case[i]);
    return write_parameters(csv, c->parameters, error);
}

static xb_status write_pair(xb_csv *csv, const xb_stored_result *r, const xb_case_view *c, const xb_pair_view *pair,
                            xb_error *error) {
    XB_TRY(name_case(csv, r, c, error));
    xb_csv_number(csv, pair->ends[0].rank);
    xb_csv_number(csv, pair->ends[1].rank);
    const char *const texts[] = {pair->ends[0].host, pair->ends[1].host, pair->transport, pair->reason};
    for (size_t i = 0; i < XB_COUNT(texts); i++)
        xb_csv_text(csv, texts[i]);
    const double numbers[] = {
        pair->step, pair->seconds, pair->q1, pair->q3, pair->gbytes_per_second, pair->fraction_of_like, pair->is_slow};
    for (size_t i = 0; i < XB_COUNT(numbers); i++)
        xb_csv_number(csv, numbers[i]);
    xb_csv_end_row(csv);
    return XB_OK;
}

xb_status xb_write_pairs_report(const xb_ranking *ranking, FILE *stream, xb_error *error) {
    const xb_collection *results = ranking->results;
    xb_csv csv = {.stream = stream};
    fputs(headings_of_pairs, stream);
    for (const xb_stored_result *r = results->results; r < results->results + results->count; r++)
        for (const xb_case_view *c = r->run.cases; c < r->run.cases + r->run.case_count; c++)
            for (size_t i = 0; i < c->pair_count; i++)
                XB_TRY(write_pair(&csv, r, c, &c->pairs[i], error));
    return XB_OK;
}

static void write_cells(xb_csv *csv, const char *const *texts, size_t text_count, const double *numbers, size_t count) {
    for (size_t i = 0; i < text_count; i++)
        xb_csv_text(csv, texts[i]);
    for (size_t i = 0; i < count; i++)
        xb_csv_number(csv, numbers[i]);
}

static xb_status write_ranks(xb_csv *csv, const xb_stored_result *r, const xb_case_view *c, xb_error *error) {
    for (const xb_figures *f = c->each; f < c->each + c->each_count; f++) {
        const char *const texts[] = {
            c->mode, "rank", f->host, f->device, f->uuid, f->pci_address, xb_status_names[f->status]};
        const double numbers[] = {f->rank,
                                  1,
                                  f->status == XB_CASE_VALID,
                                  f->is_slow,
                                  f->seconds.median,
                                  f->gflops,
                                  f->gbytes_per_second,
                                  f->fraction_of_triad,
                                  f->fraction_of_median,
                                  f->merit};
        XB_TRY(name_case(csv, r, c, error));
        write_cells(csv, texts, XB_COUNT(texts), numbers, XB_COUNT(numbers));
        xb_csv_end_row(csv);
    }
    return XB_OK;
}

static xb_status write_hosts(xb_csv *csv, const xb_stored_result *r, const xb_case_view *c, xb_error *error) {
    xb_host_total *hosts;
    size_t count;
    xb_status status = xb_total_by_host(c, &hosts, &count, error);
    for (size_t i = 0; i < count && status == XB_OK; i++) {
        const xb_host_total *h = &hosts[i];
        const char *const texts[] = {c->mode, "host", h->host, "", "", "", ""};
        const double numbers[] = {NAN,
                                  (double)h->ranks,
                                  (double)h->valid,
                                  (double)h->slow,
                                  NAN,
                                  h->gflops,
                                  h->gbytes_per_second,
                                  NAN,
                                  h->slowest,
                                  NAN};
        status = name_case(csv, r, c, error);
        write_cells(csv, texts, XB_COUNT(texts), numbers, XB_COUNT(numbers));
        xb_csv_end_row(csv);
    }
    free(hosts);
    return status;
}

xb_status xb_write_ranks_report(const xb_ranking *ranking, FILE *stream, xb_error *error) {
    const xb_collection *results = ranking->results;
    xb_csv csv = {.stream = stream};
    fputs(headings_of_ranks, stream);
    for (const xb_stored_result *r = results->results; r < results->results + results->count; r++)
        for (const xb_case_view *c = r->run.cases; c < r->run.cases + r->run.case_count; c++) {
            XB_TRY(write_ranks(&csv, r, c, error));
            XB_TRY(write_hosts(&csv, r, c, error));
        }
    return XB_OK;
}

xb_status xb_write_scaling_report(const xb_ranking *ranking, FILE *stream, xb_error *error) {
    (void)error;
    const xb_studies *studies = &ranking->studies;
    xb_csv csv = {.stream = stream};
    fputs(headings_of_studies, stream);
    for (size_t i = 0; i < studies->count; i++) {
        const xb_study *study = &studies->studies[i];
        const xb_case_name name = xb_name_study(studies, study);
        const xb_study_row *rows = &studies->rows[study->first_row];
        for (const xb_study_row *row = rows; row < rows + study->row_count; row++) {
            const xb_case_view *c = row->first;
            const xb_string note = xb_note_on_row(studies, study, row);
            const char *const texts[] = {
                name.text, c->backend, c->figures.device, row->result->path, xb_status_names[c->figures.status],
                note.text};
            const double numbers[] = {xb_ranks_in(c), (double)row->repeats, row->seconds, row->gbytes_per_second};
            xb_csv_number(&csv, (double)i + 1);
            write_cells(&csv, texts, XB_COUNT(texts), numbers, XB_COUNT(numbers));
            write_scaling(&csv, study->scaling, row, study->is_joined);
            xb_csv_end_row(&csv);
        }
    }
    return XB_OK;
}

static const char headings_of_soaks[] =
    "file,started,backend,benchmark,label,parameters,status,rank,host,device,uuid,pci_address,phase,"
    "at_seconds,run_seconds,core_mhz,memory_mhz,watts,celsius,gbytes_per_second,loss,fades,slow\n";

static xb_status write_series(xb_csv *csv, const xb_stored_result *r, const xb_case_view *c,
                              const xb_series_view *series, xb_error *error) {
    const xb_figures *device = &series->device;
    double values[XB_QUANTITIES][XB_MAX_POINTS];
    size_t count = 0;
    for (int quantity = 0; quantity < XB_QUANTITIES; quantity++)
        count = xb_read_quantity(series, quantity, values[quantity]);
    for (size_t point = 0; point < count; point++) {
        XB_TRY(name_case(csv, r, c, error));
        xb_csv_text(csv, c->figures.status == XB_CASE_PENDING ? "cut short" : xb_status_names[c->figures.status]);
        xb_csv_number(csv, device->rank);
        const char *const texts[] = {device->host, device->device, device->uuid, device->pci_address,
                                     values[XB_AT_SECONDS][point] > series->warmed_at ? "timed" : "warm-up"};
        for (size_t i = 0; i < XB_COUNT(texts); i++)
            xb_csv_text(csv, texts[i]);
        for (int quantity = 0; quantity < XB_QUANTITIES; quantity++)
            xb_csv_number(csv, values[quantity][point]);
        const double numbers[] = {device->bytes / values[XB_RUN_SECONDS][point] / 1e9, series->loss, series->fades,
                                  series->is_slow};
        for (size_t i = 0; i < XB_COUNT(numbers); i++)
            xb_csv_number(csv, numbers[i]);
        xb_csv_end_row(csv);
    }
    return XB_OK;
}

xb_status xb_write_soak_report(const xb_ranking *ranking, FILE *stream, xb_error *error) {
    const xb_collection *results = ranking->results;
    xb_csv csv = {.stream = stream};
    fputs(headings_of_soaks, stream);
    for (const xb_stored_result *r = results->results; r < results->results + results->count; r++)
        for (size_t index = 0; index < xb_count_with_unfinished(&r->run); index++) {
            const xb_case_view *c = xb_case_or_unfinished(&r->run, index);
            for (size_t i = 0; i < c->series_count; i++)
                XB_TRY(write_series(&csv, r, c, &c->series[i], error));
        }
    return XB_OK;
}
