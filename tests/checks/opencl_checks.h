// What must hold on any OpenCL device. Each check runs the program on the first one.
#pragma once

// Skips the test if there is no device.
void use_opencl(void);

enum { OPENCL_CHECK_COUNT = 7 };
void check_opencl(int which);
