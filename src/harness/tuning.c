/* The search over launch shapes, which is the same on every backend. */
#include "harness/trial.h"

#include "comm/ranks.h"

enum { PASSES = 3 };
#define TUNING_SAMPLE_SECONDS 4e-3

/* A shape must gain this on an earlier one. Otherwise noise would choose between ties, which may differ by several
   percent once the device is at its power cap. */
#define LEAST_GAIN 1.005

static xb_status use_shape(xb_trial *trial, size_t listed, xb_error *error) {
    xb_shape_name name;
    trial->chosen_shape = listed;
    return trial->job.benchmark->use_shape(trial->state, trial->shapes[listed].number, &name, error);
}

static bool is_listed(const xb_trial *trial, const xb_shape_name *name) {
    for (size_t i = 0; i < trial->shape_count; i++)
        if (strcmp(trial->shapes[i].name.text, name->text) == 0)
            return true;
    return false;
}

/* Builds and runs each shape once, since some devices refuse a shape only when it is launched. */
static xb_status list_shapes(xb_trial *trial, size_t most, xb_error *error) {
    for (size_t number = 0; trial->shape_count < most; number++) {
        xb_shape_timing shape = {.number = number, .seconds = NAN};
        double seconds;
        xb_status status = xb_agree(trial->job.benchmark->use_shape(trial->state, number, &shape.name, error), error);
        if (status == XB_OK && !shape.name.text[0])
            break;
        if (status == XB_OK && is_listed(trial, &shape.name))
            continue;
        if (status == XB_OK)
            status = xb_agree(xb_time_runs(trial, 1, &seconds, error), error);
        if (status == XB_OK)
            trial->shapes[trial->shape_count++] = shape;
        else if (status != XB_NO_RESOURCE)
            return status;
    }
    return trial->shape_count > 0 ? XB_OK : XB_WRAP(error, XB_NO_RESOURCE, "the device runs none of the launch shapes");
}

/* The shapes take turns, and each keeps its best time. */
static xb_status time_shapes(xb_trial *trial, xb_error *error) {
    for (int pass = 0; pass < (trial->quickest_run > XB_LONG_RUN_SECONDS ? 1 : PASSES); pass++)
        for (size_t i = 0; i < trial->shape_count; i++) {
            double seconds;
            XB_TRY(use_shape(trial, i, error));
            const uint64_t runs = (uint64_t)ceil(TUNING_SAMPLE_SECONDS / trial->quickest_run);
            XB_TRY(xb_time_runs(trial, runs, &seconds, error));
            trial->shapes[i].seconds = fmin(trial->shapes[i].seconds, seconds / (double)runs);
        }
    return XB_OK;
}

xb_status xb_choose_shape(xb_trial *trial, bool search, xb_error *error) {
    if (!trial->job.benchmark->use_shape)
        return XB_OK;
    trial->is_rehearsing = trial->job.benchmark->rehearse != NULL;
    XB_TRY(list_shapes(trial, search ? XB_MAX_SHAPES : 1, error));
    if (trial->shape_count > 1)
        XB_TRY(time_shapes(trial, error));
    if (trial->is_rehearsing)
        trial->quickest_run = 0;
    trial->is_rehearsing = false;
    size_t fastest = 0;
    for (size_t i = 1; i < trial->shape_count; i++)
        if (trial->shapes[i].seconds * LEAST_GAIN < trial->shapes[fastest].seconds)
            fastest = i;
    return use_shape(trial, fastest, error);
}
