/* A stored case's transports, and its timed pairs. */
#include "analysis/verify/parts.h"

#include "base/integer.h"
#include "deck/transport_key.h"
#include "result/pairs.h"

#include <stdlib.h>

#define ROUNDING 1e-9

/* The case's own key, or else that of [run]. A result from before either has neither. */
static const char *asked_transport(const xb_run_view *run, const xb_case_view *c) {
    const char *shared = xb_json_text(run->settings, "transport");
    return xb_find_transport(c->transport) == XB_AUTO_TRANSPORT && shared[0] ? shared : c->transport;
}

/* Sums that cannot go by peers go through the host, whatever carries the halos. A later xbench may know more. */
static bool may_serve(const char *asked, const char *used, bool is_sum) {
    const int kind = xb_find_transport(used), fallback = is_sum ? XB_HOST : XB_GPU_MPI;
    switch (xb_find_transport(asked)) {
    case XB_HOST:
    case XB_PEER:
        return strcmp(asked, used) == 0;
    case XB_AUTO_TRANSPORT:
        return kind != XB_GPU_MPI;
    case XB_GPU_MPI:
        return kind == XB_PEER || kind == fallback;
    case XB_ONLY_GPU_MPI:
        return kind == fallback;
    default:
        return true;
    }
}

static xb_status check_transports(const xb_field *entry, const xb_case_view *c, const char *asked, xb_error *error) {
    const xb_field traffic = xb_member_of(entry, "communication"), transports = xb_member_of(&traffic, "transports"),
                   sums = xb_member_of(&traffic, "sums"), fallbacks = xb_member_of(&traffic, "fallbacks");
    const int kind = xb_find_transport(asked);
    if (!transports.value) /* only a result from before the key lacks them */
        return kind != XB_AUTO_TRANSPORT && c->halo_bytes > 0
                   ? XB_DISAGREE(&transports, error, "the case asked for %.40s", asked)
                   : XB_OK;
    double bytes = 0;
    XB_FOR_ELEMENTS (sent, &transports) {
        sent.key = sent.value->string;
        bytes += xb_json_number(sent.value, "bytes");
        if (!may_serve(asked, sent.key, false))
            return XB_DISAGREE(&sent, error, "the case asked for %.40s", asked);
    }
    if (c->sums[0] && !may_serve(asked, c->sums, true))
        return XB_DISAGREE(&sums, error, "the case asked for %.40s", asked);
    if (c->fallback_count > 0 && (kind == XB_HOST || kind == XB_PEER || kind == XB_ONLY_GPU_MPI))
        return XB_DISAGREE(&fallbacks, error, "the case asked for %.40s, which never falls back", asked);
    return xb_expect(&traffic, "halo_bytes", bytes, "the transports add up to", error);
}

static double messages_of(const xb_pair_view *pair) {
    return pair->ends[0].rank == pair->ends[1].rank ? 1 : 2;
}

/* What the pairs are held against. */
typedef struct {
    const xb_run_view *run;
    const xb_case_view *c;
    const char *asked, **hosts; /* by rank */
    double message_bytes;
} pair_rules;

static xb_status check_ends(const xb_field *stored, const xb_pair_view *pair, const pair_rules *rules,
                            xb_error *error) {
    const xb_field ranks = xb_member_of(stored, "ranks"), hosts = xb_member_of(stored, "hosts");
    const double a = pair->ends[0].rank, b = pair->ends[1].rank;
    if (b >= rules->run->ranks || (rules->c->ranks > 1 ? a >= b || b >= rules->c->ranks : a != b))
        return XB_DISAGREE(&ranks, error, "they are no pair of the case's ranks, in rising order");
    if (stored->index > 0 && (a != pair[-1].ends[0].rank ? a < pair[-1].ends[0].rank : b <= pair[-1].ends[1].rank))
        return XB_DISAGREE(&ranks, error, "each pair is listed once, in the order of the ranks");
    for (const xb_pair_end *end = pair->ends; end < pair->ends + 2; end++)
        if (strcmp(end->host, rules->hosts[(size_t)end->rank]) != 0)
            return XB_DISAGREE(&hosts, error, "rank %.0f was on %.80s", end->rank, rules->hosts[(size_t)end->rank]);
    return XB_OK;
}

/* No sample of a pair is longer than the case's, and those of an only pair are the case's. A soak merges each rank's
   own samples before the slower rank is taken, which may make the pair's shorter. */
