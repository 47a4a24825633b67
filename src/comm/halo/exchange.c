#include "comm/halo/exchange.h"

#include "comm/halo/move.h"
#include "comm/halo/transport.h"

static xb_status create(xb_halo *halo, const xb_halo_map *map, xb_error *error) {
    if (map->out.failed || map->in.failed)
        return XB_OUT_OF_MEMORY(error);
    if (map->out.count + map->in.count == 0)
        return XB_OK;
    halo->transport = xb_choose_transport(halo->device);
    XB_TRY(halo->transport->create(halo, map, error));
    return xb_build_halo_move(halo, error);
}

xb_status xb_halo_create(xb_halo *halo, xb_device *device, xb_halo_map *map, xb_error *error) {
    *halo = (xb_halo){.device = device, .word_size = map->word_size, .repeats = map->repeats, .stride = map->stride};
    const xb_status status = create(halo, map, error);
    xb_halo_map_free(map);
    return status;
}

xb_status xb_start_exchange(const xb_halo *halo, const xb_buffer *from, xb_error *error) {
    return halo->kernel ? halo->transport->start(halo, from, error) : XB_OK;
}

xb_status xb_finish_exchange(const xb_halo *halo, const xb_buffer *to, uint32_t how, xb_error *error) {
    return halo->kernel ? halo->transport->finish(halo, to, how, error) : XB_OK;
}

xb_status xb_clear_halo(const xb_halo *halo, const xb_buffer *array, xb_error *error) {
    return xb_move_halo(halo, &halo->in, array, HALO_CLEAR, error);
}
