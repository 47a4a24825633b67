#include "analysis/report/machines.h"

#include "base/array.h"
#include "base/integer.h"

#include <string.h>

/* What may tell machines apart, in the order in which a label tells it. */
enum { DEVICE, BACKEND, RANKS, THREADS, SYSTEM, REFERENCE, RULES, CHANGES, NODES, PROGRAM, TERMS, TRAITS };

typedef struct {
    char texts[TRAITS][200];
} traits;

static void shorten(char *name) {
    static const char *const fillers[] = {"(R)", "(TM)", " Processor"};
    for (size_t i = 0; i < XB_COUNT(fillers); i++)
        for (char *filler; (filler = strstr(name, fillers[i]));) {
            const char *rest = filler + strlen(fillers[i]);
            memmove(filler, rest, strlen(rest) + 1);
        }
}

static void describe(const xb_machine *machine, traits *t) {
    const xb_run_view *run = machine->run;
    const size_t size = sizeof t->texts[0];
    xb_print(t->texts[DEVICE], size, "%s", machine->device->name);
    shorten(t->texts[DEVICE]);
    xb_print(t->texts[BACKEND], size, "%s", machine->device->backend);
    if (run->ranks > 1)
        xb_print(t->texts[RANKS], size, "%s", xb_show_ranks(run).text);
    xb_print(t->texts[SYSTEM], size, "%s", xb_is_reference(machine) ? "reference" : xb_system_of_run(run).text);
    xb_print(t->texts[REFERENCE], size, "%s", run->reference);
    xb_print(t->texts[RULES], size, run->is_rated ? "rules %s" : "not rated%.0s", run->rules->id);
    if (run->changes[0])
        xb_print(t->texts[CHANGES], size, "declared changes: %s", run->changes);
    if (machine->device->is_cpu)
        xb_print(t->texts[THREADS], size, "%.0f thread%s", run->threads, xb_plural(run->threads));
    if (run->nodes > 0)
        xb_print(t->texts[NODES], size, "%d node%s", run->nodes, xb_plural(run->nodes));
    xb_print(t->texts[PROGRAM], size, "xbench %s", run->commit);
    xb_print(t->texts[TERMS], size, "%s", xb_terms_of(run, &machine->device->rating).text);
}

/* The first trait in which they differ, or TRAITS. */
static int first_difference(const traits *a, const traits *b) {
    int trait = 0;
    while (trait < TRAITS && strcmp(a->texts[trait], b->texts[trait]) == 0)
        trait++;
    return trait;
}

/* A label has the traits that it needs to be unique. It always tells the backend, several ranks, a CPU's threads,
   declared changes, the rules where they vary, and the system of a machine that stands out. */
static void label(xb_machine_list *list, const traits *all, size_t index) {
    xb_machine *machine = &list->machines[index];
    bool is_told[TRAITS + 1] = {[BACKEND] = true, [RANKS] = true, [THREADS] = true, [CHANGES] = true};
    for (size_t i = 0; i < list->count; i++) {
        const xb_machine *other = &list->machines[i];
        is_told[first_difference(&all[index], &all[i])] = true;
        is_told[RULES] |= machine->run->is_rated && other->run->is_rated && machine->run->rules != other->run->rules;
        machine->stands_out |= xb_is_reference(other) && !xb_is_reference(machine);
    }
    is_told[SYSTEM] |= machine->stands_out;
    char told[300] = "";
    for (int trait = BACKEND; trait < TRAITS; trait++)
        if (is_told[trait] && all[index].texts[trait][0])
            xb_list_add(told, sizeof told, ", ", all[index].texts[trait]);
    machine->label = xb_format("%s (%s)", all[index].texts[DEVICE], told);
}

static xb_status label_all(xb_machine_list *list, xb_error *error) {
    traits *all = calloc(list->count + 1, sizeof *all);
    if (!all)
        return XB_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < list->count; i++)
        describe(&list->machines[i], &all[i]);
    for (size_t i = 0; i < list->count; i++)
        label(list, all, i);
    free(all);
    return XB_OK;
}

size_t xb_find_machine(const xb_machine_list *list, const xb_run_view *run, const char *backend) {
    const xb_device_view *device = xb_find_device(run, backend);
    size_t i = 0;
    while (i < list->count && !xb_are_repeats(list->machines[i].run, list->machines[i].device, run, device))
        i++;
    return i;
}

static xb_status add_machine(xb_machine_list *list, const xb_run_view *run, const xb_device_view *device,
                             xb_error *error) {
    XB_TRY(XB_MAKE_ROOM(list->machines, list->count, list->room, error));
    list->machines[list->count++] = (xb_machine){.run = run, .device = device};
    return XB_OK;
}

static xb_status add_launch(xb_machine_list *list, const xb_stored_result *result, const xb_device_view *device,
                            xb_error *error) {
    const size_t i = xb_find_machine(list, &result->run, device->backend);
    if (i == list->count)
        XB_TRY(add_machine(list, &result->run, device, error));
    xb_collection *launches = &list->machines[i].launches;
    XB_TRY(XB_MAKE_ROOM(launches->results, launches->count, launches->room, error));
    launches->results[launches->count++] = *result;
    return XB_OK;
}

static void put_references_last(xb_machine_list *list) {
    for (size_t i = 0, own = 0; i < list->count; i++) {
        const xb_machine machine = list->machines[i];
        if (xb_is_reference(&machine))
            continue;
        memmove(&list->machines[own + 1], &list->machines[own], (i - own) * sizeof machine);
        list->machines[own++] = machine;
    }
}

xb_status xb_list_machines(const xb_ranking *ranking, xb_machine_list *list, xb_error *error) {
    const xb_league *league = &ranking->league;
    for (size_t i = 0; i < league->count; i++)
        XB_TRY(add_machine(list, &league->entries[i].latest->run, league->entries[i].device, error));
    const xb_collection *results = ranking->results;
    for (const xb_stored_result *r = results->results; r < results->results + results->count; r++)
        for (size_t d = 0; d < r->run.device_count; d++)
            XB_TRY(add_launch(list, r, &r->run.devices[d], error));
    if (list->count > XB_MAX_CHARTED)
        put_references_last(list);
    return label_all(list, error);
}

void xb_free_machines(xb_machine_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->machines[i].launches.results);
    free(list->machines);
}
