#pragma once

#include "arm_compute/core/Selection.h"
#include "utils/Description.h"
#include "utils/ImageReader.h"

#include <optional>
#include <string>
#include <vector>

namespace clstat::cli
{
/** Tells a file's bad values by value, as the library does those of a Selection. The file's flags are not its matter.
 */
class BadValueRule
{
public:
    /** For values that are delivered as @p type. */
    BadValueRule(const io::BadValues &bad, arm_compute::DataType type);

    bool is_bad(double value) const;

    /** Clears the flag of each value that is bad. */
    void judge(const uint8_t *values, size_t count, uint8_t *good) const;

private:
    io::SampleType _type;
    std::vector<double> _values;
    std::optional<arm_compute::ValueRange> _range;
};

/** Leaves the flags of a pixel's channels set only if all are, and @p selection keeps all their values. */
void select_whole_pixels(const uint8_t *values, uint8_t *flags, size_t count, const io::ImageLayout &layout,
                         const arm_compute::Selection &selection);

bool has_any(const io::BadValues &bad);
bool are_same(const io::BadValues &a, const io::BadValues &b);

/** What leaves out the bad values as well as those that @p selection does; nothing if that would take a mask. */
std::optional<arm_compute::Selection> merged(arm_compute::Selection selection, const io::BadValues &bad);

/** "-9999 and values above 4095" */
std::string bad_values_text(const io::BadValues &bad);
} // namespace clstat::cli
