/* The flops and compulsory bytes of a case, and the memory that it takes. */
#ifndef XB_ICON_WORK_H
#define XB_ICON_WORK_H

#include "harness/benchmark.h"
#include "workloads/icon/case.h"

xb_needs xb_icon_needs(const xb_icon_case *c);

#endif
