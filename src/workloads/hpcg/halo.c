#include "workloads/hpcg/halo.h"

enum { REGIONS = 27, OWN_REGION = 13 };

uint64_t xb_hpcg_halo_bytes(const xb_hpcg_layout *layout) {
    const uint64_t points = layout->columns - layout->rows;
    return xb_halo_bytes(points + points / 4, 1, sizeof(double)) + points * sizeof(uint64_t);
}

static uint64_t row_of(const xb_hpcg_level *level, const int at[3]) {
    const unsigned parity = (unsigned)((at[0] & 1) | (at[1] & 1) << 1 | (at[2] & 1) << 2);
    uint64_t colour = 0, cell = 0;
    while (PARITY_OF(level, colour) != parity)
        colour++;
    for (int axis = 2; axis >= 0; axis--)
        cell = cell * level->cells[axis] + (unsigned)at[axis] / 2;
    return level->first_row + colour * level->colour_rows + cell;
}

typedef struct {
    const xb_hpcg_level *level;
    xb_halo_map all, coarse;
    uint64_t next_column;
} mapper;

/* Lists the points that face a neighbour, in natural order. It sends as many back, which lie a step beyond them. */
static void map_region(mapper *m, const int steps[XB_MAX_EXTENTS], unsigned rank) {
    int first[3], end[3], at[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = steps[axis] > 0 ? (int)m->level->extent[axis] - 1 : 0;
        end[axis] = steps[axis] < 0 ? 1 : (int)m->level->extent[axis];
    }
    for (at[2] = first[2]; at[2] < end[2]; at[2]++)
        for (at[1] = first[1]; at[1] < end[1]; at[1]++)
            for (at[0] = first[0]; at[0] < end[0]; at[0]++, m->next_column++) {
                xb_halo_add(&m->all.out, rank, row_of(m->level, at));
                xb_halo_add(&m->all.in, rank, m->next_column);
                if ((at[0] | at[1] | at[2]) % 2 == 0)
                    xb_halo_add(&m->coarse.out, rank, row_of(m->level, at));
                if (((at[0] + steps[0]) | (at[1] + steps[1]) | (at[2] + steps[2])) % 2 == 0)
                    xb_halo_add(&m->coarse.in, rank, m->next_column);
            }
}

static bool is_at_face(const xb_hpcg_level *level, int axis, int coordinate) {
    return (coordinate == 0 && level->open_faces >> 2 * axis & 1) ||
           (coordinate == (int)level->extent[axis] - 1 && level->open_faces >> (2 * axis + 1) & 1);
}

/* Lists the rows on the border, colour by colour so that they ascend. */
static void list_border(const xb_hpcg_level *level, xb_halo_list *rows) {
    const int nx = (int)level->extent[0];
    int at[3];
    for (unsigned colour = 0; colour < COLOURS; colour++) {
        const int parity = (int)PARITY_OF(level, colour);
        for (at[2] = parity >> 2; at[2] < (int)level->extent[2]; at[2] += 2)
            for (at[1] = parity >> 1 & 1; at[1] < (int)level->extent[1]; at[1] += 2) {
                const bool is_whole_line = is_at_face(level, 1, at[1]) || is_at_face(level, 2, at[2]);
                const int to_last = (nx - 1 - (parity & 1)) & ~1;
                for (at[0] = parity & 1; at[0] < nx; at[0] += is_whole_line || to_last < 2 ? 2 : to_last)
                    if (is_whole_line || is_at_face(level, 0, at[0]))
                        xb_halo_add(rows, 0, row_of(level, at));
            }
    }
}

static xb_status upload_border(xb_hpcg_halo *halo, xb_device *device, const xb_halo_list *rows, xb_error *error) {
    if (rows->failed)
        return XB_OUT_OF_MEMORY(error);
    halo->row_count = (unsigned)rows->count;
    XB_TRY(xb_allocate(device, rows->count * sizeof *rows->offsets, &halo->rows, error));
    return xb_write(device, halo->rows, 0, rows->offsets, halo->rows->bytes, error);
}

xb_status xb_hpcg_halo_create(xb_hpcg_halo *halo, xb_device *device, const xb_hpcg_layout *layout, unsigned level,
                              xb_error *error) {
    const xb_halo_map empty = {.word_size = sizeof(double), .repeats = 1};
    mapper m = {&layout->levels[level], empty, empty, layout->levels[level].first_halo};
    for (int region = 0; region < REGIONS; region++) {
        const int steps[XB_MAX_EXTENTS] = {region % 3 - 1, region / 3 % 3 - 1, region / 9 - 1};
        bool exists = region != OWN_REGION;
        for (int axis = 0; axis < 3; axis++)
            exists &= steps[axis] == 0 || m.level->open_faces >> (2 * axis + (steps[axis] > 0)) & 1;
        if (exists)
            map_region(&m, steps, xb_rank_at(&layout->box.place, steps));
    }
    xb_halo_list rows = {0};
    list_border(m.level, &rows);
    xb_status status = upload_border(halo, device, &rows, error);
    if (status == XB_OK)
        status = xb_halo_create(&halo->all, device, &m.all, error);
    if (status == XB_OK && level + 1 < layout->level_count)
        status = xb_halo_create(&halo->coarse, device, &m.coarse, error);
    xb_halo_map_free(&m.all);
    xb_halo_map_free(&m.coarse);
    xb_halo_list_free(&rows);
    return status;
}
