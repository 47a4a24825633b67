#include "result/rules.h"

#include "base/integer.h"
#include "deck/settings.h"

enum { QCD, HPCG, ICON };
static const xb_family families[] = {{"qcd", "QCD"}, {"hpcg", "HPCG"}, {"icon", "ICON"}};

#define LATTICE "lattice=48x48x48x48 links=12 temporal_gauge=off gauge=random source=random "
#define TORUS                                                                                                          \
    "grid=torus:594x514 precision=fp64 boundary=periodic levels=80 schedule=kloop layout=vertical fill=random "

/* Defaults are spelt out, so that changing one cannot change the rules. */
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

/* The entries of the lists of checks. */
#define BEFORE(name, limit)                                                                                            \
    { name, limit, XB_BEFORE_TIMING }
#define AFTER(name, limit)                                                                                             \
    { name, limit, XB_AFTER_TIMING }
#define BOTH(name, limit)                                                                                              \
    { name, limit, XB_BOTH_STAGES }
#define OUTPUT_CHECKS(error_limit)                                                                                     \
    BOTH("unwritten", 0), BOTH("not_finite", 0), BOTH("error", error_limit), AFTER("idle_samples", 0),                 \
        AFTER("short_samples", 0)

static const xb_required_check fp32_checks[] = {OUTPUT_CHECKS(1e-5), {0}};
static const xb_required_check fp64_checks[] = {OUTPUT_CHECKS(1e-12), {0}};
static const xb_required_check hisq_checks[] = {OUTPUT_CHECKS(1e-5), BEFORE("link_error", 1e-12), {0}};
static const xb_required_check clover_checks[] = {OUTPUT_CHECKS(2e-12), {0}};
static const xb_required_check mobius_checks[] = {OUTPUT_CHECKS(2e-5), {0}};
static const xb_required_check cg_checks[] = {
    OUTPUT_CHECKS(1e-12),
    BOTH("residual_drift", 1),
    BOTH("true_residual", 0.999),
    BEFORE("miscounted_iterations", 0),
    BEFORE("recurrence_error", 1e-12),
    BEFORE("energy_norm_error", 1e-11),
    AFTER("differing_solves", 0),
    {0},
};
static const xb_required_check hpcg_checks[] = {
    OUTPUT_CHECKS(1e-12),
    BEFORE("spectral_unpreconditioned", 12),
    BEFORE("spectral_preconditioned", 2),
    BEFORE("spectral_residual", 1e-12),
    BEFORE("spmv_error", 1e-12),
    BEFORE("spmv_asymmetry", 1),
    BEFORE("mg_error", 1e-12),
    BEFORE("mg_asymmetry", 1),
    BEFORE("row_sum_error", 0),
    BEFORE("right_side_error", 0),
    BEFORE("calibrated_over_reference", 1 + 1e-6),
    BOTH("residual_norm_error", 1e-12),
    BOTH("residual_over_reference", 1 + 1e-6),
    BEFORE("miscounted_iterations", 0),
    BEFORE("history_error", 1e-3),
    AFTER("residual_variance", 1e-6),
    AFTER("differing_sets", 0),
    {0},
};

#define RANDOM " gauge=random source=random"
#define SU3 " links=12 temporal_gauge=off vectors=1" RANDOM
#define CG " precision=fp64 mass=0.05 iterations=100" SU3
#define COLUMNS " precision=fp64 levels=90 layout=horizontal fill=random"
#define STENCIL " boundary=periodic schedule=kloop ordering=per-orientation" COLUMNS
#define CHAIN " addressing=unstructured fusion=fused vertical=off" STENCIL
#define SUSTAINED .min_duration = 5

/* A test holds the deck `rated` to this table. HPCG's bytes and flops are those of a set of 50 iterations. */
static const xb_rated_case cases_2[] = {
    {QCD, "staggered.dslash", "48^4 fp32", "lattice=48x48x48x48 precision=fp32" SU3, .bytes = 1146617856, SUSTAINED,
     .checks = fp32_checks},
    {QCD, "staggered.cg", "48^4 fp64 with 100 iterations", "lattice=48x48x48x48" CG, .bytes = 547828531200, SUSTAINED,
     .iterations = 100, .checks = cg_checks},
    {QCD, "hisq.dslash", "40^4 fp32 with 13 reals and 4 vectors",
     "lattice=40x40x40x40 precision=fp32 links=13 vectors=4 naik_epsilon=0" RANDOM, .bytes = 1515520000, SUSTAINED,
     .checks = hisq_checks},
    {QCD, "clover.dslash", "40^4 fp64", "lattice=40x40x40x40 precision=fp64 kappa=0.12 csw=1" SU3, .bytes = 2211840000,
     SUSTAINED, .checks = clover_checks},
    {QCD, "mobius.dslash", "32^4 fp32 with ls 12",
     "lattice=32x32x32x32 precision=fp32 mass=0.05 ls=12 m5=1.8 b5=1.5 c5=0.5" SU3, .bytes = 1409286144, SUSTAINED,
     .checks = mobius_checks},
    {HPCG, "hpcg.cg", "256^3 for 30 s", "size=256x256x256", .bytes_per_flop = 1033479775128.0 / 312172507056,
     .min_seconds = 30, .checks = hpcg_checks},
    {ICON, "icon.nabla4", "torus:594x514 structured", "grid=torus:594x514 addressing=structured" STENCIL,
     .bytes = 1831896000, SUSTAINED, .checks = fp64_checks},
    {ICON, "icon.interpolate", "torus:594x514 unstructured", "grid=torus:594x514 addressing=unstructured" STENCIL,
     .bytes = 1135775520, SUSTAINED, .checks = fp64_checks},
    {ICON, "icon.chain2", "torus:594x514 unstructured", "grid=torus:594x514" CHAIN, .bytes = 1663361568, SUSTAINED,
     .checks = fp64_checks},
    {ICON, "icon.vertical_solve", "torus:594x514", "grid=torus:594x514" COLUMNS, .bytes = 3087355392, SUSTAINED,
     .checks = fp64_checks},
    {XB_SMALL_FAMILY, "staggered.cg", "16^4 fp64 with 100 iterations", "lattice=16x16x16x16" CG, .bytes = 6763315200,
     SUSTAINED, .iterations = 100, .checks = cg_checks},
    {XB_SMALL_FAMILY, "hpcg.cg", "64^3 for 5 s", "size=64x64x64", .bytes_per_flop = 15773703384.0 / 4753542576,
     .min_seconds = 5, .checks = hpcg_checks},
    {XB_SMALL_FAMILY, "icon.chain2", "torus:64x64 unstructured", "grid=torus:64x64" CHAIN, .bytes = 22315008, SUSTAINED,
     .checks = fp64_checks},
};

static const xb_timing_rule timing[] = {
    {XB_RUN_ROUNDS, "6"}, {XB_RUN_SAMPLES, "5"}, {XB_RUN_WARMUP, "3"}, {XB_RUN_SAMPLE_TIME, "10ms"}};

const xb_rules xb_rules_1 = {
    "1", families, cases_1, timing, XB_COUNT(families), XB_COUNT(cases_1), .timing_count = XB_COUNT(timing)};

const xb_rules xb_rules_2 = {"2",
                             families,
                             cases_2,
                             timing,
                             XB_COUNT(families),
                             XB_COUNT(cases_2),
                             XB_COUNT(timing),
                             .has_small = true,
                             .has_divisions = true};
