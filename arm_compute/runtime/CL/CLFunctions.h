#pragma once

#include "arm_compute/runtime/CL/functions/CLCountNonZero.h"
#include "arm_compute/runtime/CL/functions/CLEqualizeHistogram.h"
#include "arm_compute/runtime/CL/functions/CLHistogram.h"
#include "arm_compute/runtime/CL/functions/CLMeanStdDev.h"
#include "arm_compute/runtime/CL/functions/CLMinMaxLocation.h"
#include "arm_compute/runtime/CL/functions/CLNorm.h"
#include "arm_compute/runtime/CL/functions/CLQuantiles.h"
#include "arm_compute/runtime/CL/functions/CLSigmaClip.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"
#include "arm_compute/runtime/CL/functions/CLSum.h"
