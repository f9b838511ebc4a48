#pragma once

#include "arm_compute/core/AxisInfo.h"
#include "arm_compute/core/Background.h"
#include "arm_compute/core/CombineInfo.h"
#include "arm_compute/core/PatchSearchInfo.h"
#include "arm_compute/core/QuantilesInfo.h"
#include "arm_compute/core/RegionInfo.h"
#include "arm_compute/core/Selection.h"
#include "arm_compute/core/SigmaClipInfo.h"
#include "utils/Description.h"
#include "utils/ReadOptions.h"

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace clstat::cli
{
enum class OutputFormat
{
    Table,
    Json,
    Csv
};

/** A Python slice with a positive step; negative bounds count from the end. */
struct FrameSlice
{
    std::optional<int64_t> start{};
    std::optional<int64_t> stop{};
    int64_t step{1};
};

/** What every subcommand takes. */
struct CommonOptions
{
    std::string device;
    OutputFormat format{OutputFormat::Table};
    /** The version, the subcommand and its options, for the files that keep a history. */
    std::string settings;
};

/** Which frames of the input files take part, and how they are read. */
struct FrameOptions
{
    io::ReadOptions read{};
    FrameSlice frames{};
    bool as_f32{false};
    /** Take the values that a file calls bad like any others. */
    bool keeps_bad_values{false};
    /** Take the rows and columns as they are stored, whichever way up the file says that they are shown. */
    bool keeps_orientation{false};
    /** Deliver 64-bit integers as F64 even if 32 bits would hold them, so that two inputs get the same type. */
    bool wide_integers_as_f64{false};
    /** In bytes. */
    std::optional<uint64_t> memory_limit{};
};

/** Which of their values do. */
struct InputOptions : FrameOptions
{
    std::optional<std::string> mask{};
    std::optional<std::string> exclude{};
    std::optional<arm_compute::ImageRegion> region{};
    arm_compute::Selection selection{};
    /** Keep a file's bad values out of the Selection, because that will serve other files too. */
    bool shares_selection{false};
};

/** Parts of an image that get a result each. At most one of these is set. */
struct RegionOptions
{
    std::optional<arm_compute::TileGrid> grid{};
    std::optional<std::string> labels{};
    std::optional<arm_compute::Rings> rings{};

    bool is_given() const
    {
        return grid || labels || rings;
    }
};

struct StatsOptions : CommonOptions
{
    std::vector<std::string> files;
    InputOptions input{};
    RegionOptions regions{};
    unsigned int ddof{0};
    bool total{false};
    /** From 0 to 100. */
    std::vector<double> percentiles;
    bool sharpness{false};
    std::optional<std::string> plot{};
};

struct HistOptions : CommonOptions
{
    std::string file;
    InputOptions input{};
    size_t bins{256};
    bool luma{false};
    std::optional<arm_compute::ValueRange> range{};
    bool total{false};
    std::optional<std::string> output{};
    std::optional<std::string> plot{};
};

struct CompareOptions : CommonOptions
{
    std::string first;
    std::string second;
    InputOptions input{};
    RegionOptions regions{};
    std::optional<double> peak{};
    bool ssim{false};
};

/** Files whose frames make one video. */
struct SequenceOptions : FrameOptions
{
    std::vector<std::string> files;
};

struct MatchOptions : CommonOptions
{
    SequenceOptions video{};
    std::optional<unsigned int> frame{};
    arm_compute::PatchSearchInfo search;
    std::optional<std::string> output{};
    std::optional<std::string> distances{};
    std::optional<std::string> plot{};
};

struct DenoiseOptions : CommonOptions
{
    SequenceOptions video{};
    std::optional<unsigned int> frame{};
    std::optional<double> sigma{};
    std::optional<double> strength{};
    bool is_light{false};
    /** Those that are not given come from the preset. */
    std::optional<unsigned int> patch_width{};
    std::optional<unsigned int> window_width{};
    std::optional<unsigned int> past_frames{};
    std::optional<unsigned int> future_frames{};
    std::optional<unsigned int> step{};
    std::optional<unsigned int> best{};
    std::string output;
};

struct AxisChoice
{
    /** An axis as NumPy numbers it, or by its name. */
    using Entry = std::variant<int, io::AxisName>;

    std::vector<Entry> axes{};

    /** Every axis but those of the channels. */
    bool is_all() const
    {
        return axes.empty();
    }
};

/** Files whose frames make one array, and the axes to work along. */
struct StackOptions : CommonOptions
{
    std::vector<std::string> files;
    InputOptions input{};
    std::optional<AxisChoice> axis{};
};

enum class ReduceOperation
{
    Count,
    Sum,
    Mean,
    StdDev,
    Min,
    Max,
    ArgMin,
    ArgMax,
    Median,
    Mad,
    Quantile
};

struct ReduceOptions : StackOptions
{
    ReduceOperation operation{ReduceOperation::Mean};
    std::optional<unsigned int> ddof{};
    std::vector<double> quantiles;
    std::optional<arm_compute::QuantileMethod> method{};
    std::string output;
};

struct ClipOptions : StackOptions
{
    /** Its sigmas and its scope are not used. */
    arm_compute::SigmaClipInfo clip;
    /** --center or --spread is given. */
    bool has_rule{false};
    std::optional<double> sigma{};
    std::optional<double> sigma_lower{};
    std::optional<double> sigma_upper{};
    arm_compute::FrameCorrection correction{};
    bool per_frame{false};
    RegionOptions regions{};

    // The files to write.
    std::optional<std::string> mean{};
    std::optional<std::string> median{};
    std::optional<std::string> stddev{};
    std::optional<std::string> count{};
    std::optional<std::string> lower{};
    std::optional<std::string> upper{};
    std::optional<std::string> rejected{};
    std::optional<std::string> preview{};
};

struct CombineOptions : CommonOptions
{
    std::vector<std::string> files;
    InputOptions input{};
    /** Its selection is not used. */
    arm_compute::CombineInfo combine{};
    std::optional<double> sigma{};
    bool takes_median{false};
    bool has_clipping_rule{false};
    std::optional<std::string> bias{};
    std::optional<std::string> dark{};
    std::optional<std::string> flat{};
    std::optional<std::string> weight_map{};
    std::optional<std::string> variance{};

    // The files to write.
    std::string output;
    std::optional<std::string> uncertainty{};
    std::optional<std::string> count{};
    std::optional<std::string> rejected{};
    std::optional<std::string> preview{};
};

struct BackgroundOptions : CommonOptions
{
    std::string file;
    InputOptions input{};
    arm_compute::BackgroundInfo background;
    double sigma{3};
    std::optional<std::string> output{};
    std::optional<std::string> rms{};
};
} // namespace clstat::cli
