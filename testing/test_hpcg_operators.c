/* HPCG's matrix, smoother and solver as each backend computes them. */
#include "support/backends.h"
#include "support/program.h"

#include "base/random.h"
#include "workloads/hpcg/qualification.h"
#include "workloads/hpcg/transfer.h"

static xb_device device;
static xb_mesh meshes[4];
static void *copies[8];

static int clean_up(void **state) {
    (void)state;
    xb_device_close(&device);
    xb_meshes_free(meshes, XB_COUNT(meshes));
    for (size_t i = 0; i < XB_COUNT(copies); i++) {
        free(copies[i]);
        copies[i] = NULL;
    }
    return 0;
}

static xb_hpcg_layout open_for(const char *backend, xb_box box, unsigned levels) {
    assert_ok(xb_device_open(&device, device_or_skip(backend), &last_error));
    assert_ok(xb_meshes_create(meshes, XB_COUNT(meshes), box, &last_error));
    return xb_hpcg_lay_out(box, levels, &device.info);
}

/* It lasts until the test ends. */
static void *copy_of(const xb_buffer *buffer) {
    size_t slot = 0;
    while (copies[slot])
        slot++;
    EXPECT(slot + 1 < XB_COUNT(copies) && (copies[slot] = malloc(buffer->bytes)), "no room for a copy");
    assert_ok(xb_read(&device, buffer, 0, copies[slot], buffer->bytes, &last_error));
    return copies[slot];
}

static double *randomise(const xb_buffer *buffer, uint64_t key, double middle) {
    double *values = copy_of(buffer);
    for (size_t i = 0; i < buffer->bytes / sizeof(double); i++)
        values[i] = middle + xb_random_signed(key, i);
    assert_ok(xb_write(&device, buffer, 0, values, buffer->bytes, &last_error));
    return values;
}

static double row_product(const xb_hpcg_layout *layout, const double *values, const uint32_t *columns, size_t row,
                          const double *x) {
    const size_t packed = layout->levels[0].packed_slots;
    double sum = 0;
    for (size_t slot = 0; slot < ROW_SLOTS; slot++) {
        const size_t pack = (row / SLICE_ROWS * ROW_SLOTS + slot) / packed * SLICE_ROWS + row % SLICE_ROWS;
        sum += values[pack * packed + slot % packed] * x[columns[pack * packed + slot % packed]];
    }
    return sum;
}

/* Every value becomes random, and so the matrix unsymmetric; and columns move within their colour. */
static void kernels_assume_nothing_of_values_and_columns(void **state) {
    const xb_hpcg_layout layout = open_for(*state, (xb_box){.nx = 24, .ny = 8, .nz = 16}, 1);
    xb_hpcg_system system;
    xb_hpcg_spmv spmv;
    xb_hpcg_smoother smoother;
    assert_ok(xb_hpcg_system_create(&system, &device, &layout, &last_error));
    assert_ok(xb_hpcg_spmv_create(&spmv, &system, false, &last_error));
    assert_ok(xb_hpcg_smoother_create(&smoother, &system, &last_error));
    xb_schedule_smoothing(&smoother.schedule, &layout);
    assert_ok(xb_hpcg_smoother_build(&smoother, &last_error));
    const double *values = randomise(system.values, 1, 0), *diagonal = randomise(system.diagonal, 2, 30);
    double *x = randomise(system.b, 3, 0);
    uint32_t *columns = copy_of(system.columns);
    const uint32_t colour_rows = layout.levels[0].colour_rows;
    for (size_t i = 0; i < layout.rows * ROW_SLOTS; i += 1 + xb_random_bits(4, i) % 20)
        columns[i] = columns[i] / colour_rows * colour_rows + (uint32_t)(xb_random_bits(5, i) % colour_rows);
    assert_ok(xb_write(&device, system.columns, 0, columns, system.columns->bytes, &last_error));

    assert_ok(xb_hpcg_spmv_apply(&spmv, smoother.r, system.b, &last_error));
    const double *product = copy_of(smoother.r);
    for (size_t row = 0; row < layout.rows; row++)
        assert_near(product[row], diagonal[row] * x[row] + row_product(&layout, values, columns, row, x), 1e-13);

    const double *r = randomise(smoother.r, 6, 0);
    assert_ok(xb_hpcg_smoother_apply(&smoother, system.b, &last_error));
    for (size_t turn = 0; turn < 2 * layout.rows; turn++) {
        const size_t row = turn < layout.rows ? turn : 2 * layout.rows - 1 - turn;
        x[row] = (r[row] - row_product(&layout, values, columns, row, x)) / diagonal[row];
    }
    const double *found = copy_of(smoother.z);
    for (size_t row = 0; row < layout.rows; row++)
        assert_near(found[row], x[row], 1e-14);
}

