#pragma once

#include <cstdlib>
#include <string>
#include <vector>

namespace arm_compute::test::datasets
{
/** True with CLSTAT_TEST_FULL=1, which selects the nightly datasets in place of the pre-commit ones. */
inline bool is_full_run()
{
    const char *value = std::getenv("CLSTAT_TEST_FULL");
    return value != nullptr && std::string(value) == "1";
}

/** A long dataset makes this many test cases, which processes can then share. */
constexpr size_t num_parts = 4;

template <typename T>
std::vector<T> part_of(const std::vector<T> &all, size_t part)
{
    std::vector<T> some;
    for (size_t index = part; index < all.size(); index += num_parts)
    {
        some.push_back(all[index]);
    }
    return some;
}
} // namespace arm_compute::test::datasets
