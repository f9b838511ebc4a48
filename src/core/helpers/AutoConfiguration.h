#pragma once

// Programs written for the Arm Compute Library v21.02 include this path.
#include "arm_compute/core/Helpers.h"
