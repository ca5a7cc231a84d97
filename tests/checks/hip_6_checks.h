// A sample of every kind of kernel, compiled by HIP 6.3.3 for one of the GPUs that came after 5.2.
#pragma once

enum { HIP_6_PARTS = 5 };

// `quarter` is as for check_amd_checkers(). The caller has set the variable that leads to hip-6.
void check_hip_6(const char *target, int quarter, int part);
