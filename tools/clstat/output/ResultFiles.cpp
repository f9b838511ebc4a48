#include "tools/clstat/output/ResultFiles.h"

#include "tools/clstat/Mapping.h"
#include "tools/clstat/output/Console.h"
#include "utils/CreateImage.h"

#include <utility>

namespace clstat::cli
{
using namespace arm_compute;

void finish_file(io::ImageWriter &writer)
{
    if (const std::optional<std::string> notice = writer.finish())
    {
        report(*notice);
    }
}

ResultFiles::ResultFiles(CLRuntimeContext &context, io::ArrayLayout array) : _context(context), _array(std::move(array))
{
}

CLTensor *ResultFiles::add(const std::optional<std::string> &path, std::optional<io::SampleType> scale_of)
{
    _results.push_back({CLTensor(&_context), path, scale_of, nullptr});
    return &_results.back().tensor;
}

void ResultFiles::prepare()
{
    for (Result &result : _results)
    {
        if (result.path)
        {
            io::ArrayLayout array = _array;
            array.sample_type = io::SampleType::of(result.tensor.info()->data_type());
            array.scale_of = result.scale_of;
            array.has_false_alpha = array.has_false_alpha && !result.scale_of;
            result.writer = io::create_image(*result.path, array);
        }
        result.tensor.allocator()->allocate();
    }
}

void ResultFiles::write()
{
    for (Result &result : _results)
    {
        if (result.writer)
        {
            Mapping(result.tensor)
                .for_each_row([&result](const uint8_t *row, size_t count) { result.writer->write(row, count); });
        }
    }
    for (Result &result : _results)
    {
        if (result.writer)
        {
            finish_file(*result.writer);
        }
    }
}
} // namespace clstat::cli
