#include "tools/clstat/commands/EmptyLines.h"

#include "tools/clstat/output/Console.h"
#include "utils/CreateImage.h"
#include "utils/Words.h"

#include <cmath>
#include <utility>

namespace clstat::cli
{
EmptyLines::EmptyLines(const FrameSequence &input, std::string output, io::Quantity quantity, io::SampleType type)
    : _output(std::move(output)), _type(type),
      _need_counts(quantity == io::Quantity::Rank && type.is_integer() && input.has_bad_values()),
      _mark(_need_counts && !io::holds_only_levels(_output) ? input.bad_integer() : std::nullopt)
{
}

bool EmptyLines::need_counts() const
{
    return _need_counts;
}

void EmptyLines::mark(std::vector<uint8_t> &results, const uint8_t *counts, size_t lines)
{
    const io::SampleType count_type = io::SampleType::of(arm_compute::DataType::U32);
    for (size_t i = 0; i < results.size() / _type.bytes; ++i)
    {
        if (count_type.value_at(counts, i % lines) == 0)
        {
            _type.store_at(results.data(), i, _mark.value_or(0));
            ++_marked;
        }
    }
}

void EmptyLines::mark(std::vector<double> &results)
{
    for (double &result : results)
    {
        if (_type.is_integer() && std::isnan(result))
        {
            result = _mark.value_or(0);
            ++_marked;
        }
    }
}

void EmptyLines::finish(ResultArray &result) const
{
    if (!_need_counts || _marked == 0)
    {
        return;
    }
    report(_output + ": writing " + std::to_string(std::llround(_mark.value_or(0))) + " for " +
           io::counted(_marked, "result") + " without any good value; --as f32 gives NaN there");
    if (_mark)
    {
        result.mark_as_bad(*_mark);
    }
}
} // namespace clstat::cli
