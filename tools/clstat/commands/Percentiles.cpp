#include "tools/clstat/commands/Percentiles.h"

#include "tools/clstat/output/TensorValues.h"

#include <cmath>
#include <utility>

namespace clstat::cli
{
using namespace arm_compute;

std::vector<Record> blank_percentiles(const std::vector<double> &percentiles, size_t channels)
{
    Record record;
    for (const double percentile : percentiles)
    {
        const bool is_whole = percentile == std::floor(percentile);
        record.emplace_back(
            "p" + (is_whole ? Value::count(static_cast<uint64_t>(percentile)) : Value::real(percentile)).text(),
            Value());
    }
    std::vector<Record> records(percentiles.empty() ? 0 : channels, record);
    return records;
}

Percentiles::Percentiles(CLRuntimeContext &context, std::vector<double> percentiles, const ICLTensor *input,
                         const ICLTensor *mask, const ReductionScope &scope, Regions &regions)
    : _percentiles(std::move(percentiles)), _input(input), _mask(mask), _info(std::vector<double>()),
      _of_frames(&context), _of_batch(&context), _of_regions(&context), _region_output(&context)
{
    static_cast<ReductionScope &>(_info) = scope;
    for (const double percentile : _percentiles)
    {
        _info.quantiles.push_back(percentile / 100);
    }
    if (!regions.is_given())
    {
        QuantilesInfo each_frame = _info;
        each_frame.per_image = true;
        _of_frames.configure(input, mask, each_frame);
        return;
    }

    const CLRegions &labelled = regions.labelled(input->info()->dimension(0), input->info()->dimension(1));
    RegionStatisticsInfo info;
    info.selection = scope.selection;
    info.quantiles = _info.quantiles;
    RegionOutputs outputs;
    outputs.quantiles = &_region_output;
    _of_regions.configure(input, mask, labelled, outputs, info);
    _region_output.allocator()->allocate();
    _regions = labelled.num_regions();
}

void Percentiles::run()
{
    if (_regions == 0)
    {
        _frame_results = _of_frames.run_async().result();
        return;
    }
    _of_regions.run();
    _region_results = values_of(_region_output);
}

template <typename ValueOf>
std::vector<Record> Percentiles::records(const ValueOf &value_of) const
{
    std::vector<Record> all = blank_percentiles(_percentiles, _input->info()->num_channels());
    for (size_t channel = 0; channel < all.size(); ++channel)
    {
        for (size_t i = 0; i < _percentiles.size(); ++i)
        {
            all[channel][i].second = Value::real(value_of(channel, i));
        }
    }
    return all;
}

std::vector<Record> Percentiles::of(size_t frame, size_t region) const
{
    if (_regions == 0)
    {
        const QuantilesResult result = _frame_results.value().image(frame);
        return records([&result](size_t channel, size_t i) { return result[channel].quantiles()[i]; });
    }
    const size_t first = (frame * _regions + region) * _input->info()->num_channels();
    const size_t stride = _region_results.size() / _percentiles.size();
    return records([&](size_t channel, size_t i) { return _region_results[i * stride + first + channel]; });
}

std::vector<Record> Percentiles::of_all_frames()
{
    _of_batch.configure(_input, _mask, _info);
    const QuantilesResult result = _of_batch.run_async().result();
    return records([&result](size_t channel, size_t i) { return result[channel].quantiles()[i]; });
}
} // namespace clstat::cli
