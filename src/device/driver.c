#include "device/driver.h"

#include "base/text.h"

xb_device_info *xb_device_list_add(xb_device_list *list, const xb_driver *driver, int ordinal) {
    if (list->count == XB_MAX_DEVICES)
        return NULL;
    xb_device_info *info = &list->devices[list->count++];
    *info = (xb_device_info){.driver = driver, .ordinal = ordinal};
    return info;
}

void xb_set_uuid(xb_device_info *info, const void *sixteen_bytes) {
    info->uuid[0] = '\0';
    for (size_t i = 0; i < 16; i++)
        xb_list_add(info->uuid, sizeof info->uuid, i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "",
                    xb_format("%02x", ((const uint8_t *)sixteen_bytes)[i]).text);
}
