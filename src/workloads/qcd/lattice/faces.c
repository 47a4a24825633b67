#include "workloads/qcd/lattice/faces.h"

/* An item is one word of a site, in each of the vectors. */
static void list_words(const void *context, xb_halo_list *list, unsigned rank, int hop, uint64_t site) {
    const xb_qcd_layout *layout = context;
    const uint64_t words = xb_spinor_words(layout);
    const uint64_t index =
        hop == XB_OWN_SITE ? xb_padded_index(layout, site / 2) : xb_first_ghost(layout, hop) + site / 2;
    for (unsigned word = 0; word < words; word++)
        xb_halo_add(list, rank,
                    index / layout->lanes * layout->vectors * words * layout->lanes +
                        xb_spinor_word_offset(layout, (unsigned)(index % layout->lanes), word));
}

xb_status xb_create_faces(xb_device *device, const xb_qcd_layout *layout, unsigned parity, xb_halo *halo,
                          xb_error *error) {
    const xb_subvolume part = xb_part_of(layout);
    xb_halo_map map = {layout->real_size, layout->vectors, .stride = (uint64_t)xb_spinor_words(layout) * layout->lanes};
    xb_map_faces(&part, parity, list_words, layout, &map);
    return xb_halo_create(halo, device, &map, error);
}

uint64_t xb_face_bytes(const xb_qcd_layout *layout) {
    return xb_halo_bytes(xb_ghost_sites(layout) * xb_spinor_words(layout), layout->vectors, layout->real_size);
}

uint64_t xb_sent_bytes(const xb_qcd_layout *layout) {
    return xb_ghost_sites(layout) * xb_spinor_words(layout) * layout->vectors * layout->real_size;
}