typedef struct {
    const xb_hpcg_layout *layout;
    const double *values, *diagonal;
    const uint32_t *columns, *partners;
    double *r, *z;
} stored_system;

static double stored_residual(const stored_system *s, size_t row) {
    return s->r[row] - s->diagonal[row] * s->z[row] - row_product(s->layout, s->values, s->columns, row, s->z);
}

static void smooth_stored(const stored_system *s, const xb_hpcg_level *level) {
    const size_t rows = (size_t)COLOURS * level->colour_rows;
    for (size_t turn = 0; turn < 2 * rows; turn++) {
        const size_t row = level->first_row + (turn < rows ? turn : 2 * rows - 1 - turn);
        s->z[row] += stored_residual(s, row) / s->diagonal[row];
    }
}

/* The V-cycle as HPCG defines it, with no sum reused, from z = 0. */
static void cycle_stored(const stored_system *s) {
    for (unsigned turn = 0; turn < 2 * XB_HPCG_LEVELS - 1; turn++) {
        const bool descends = turn < XB_HPCG_LEVELS;
        const xb_hpcg_level *level = &s->layout->levels[descends ? turn : 2 * XB_HPCG_LEVELS - 2 - turn];
        const xb_hpcg_level *coarse = descends ? level : level + 1;
        for (size_t i = 0; turn > 0 && i < (size_t)COLOURS * coarse->colour_rows; i++) {
            const uint32_t fine_row = s->partners[coarse->to_finer + i];
            if (fine_row != NO_ROW && descends)
                s->r[coarse->first_row + i] = stored_residual(s, fine_row);
            else if (fine_row != NO_ROW)
                s->z[fine_row] += s->z[coarse->first_row + i];
        }
        smooth_stored(s, level);
    }
}

/* At this size no level has an unused row, whose entries would have to stay 0. */
static void the_v_cycle_assumes_nothing_of_values(void **state) {
    const xb_hpcg_layout layout = open_for(*state, (xb_box){.nx = 64, .ny = 64, .nz = 64}, XB_HPCG_LEVELS);
    xb_hpcg_solver solver;
    assert_ok(xb_hpcg_solver_create(&solver, &device, &layout, &last_error));
    const xb_hpcg_system *system = &solver.system;
    const stored_system s = {&layout,
                             randomise(system->values, 1, 0),
                             randomise(system->diagonal, 2, 10),
                             copy_of(system->columns),
                             copy_of(system->partners),
                             randomise(solver.multigrid.r, 3, 0),
                             copy_of(solver.multigrid.z)};
    assert_ok(xb_hpcg_smoother_apply(&solver.multigrid, NULL, &last_error));
    cycle_stored(&s);
    const double *found = copy_of(solver.multigrid.z);
    for (size_t row = 0; row < xb_box_points(layout.box); row++)
        assert_near(found[row], s.z[row], 1e-14);
}

static void a_residual_that_differs_in_the_13th_digit_costs_no_iteration(void **state) {
    const xb_hpcg_layout layout = open_for(*state, (xb_box){.nx = 8, .ny = 16, .nz = 8}, XB_HPCG_LEVELS);
    xb_hpcg_solver solver;
    xb_cg_outcome exact, calibrated;
    assert_ok(xb_hpcg_solver_create(&solver, &device, &layout, &last_error));
    assert_ok(xb_hpcg_solve(&solver, (xb_cg_request){2, .preconditioned = true}, &exact, &last_error));
    assert_ok(xb_hpcg_calibrate(&solver, exact.scaled_residual * (1 - 1e-13), &calibrated, &last_error));
    assert_int_equal(calibrated.iterations, 2);
    assert_ok(xb_hpcg_calibrate(&solver, exact.scaled_residual * (1 - 1e-5), &calibrated, &last_error));
    assert_int_equal(calibrated.iterations, 3);
}

