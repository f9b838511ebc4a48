#pragma once

#include <cstdlib>
#include <string>

namespace arm_compute::test::datasets
{
/** True with CLSTAT_TEST_FULL=1, which selects the nightly datasets in place of the pre-commit ones. */
inline bool is_full_run()
{
    const char *value = std::getenv("CLSTAT_TEST_FULL");
    return value != nullptr && std::string(value) == "1";
}
} // namespace arm_compute::test::datasets
