// Every screen. The one for row `name` of the function table is screen_<name>.
#pragma once

#include "device_code/screens/error_function.h"
#include "device_code/screens/exponential.h"
#include "device_code/screens/hyperbolic.h"
#include "device_code/screens/inverse_trigonometric.h"
#include "device_code/screens/logarithm.h"
#include "device_code/screens/roots.h"
#include "device_code/screens/trigonometric.h"
