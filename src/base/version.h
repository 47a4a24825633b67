#ifndef XB_BASE_VERSION_H
#define XB_BASE_VERSION_H

#define XB_VERSION "0.2.0"

/* The Makefile writes these. */
extern const char xb_commit[], xb_compiler[], xb_compiler_flags[], xb_cpu_kernel_sha256[];

#endif
