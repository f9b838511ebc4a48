#include "tests/benchmark/whole_image/ImageWorkloads.h"

#include "tests/benchmark/whole_image/ImageFixture.h"

#include <array>
#include <utility>

namespace arm_compute::test
{
namespace
{
using Targets = std::map<std::string, double>;
using Rows = std::vector<std::pair<ImageCase, Targets>>;

constexpr std::array<DataType, 3> main_types{DataType::U8, DataType::U16, DataType::F32};
constexpr std::array<size_t, 3> main_channels{1, 3, 4};

/** Builds a case: mean and deviation of one dense image of its type's usual data, until told otherwise. */
class Case : public ImageCase
{
public:
    Case(DataType data_type, size_t num_channels, size_t columns, size_t rows)
    {
        type = data_type;
        channels = num_channels;
        width = columns;
        stride = columns;
        height = rows;
        distribution = is_data_type_float(data_type) ? Distribution::Noisy : Distribution::Uniform;
    }

    Case &computing(Operation wanted)
    {
        operation = wanted;
        return *this;
    }
    Case &filled_with(Distribution values)
    {
        distribution = values;
        return *this;
    }
    Case &with_mask(bool wanted = true)
    {
        masked = wanted;
        return *this;
    }
    Case &with_stride(size_t pixels_per_row)
    {
        stride = pixels_per_row;
        return *this;
    }
    Case &in_batch_of(size_t count)
    {
        images = count;
        return *this;
    }
    Case &in_odd_region()
    {
        region = ImageRegion{3, 1, width - 7, height - 2};
        return *this;
    }
};

Case large(DataType type, size_t channels = 1)
{
    return {type, channels, 16384, 16384};
}

/** This share of the speed of @p reference, no slower than NPP, PyTorch and OpenCV, and near CUB. */
Targets gpu_target(const std::string &reference, double share)
{
    return {{reference, share}, {"npp", 1}, {"pytorch", 1}, {"opencv_cl", 1}, {"cub", near_peer}};
}

Targets of_limit(double share)
{
    return gpu_target("limit", share);
}

void add_large_images(Rows &rows)
{
    for (const DataType type : {DataType::U8, DataType::S8, DataType::U16, DataType::S16, DataType::U32, DataType::S32,
                                DataType::F16, DataType::F32})
    {
        for (const size_t channels : {1, 2, 3, 4})
        {
            Targets unmasked = of_limit(0.95);
            if (type == DataType::U8 && channels == 1)
            {
                unmasked["acl_shape"] = 20;
            }
            rows.emplace_back(large(type, channels), unmasked);
            rows.emplace_back(large(type, channels).with_mask(), of_limit(0.95));
        }
    }
    rows.emplace_back(large(DataType::F32).filled_with(Distribution::NoisyWithNan), of_limit(0.9));
}

void add_harder_work(Rows &rows)
{
    for (const DataType type : main_types)
    {
        rows.emplace_back(large(type).computing(Operation::L2Difference), of_limit(0.8));
    }
    for (const DataType type : main_types)
    {
        rows.emplace_back(large(type).in_odd_region(), of_limit(0.8));
    }
    rows.emplace_back(large(DataType::U8, 3).in_odd_region().with_mask(), of_limit(0.8));
    for (const DataType type : main_types)
    {
        rows.emplace_back(Case(type, 1, 256, 256).in_batch_of(4096), of_limit(0.8));
    }
    for (const DataType type : main_types)
    {
        rows.emplace_back(large(type).computing(Operation::All), of_limit(0.8));
    }
    rows.emplace_back(large(DataType::U8, 3).computing(Operation::All), of_limit(0.8));
    rows.emplace_back(large(DataType::F32, 4).computing(Operation::All), of_limit(0.8));
    rows.emplace_back(large(DataType::F32).filled_with(Distribution::Span40), of_limit(0.6));
    for (const Distribution values : {Distribution::Softmax, Distribution::WholeRange})
    {
        rows.emplace_back(large(DataType::F32).filled_with(values), Targets{{"limit", 0.75}});
    }
}

void add_video_frames(Rows &rows)
{
    for (const auto &[type, channels] : {std::pair{DataType::U8, 1U}, {DataType::U8, 3U}, {DataType::F32, 1U}})
    {
        for (const bool masked : {false, true})
        {
            rows.emplace_back(Case(type, channels, 1920, 1080).with_mask(masked), gpu_target("empty", 1 / 1.25));
        }
    }
}

void add_other_cases(Rows &rows)
{
    const Targets near_cub{{"cub", near_peer}};
    rows.emplace_back(large(DataType::F64), Targets{{"limit", 0.75}});
    rows.emplace_back(large(DataType::F32).filled_with(Distribution::Normal), near_cub);
    for (const DataType type : main_types)
    {
        rows.emplace_back(large(type).computing(Operation::MinMax), near_cub);
    }
    rows.emplace_back(large(DataType::F32).computing(Operation::InfDifference), near_cub);
    rows.emplace_back(Case(DataType::U8, 1, 1000, 262144).with_stride(1024), near_cub);
}

/** Squares, every other one of an odd width, which shows any size at which the time jumps. */
Rows sweep_of_sizes()
{
    Rows rows;
    for (const auto &[type, channels] : {std::pair{DataType::U8, 1U}, {DataType::U8, 3U}, {DataType::F32, 1U}})
    {
        for (size_t side = 64; side <= 8192; side *= 2)
        {
            for (const size_t width : {side, side * 3 / 2 - 1})
            {
                rows.emplace_back(Case(type, channels, width, width), Targets());
            }
        }
    }
    return rows;
}

void add_cpu_cases(Rows &rows)
{
    for (const DataType type : main_types)
    {
        for (const size_t channels : main_channels)
        {
            const Case image(type, channels, 4096, 4096);
            rows.emplace_back(image, Targets{{"opencv_cpu", type == DataType::U8 ? 0.5 : 1.0}});
            rows.emplace_back(Case(image).with_mask(), Targets{{"opencv_cpu", 1}});
        }
    }
}

void add_mobile_cases(Rows &rows)
{
    const auto image = [](DataType type, size_t channels = 1)
    {
        return Case(type, channels, 4096, mobile_rows(channels * data_size_from_type(type)));
    };
    std::vector<Case> cases;
    for (const DataType type : {DataType::U8, DataType::U16, DataType::F16, DataType::F32})
    {
        cases.insert(cases.end(), {image(type), image(type).with_mask()});
    }
    for (const DataType type : {DataType::U8, DataType::F32})
    {
        cases.insert(cases.end(), {Case(type, 1, 1920, 1080), image(type, 3), image(type).in_odd_region(),
                                   image(type).computing(Operation::All), image(type).computing(Operation::MinMax),
                                   image(type).computing(Operation::L2Difference)});
    }
    cases.insert(cases.end(),
                 {image(DataType::U8, 3).with_mask(), image(DataType::U8, 4), image(DataType::S16),
                  image(DataType::S32), image(DataType::F64), Case(DataType::U8, 3, 1920, 1080),
                  Case(DataType::U8, 1, 256, 256).in_batch_of(512), image(DataType::F32, 4),
                  image(DataType::F32, 4).computing(Operation::All), image(DataType::U8, 3).computing(Operation::All)});
    for (const Distribution values : {Distribution::NoisyWithNan, Distribution::Normal, Distribution::Span40})
    {
        cases.push_back(image(DataType::F32).filled_with(values));
    }
    for (const Case &one : cases)
    {
        rows.emplace_back(one, Targets());
    }
}

/** Each costs a kernel build, so each covers several features of the benchmark. */
void add_smoke_cases(Rows &rows)
{
    const auto tiny = [](DataType type, size_t channels)
    {
        return Case(type, channels, 248, 160);
    };
    rows.emplace_back(tiny(DataType::U8, 1), Targets());
    rows.emplace_back(tiny(DataType::U8, 1).with_stride(256).in_batch_of(3), Targets());
    rows.emplace_back(tiny(DataType::U16, 3).computing(Operation::All).in_odd_region().with_mask(), Targets());
    rows.emplace_back(tiny(DataType::F32, 1).filled_with(Distribution::NoisyWithNan), Targets());
    rows.emplace_back(tiny(DataType::U8, 1).computing(Operation::L2Difference), Targets());
}
} // namespace

std::vector<Workload> whole_image_workloads(Suite suite)
{
    Rows rows;
    switch (suite)
    {
        case Suite::GPU:
            add_large_images(rows);
            add_harder_work(rows);
            add_video_frames(rows);
            add_other_cases(rows);
            break;
        case Suite::Mobile:
            add_mobile_cases(rows);
            break;
        case Suite::CPU:
            add_cpu_cases(rows);
            break;
        case Suite::Smoke:
            add_smoke_cases(rows);
            break;
    }

    std::vector<Workload> workloads;
    const auto add = [&workloads](const std::string &prefix, const Rows &some)
    {
        for (const auto &[image_case, targets] : some)
        {
            workloads.push_back({prefix + name_of(image_case), definition_of(image_case), targets,
                                 [image_case = image_case]
                                 {
                                     return prepare_work(image_case);
                                 }});
        }
    };
    add("", rows);
    add("sweep/size/", suite == Suite::GPU ? sweep_of_sizes() : Rows());
    return workloads;
}
} // namespace arm_compute::test
