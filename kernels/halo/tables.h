/* What halo/move.cl does with each word of a halo. */
#ifndef XB_HALO_TABLES_H
#define XB_HALO_TABLES_H

#define HALO_PACK 0U
#define HALO_STORE 1U
#define HALO_ADD 2U
#define HALO_CLEAR 3U

#endif