static xb_status check_times(const xb_field *stored, const xb_pair_view *pair, const pair_rules *rules,
                             xb_error *error) {
    const xb_field seconds = xb_member_of(stored, "seconds"), quartiles = xb_member_of(stored, "quartiles");
    const xb_statistics *whole = &rules->c->figures.seconds;
    if (rules->c->pair_count == 1 && !(rules->c->duration > 0))
        XB_TRY(xb_expect(stored, "seconds", whole->median, "the case's samples give", error));
    if (pair->seconds > whole->median * (1 + ROUNDING))
        return XB_DISAGREE(&seconds, error, "a run of all pairs takes only %g", whole->median);
    if (!(pair->q1 <= pair->seconds && pair->seconds <= pair->q3 && pair->q3 <= whole->q3 * (1 + ROUNDING)))
        return XB_DISAGREE(&quartiles, error, "they enclose the pair's median, and do not pass the case's");
    return xb_expect(stored, "gbytes_per_second", messages_of(pair) * rules->message_bytes / pair->seconds / 1e9,
                     "the work and its seconds give", error);
}

static xb_status check_each_pair(const xb_field *pairs, const pair_rules *rules, xb_error *error) {
    XB_FOR_ELEMENTS (stored, pairs) {
        const xb_pair_view *pair = &rules->c->pairs[stored.index];
        const xb_field transport = xb_member_of(&stored, "transport");
        XB_TRY(check_ends(&stored, pair, rules, error));
        XB_TRY(check_times(&stored, pair, rules, error));
        if (!may_serve(rules->asked, pair->transport, false))
            return XB_DISAGREE(&transport, error, "the case asked for %.40s", rules->asked);
    }
    return XB_OK;
}

static xb_status check_totals(const xb_field *entry, const pair_rules *rules, double due_within_nodes,
                              xb_error *error) {
    const xb_field observables = xb_member_of(entry, "observables"), pairs = xb_member_of(&observables, "pairs"),
                   traffic = xb_member_of(entry, "communication"), transports = xb_member_of(&traffic, "transports");
    const xb_case_view *c = rules->c;
    double within_nodes = 0, messages[XB_UNKNOWN_TRANSPORT + 1] = {0};
    for (const xb_pair_view *pair = c->pairs; pair < c->pairs + c->pair_count; pair++) {
        within_nodes += !xb_is_between_nodes(pair);
        messages[pair->kind] += messages_of(pair);
    }
    if (within_nodes < due_within_nodes)
        return XB_DISAGREE(&pairs, error, "it has %.0f of the %.0f pairs within nodes", within_nodes, due_within_nodes);
    for (int transport = 0; transport < XB_TRANSPORTS; transport++) {
        const xb_field sent = xb_member_of(&transports, xb_transport_choices[transport].name);
        XB_TRY(xb_expect(&sent, "bytes",
                         messages[transport] > 0 ? messages[transport] * rules->message_bytes / c->ranks : NAN,
                         "the pairs give", error));
    }
    return XB_OK;
}

static xb_status check_pairs(const xb_field *entry, const xb_run_view *run, const char *asked, xb_error *error) {
    const xb_field observables = xb_member_of(entry, "observables"), pairs = xb_member_of(&observables, "pairs");
    const xb_case_view *c = &run->cases[entry->index];
    if (c->pair_count == 0)
        return c->definition && c->definition->plan_pairs ? XB_DISAGREE(&pairs, error, "the benchmark times pairs")
                                                          : XB_OK;
    double messages = 0, due_within_nodes = 0;
    for (size_t i = 0; i < c->pair_count; i++)
        messages += messages_of(&c->pairs[i]);
    XB_TRY(xb_expect(&observables, "messages", messages, "the pairs give", error));
    const pair_rules rules = {run, c, asked, (const char **)calloc((size_t)run->ranks, sizeof(char *)),
                              c->figures.bytes / messages};
    if (!rules.hosts)
        return XB_OUT_OF_MEMORY(error);
    rules.hosts[0] = run->host;
    const cJSON *placement;
    int rank = 0;
    cJSON_ArrayForEach (placement, xb_json_get(xb_json_get(run->record, "system"), "ranks")) {
        due_within_nodes += rank < c->ranks ? xb_json_number(placement, "node_rank") : 0;
        rules.hosts[rank++] = xb_json_text(placement, "host");
    }
    const xb_status status = check_each_pair(&pairs, &rules, error);
    free((void *)rules.hosts);
    return status == XB_OK ? check_totals(entry, &rules, due_within_nodes, error) : status;
}

xb_status xb_verify_links(const xb_field *entry, const xb_run_view *run, xb_error *error) {
    static const char *const flags_of_memory[] = {"cache-resident", "above-peak"};
    const xb_case_view *c = &run->cases[entry->index];
    for (size_t i = 0; i < XB_COUNT(flags_of_memory) && xb_times_links(c); i++)
        XB_TRY(xb_verify_flag(entry, flags_of_memory[i], false, "its benchmark, which times links,", error));
    XB_TRY(check_transports(entry, c, asked_transport(run, c), error));
    return check_pairs(entry, run, asked_transport(run, c), error);
}
