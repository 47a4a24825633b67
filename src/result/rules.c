#include "result/rules.h"

#include "base/integer.h"
#include "deck/settings.h"

#include <string.h>

enum { QCD, HPCG, ICON };
static const xb_family families_1[] = {{"qcd", "QCD"}, {"hpcg", "HPCG"}, {"icon", "ICON"}};

#define LATTICE "lattice=48x48x48x48 links=12 temporal_gauge=off gauge=random source=random "
#define TORUS                                                                                                          \
    "grid=torus:594x514 precision=fp64 boundary=periodic levels=80 schedule=kloop layout=vertical fill=random "

/* Defaults are spelt out, so that changing one cannot change the rules. A test holds the deck `rated` to this table. */
static const xb_rated_case cases_1[] = {
    {QCD, "staggered.dslash", "48^4 fp32", LATTICE "precision=fp32 vectors=1", .bytes = 1146617856},
    {QCD, "staggered.dslash", "48^4 fp64 with 4 vectors", LATTICE "precision=fp64 vectors=4", .bytes = 3057647616},
    {QCD, "staggered.cg", "48^4 fp64 with 100 iterations", LATTICE "precision=fp64 vectors=1 mass=0.05 iterations=100",
     .bytes = 547828531200, .iterations = 100},
    {HPCG, "hpcg.cg", "256^3 for 30 s", "size=256x256x256", .bytes_per_flop = 4, .min_seconds = 30},
    {ICON, "icon.nabla4", "torus:594x514 structured", TORUS "addressing=structured ordering=per-vertex",
     .bytes = 1636493760},
    {ICON, "icon.interpolate", "torus:594x514 unstructured", TORUS "addressing=unstructured ordering=curve",
     .bytes = 1013649120},
    {ICON, "icon.chain2", "torus:594x514 structured",
     TORUS "addressing=structured ordering=per-vertex fusion=fused vertical=off", .bytes = 1470401856},
};

static const xb_timing_rule timing_1[] = {
    {XB_RUN_ROUNDS, "6"}, {XB_RUN_SAMPLES, "5"}, {XB_RUN_WARMUP, "3"}, {XB_RUN_SAMPLE_TIME, "10ms"}};

static const xb_rules rules_1 = {
    "1", families_1, cases_1, timing_1, XB_COUNT(families_1), XB_COUNT(cases_1), XB_COUNT(timing_1)};

const xb_rules *const xb_known_rules[] = {&rules_1, NULL};

const xb_rules *xb_find_rules(const char *id) {
    const xb_rules *const *rules = xb_known_rules;
    while (*rules && strcmp((*rules)->id, id) != 0)
        rules++;
    return *rules;
}
