// The makers' own kinds of TIFF.
#include "utils/readers/TiffSeries.h"
#include "utils/Shape.h"
#include "utils/Words.h"

#include <tiff.h>

#include <algorithm>
#include <map>
#include <utility>

namespace clstat::io::tiff
{
namespace
{
std::vector<PageRun> full_size_pages(const Contents &contents)
{
    std::vector<PageRun> runs;
    for (const PageEntry &page : contents.pages)
    {
        const bool is_full_size = page.is_image && !page.is_reduced && page.form == contents.pages[0].form;
        runs.insert(runs.end(), is_full_size ? 1 : 0, {page.directory});
    }
    return runs;
}

/** Offsets of 32 bits wrap in a larger file. Pages lie as they were taken: all @p positions at each time. */
void find_lsm_starts(const File &file, std::vector<PageRun> &runs, uint64_t positions, uint64_t times)
{
    const uint64_t slices = runs.size() / (positions * times);
    uint64_t start = 0;
    for (uint64_t i = 0; i < runs.size(); ++i)
    {
        const uint64_t stack = i / slices;
        PageRun &run = runs[static_cast<size_t>((stack % positions * times + stack / positions) * slices + i % slices)];
        const uint32_t low_bits = Directory(file, run.directory).integer(TIFFTAG_STRIPOFFSETS, 0);
        start = file.size() > UINT32_MAX ? start + static_cast<uint32_t>(low_bits - start) : low_bits;
        run.lsm_start = start;
    }
}

/** Two unsigned numbers, of which the second divides the first. */
double fraction_at(const File &file, uint64_t offset)
{
    const auto denominator = file.at<uint32_t>(offset + 4);
    return denominator != 0 ? static_cast<double>(file.at<uint32_t>(offset)) / denominator : 0;
}

/** MetaMorph's settings are pairs of a number and its value, or the place of a value that is no integer. */
void calibrate_stk(Series &series, const Directory &page, uint16_t tag)
{
    enum Setting : uint32_t
    {
        IsCalibrated = 3,
        PixelWidth,
        PixelHeight,
        Unit
    };
    const File &file = page.file();
    const std::string pairs = file.read_up_to(page.place(tag), saturating_product({page.count(tag), 8}));
    std::map<uint32_t, uint64_t> settings;
    for (size_t i = 0; i + 8 <= pairs.size(); i += 8)
    {
        settings[file.decode<uint32_t>(&pairs[i])] = file.decode<uint32_t>(&pairs[i + 4]);
    }
    const auto is_in_file = [&](Setting setting)
    {
        return settings[setting] >= 8 && settings[setting] + 8 <= file.size();
    };
    if (settings[IsCalibrated] != 0 && is_in_file(PixelWidth) && is_in_file(PixelHeight) && is_in_file(Unit))
    {
        const std::string unit =
            file.read_up_to(settings[Unit] + 4, std::min(file.at<uint32_t>(settings[Unit]), 64U)).c_str();
        series.scale(AxisName::Column, fraction_at(file, settings[PixelWidth]), unit, 0.5);
        series.scale(AxisName::Row, fraction_at(file, settings[PixelHeight]), unit, 0.5);
    }
}

/** What follows "KEY = " on one of ScanImage's lines. */
std::string scanimage_setting(const std::string &text, const std::string &key)
{
    const size_t line = text.find(key + " = ");
    const size_t start = line == std::string::npos ? text.size() : line + key.size() + 3;
    return text.substr(start, text.find_first_of("\r\n", start) - start);
}
} // namespace

/** Zeiss's LSM. A page's samples are the channels, and a thumbnail follows each page. */
std::vector<Series> lsm_series(Contents &contents)
{
    constexpr uint16_t info_tag = 34412;
    // Places in the structure that the tag holds, which has grown over the years.
    enum Field : uint64_t
    {
        Size = 4,
        Slices = 16,
        Times = 24,
        VoxelWidth = 40,
        VoxelHeight = 48,
        VoxelDepth = 56,
        ScanType = 88,
        Interval = 112,
        Positions = 264,
        Tiles = 268
    };
    const File &file = contents.file;
    const uint64_t info = contents.first.place(info_tag);
    if (info == 0 || (file.at<uint32_t>(info) != 0x0300494C && file.at<uint32_t>(info) != 0x0400494C))
    {
        return {};
    }
    const auto count = [&](Field field) -> uint64_t
    {
        return field + 4 <= file.at<uint32_t>(info + Size) ? std::max(file.at<uint32_t>(info + field), 1U) : 1;
    };
    // A scan along a line has its slices or its times as the rows of a page.
    const auto scan = file.at<uint16_t>(info + ScanType);
    const bool rows_are_slices = scan == 1 || scan == 4 || scan == 8 || scan == 9;
    const bool rows_are_times = scan == 2 || scan == 5 || scan == 10;
    const uint64_t times = rows_are_times ? 1 : count(Times);
    const std::vector<ArrayAxis> leading{{AxisName::None, count(Tiles)},
                                         {AxisName::None, count(Positions)},
                                         {AxisName::Time, times},
                                         {AxisName::Depth, rows_are_slices ? 1 : count(Slices)}};
    std::vector<PageRun> runs = full_size_pages(contents);
    if (runs.size() != count_values(shape_of(leading)))
    {
        contents.pass_over("its LSM header does not describe its " + counted(runs.size(), "page"), false);
        return {};
    }
    find_lsm_starts(file, runs, count(Tiles) * count(Positions), times);
    Series series = series_of(axes_over(leading, contents.first), std::move(runs));
    const auto micrometres = [&](Field field)
    {
        return 1e6 * file.at<double>(info + field);
    };
    series.scale(AxisName::Column, micrometres(VoxelWidth), "um", 0.5);
    series.scale(AxisName::Row, rows_are_times ? 0 : micrometres(rows_are_slices ? VoxelDepth : VoxelHeight), "um",
                 0.5);
    series.scale(AxisName::Depth, micrometres(VoxelDepth), "um", 0);
    series.scale(AxisName::Time, file.at<double>(info + Interval), "s", 0);
    return {series};
}

/** MetaMorph's STK. One page is followed by the pixels of the other planes. */
std::vector<Series> stk_series(Contents &contents)
{
    constexpr uint16_t settings_tag = 33628;
    constexpr uint16_t planes_tag = 33629;
    const Directory &page = contents.first;
    const File &file = contents.file;
    const uint64_t planes = page.count(planes_tag);
    if (planes == 0 || full_size_pages(contents).size() != 1)
    {
        return {};
    }
    size_t index = 0;
    std::optional<std::vector<PageRun>> runs = contents.take(index, planes, true);
    if (!runs)
    {
        file.fail("this MetaMorph stack of " + counted(planes, "plane") + " is compressed, so they cannot be found");
    }
    // Six numbers for each plane: the distance to the next as a fraction, and the day and millisecond of its making.
    const auto distance = [&](uint64_t plane)
    {
        return fraction_at(file, page.place(planes_tag) + 24 * plane);
    };
    const auto time = [&](uint64_t plane)
    {
        const uint64_t entry = page.place(planes_tag) + 24 * plane;
        return int64_t{86'400'000} * file.at<uint32_t>(entry + 8) + file.at<uint32_t>(entry + 12);
    };
    bool is_depth = planes > 1 && distance(0) != 0;
    bool is_time = planes > 1;
    bool is_even_depth = true;
    bool is_even_time = true;
    for (uint64_t plane = 1; plane < planes; ++plane)
    {
        is_depth = is_depth && distance(plane) != 0;
        is_time = is_time && time(plane) != time(plane - 1);
        is_even_depth = is_even_depth && distance(plane) == distance(0);
        is_even_time = is_even_time && time(plane) - time(plane - 1) == time(1) - time(0);
    }
    const AxisName name = is_depth ? AxisName::Depth : (is_time ? AxisName::Time : AxisName::None);
    Series series = series_of(axes_over({{name, planes}}, page), std::move(*runs));
    series.scale(AxisName::Depth, is_depth && is_even_depth ? distance(0) : 0, "um", 0);
    series.scale(AxisName::Time, is_time && is_even_time ? static_cast<double>(time(1) - time(0)) / 1000 : 0, "s", 0);
    calibrate_stk(series, page, settings_tag);
    return {series};
}

/** Olympus's FluoView, and Andor's iQ. A header lists ten axes, the fastest first. */
std::vector<Series> fluoview_series(Contents &contents)
{
    constexpr uint16_t header_tag = 34361;
    constexpr uint16_t stamp_tag = 34362;
    constexpr uint64_t first_axis = 284;
    constexpr uint64_t axis_bytes = 100;
    if (contents.first.count(header_tag) == 0 || contents.first.count(stamp_tag) == 0)
    {
        return {};
    }
    const std::map<std::string, AxisName> names{{"z", AxisName::Depth},
                                                {"t", AxisName::Time},
                                                {"time", AxisName::Time},
                                                {"ch", AxisName::Channel},
                                                {"wavelength", AxisName::Channel}};
    const File &file = contents.file;
    const std::string table = file.bytes_at(contents.first.place(header_tag) + first_axis, 10 * axis_bytes);
    std::vector<ArrayAxis> axes;
    for (size_t start = 0; start < table.size(); start += axis_bytes)
    {
        // Its name, size, origin, step and unit.
        const std::string name = lower_case(trimmed(table.substr(start, 16).c_str()));
        const AxisName picture = start == 0 ? AxisName::Column : AxisName::Row;
        axes.insert(
            axes.begin(),
            {start < 2 * axis_bytes ? picture : (names.count(name) != 0 ? names.at(name) : AxisName::None),
             std::max(file.decode<uint32_t>(&table[start + 16]), 1U),
             AxisScale{0, file.decode<double>(&table[start + 28]), trimmed(table.substr(start + 36, 64).c_str())}});
    }
    std::vector<ArrayAxis> leading(axes.begin(), axes.end() - 2);
    std::for_each(leading.begin(), leading.end(), [](ArrayAxis &axis) { axis.scale.reset(); });
    std::vector<Series> all = whole_stack(contents, leading, "FluoView");
    for (const ArrayAxis &axis : axes)
    {
        const bool is_in_picture = axis.name == AxisName::Row || axis.name == AxisName::Column;
        if (!all.empty() && axis.name != AxisName::None && axis.name != AxisName::Channel)
        {
            all[0].scale(axis.name, axis.scale->step, axis.scale->unit, is_in_picture ? 0.5 : 0);
        }
    }
    return all;
}

/** Akoya's and PerkinElmer's QPTIFF. The pages of full size are the channels. */
std::vector<Series> qpi_series(Contents &contents)
{
    const Directory &page = contents.first;
    if (!page.is_whole(TIFFTAG_SOFTWARE) || page.text(TIFFTAG_SOFTWARE).rfind("PerkinElmer-QPI", 0) != 0)
    {
        return {};
    }
    return whole_stack(contents, {{AxisName::Channel, full_size_pages(contents).size()}}, "QPTIFF");
}

/** ScanImage writes a page for each channel of each frame, and several frames at each depth. */
std::vector<Series> scanimage_series(Contents &contents)
{
    const Directory &page = contents.first;
    const std::string text = (page.is_whole(TIFFTAG_SOFTWARE) ? page.text(TIFFTAG_SOFTWARE) + "\n" : "") +
                             contents.description("").value_or("");
    // One channel's number, or a list as MATLAB prints it: [1;2].
    const std::string saved = scanimage_setting(text, "SI.hChannels.channelSave");
    if (saved.empty())
    {
        return {};
    }
    const uint64_t channels = 1 + static_cast<uint64_t>(std::count_if(saved.begin(), saved.end(),
                                                                      [](char c) { return c == ';' || c == ' '; }));
    const uint64_t frames = (full_size_pages(contents).size() + channels - 1) / channels;
    uint64_t times = to_integer<uint64_t>(scanimage_setting(text, "SI.hStackManager.framesPerSlice")).value_or(0);
    times = times != 0 && frames % times == 0 && frames != 0 ? times : std::max<uint64_t>(frames, 1);
    return whole_stack(contents,
                       {{AxisName::Depth, frames / times}, {AxisName::Time, times}, {AxisName::Channel, channels}},
                       "ScanImage");
}
} // namespace clstat::io::tiff
