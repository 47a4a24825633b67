/* The faces of a rank's part of a lattice, at each depth that an action's halo may have. */
#include "support/checks.h"

#include "comm/process_grid.h"
#include "workloads/qcd/lattice/subvolume.h"

enum { MAX_FACE_SITES = 8192 };

static const xb_lattice own = {{4, 6, 4, 6}};
static uint64_t sent[MAX_FACE_SITES], slots[MAX_FACE_SITES];
static int hops[MAX_FACE_SITES];
static size_t listed;

/* All ranks list their sites alike, so entry i of this rank's list is also what a neighbour sends for its entry i. */
static void list_site(const void *context, xb_halo_list *list, unsigned rank, int hop, uint64_t site) {
    (void)list, (void)rank;
    EXPECT(listed < MAX_FACE_SITES, "too many sites");
    if (hop == XB_OWN_SITE)
        sent[listed] = site;
    else
        hops[listed] = hop, slots[listed++] = xb_first_slot(context, hop) + site;
}

/* The middle rank of three along x, z and t. */
static xb_subvolume part_at(int hop, unsigned depth) {
    xb_place place = {{1, 0, 1, 1}, {1, 0, 1, 1}};
    if (hop != XB_OWN_SITE)
        place.before[hop / 2] = hop % 2 ? 0 : 2, place.after[hop / 2] = hop % 2 ? 2 : 0;
    xb_subvolume part = xb_subvolume_around(own, place);
    part.depth = depth;
    return part;
}

TEST(each_slot_of_a_face_receives_the_site_that_is_looked_up_there) {
    for (unsigned depth = 1; depth <= 3; depth++) {
        const xb_subvolume part = part_at(XB_OWN_SITE, depth);
        listed = 0;
        xb_map_faces(&part, XB_BOTH_PARITIES, list_site, &part, &(xb_halo_map){0});
        assert_int_equal(listed, 2 * depth * (6 * 4 * 6 + 4 * 6 * 6 + 4 * 6 * 4));
        assert_int_equal(xb_first_slot(&part, XB_HOPS), xb_volume(&own) + listed);
        for (size_t i = 0; i < listed; i++) {
            const xb_subvolume neighbour = part_at(hops[i], depth);
            assert_int_equal(slots[i], xb_volume(&own) + i);
            assert_int_equal(xb_slot_of(&part, xb_global_site(&neighbour, sent[i])), slots[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_slot_of_a_face_receives_the_site_that_is_looked_up_there)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