/* NVIDIA's GPUs always chain their small steps. Here an OpenCL CPU does too, from the level that its units allow. */
static void a_persistent_kernel_gives_the_same_v_cycle(void **state) {
    static const unsigned units[] = {1, 64};
    for (size_t i = 0; i < XB_COUNT(units); i++) {
        const xb_hpcg_layout layout = open_for(*state, (xb_box){.nx = 40, .ny = 24, .nz = 8}, XB_HPCG_LEVELS);
        device.info.has_grid_sync |= !device.info.is_gpu;
        device.info.compute_units = units[i];
        xb_hpcg_solver solver;
        assert_ok(xb_hpcg_solver_create(&solver, &device, &layout, &last_error));
        if (device.info.has_grid_sync)
            assert_int_equal(solver.multigrid.launches[i == 0 ? 16 : 0].step_count, i == 0 ? 77 : 108);
        for (uint64_t turn = 0; turn < 3; turn++) {
            xb_mesh_randomise(&meshes[0], turn, -1, 2);
            assert_ok(xb_hpcg_upload(&solver.system, solver.multigrid.r, &meshes[0], &last_error));
            assert_ok(xb_hpcg_smoother_apply(&solver.multigrid, NULL, &last_error));
            assert_ok(xb_hpcg_download(&solver.system, &meshes[1], solver.multigrid.z, &(xb_error_statistics){0},
                                       &last_error));
            assert_ok(xb_reference_mg(XB_COLOUR_ORDER, 0, &meshes[2], &meshes[0], &last_error));
            assert_near(xb_mesh_distance(&meshes[1], &meshes[2]), 0, 1e-14);
            const double *partials = copy_of(solver.system.partials);
            double dot = 0;
            for (unsigned p = 0; p < solver.multigrid.partial_count; p++)
                dot += partials[p];
            assert_near(dot, xb_mesh_dot(&meshes[0], &meshes[2]), 1e-10);
        }
        clean_up(state);
    }
}

/* A whole run of hpcg.cg would take Oclgrind minutes. Calibration launches the same kernels. */
TEST(oclgrind_finds_no_race_in_the_solver) {
    expect_exit(0, "command -v oclgrind; " XBENCH " --version");
    if (!strstr(out, "oclgrind") || !strstr(out, "opencl"))
        skip_without("Oclgrind", "it is not installed, or OpenCL was not built");
    expect_exit(0, "oclgrind --data-races --check-api --log found '" BUILD_FOLDER
                   "/testing/test_hpcg_operators' 'a_residual*opencl' 2>&1");
    assert_contains(out, "[  PASSED  ] 1 test(s)");
    assert_string_equal(read_file("found"), "");
}

int main(int count, char **arguments) {
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    const struct CMUnitTest tests[] = {
        ON_EACH_BACKEND(kernels_assume_nothing_of_values_and_columns, NULL, clean_up),
        ON_CPU_BACKEND(the_v_cycle_assumes_nothing_of_values, NULL, clean_up),
        ON_CPU_BACKEND(a_residual_that_differs_in_the_13th_digit_costs_no_iteration, NULL, clean_up),
    };
    const struct CMUnitTest sweeps[] = {
        ON_GPU_BACKENDS(the_v_cycle_assumes_nothing_of_values, NULL, clean_up),
        ON_GPU_BACKENDS(a_residual_that_differs_in_the_13th_digit_costs_no_iteration, NULL, clean_up),
        ON_BACKEND(a_persistent_kernel_gives_the_same_v_cycle, "opencl", NULL, clean_up),
        ON_BACKEND(a_persistent_kernel_gives_the_same_v_cycle, "cuda", NULL, clean_up),
        IN_FOLDER(oclgrind_finds_no_race_in_the_solver),
    };
    return RUN_WITH_SWEEPS(tests, sweeps);
}
