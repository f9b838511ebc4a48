// Chooses among the series of a TIFF.
#include "utils/readers/Parts.h"
#include "utils/readers/TiffSeries.h"
#include "utils/Shape.h"
#include "utils/Words.h"

#include <algorithm>
#include <utility>

namespace clstat::io::tiff
{
namespace
{
/** Reduced copies come last. */
std::vector<Series> list_series(Contents &contents)
{
    std::vector<Series> all;
    for (const auto find : {ome_series, shaped_series, lsm_series, imagej_series, fluoview_series, stk_series,
                            qpi_series, scanimage_series})
    {
        all = all.empty() ? find(contents) : std::move(all);
    }
    all = all.empty() ? group_pages(contents, 0) : std::move(all);
    std::stable_partition(all.begin(), all.end(), [](const Series &series) { return !series.is_reduced; });
    return all;
}

std::string label(const std::vector<Series> &all, size_t number)
{
    const Series &series = all[number];
    return "[" + std::to_string(number) + "] " +
           (series.name.empty() ? "" : without_controls(series.name.substr(0, 60)) + " ") +
           shape_text(shape_of(series.axes));
}

std::string labels(const std::vector<Series> &all, const std::vector<size_t> &numbers)
{
    std::vector<std::string> texts;
    for (const size_t number : numbers)
    {
        texts.push_back(label(all, number));
    }
    return list_parts(texts);
}

template <typename Condition>
std::vector<size_t> numbers_of(const std::vector<Series> &all, const Condition &holds)
{
    std::vector<size_t> numbers;
    for (size_t i = 0; i < all.size(); ++i)
    {
        numbers.insert(numbers.end(), holds(all[i], i) ? 1 : 0, i);
    }
    return numbers;
}

/** How many axes count the frames. */
size_t leading_axes(const Series &series)
{
    const auto picture =
        std::find_if(series.axes.begin(), series.axes.end(),
                     [](const ArrayAxis &axis) { return axis.name == AxisName::Row || axis.name == AxisName::Column; });
    return static_cast<size_t>(picture - series.axes.begin());
}

bool are_alike(const std::vector<ArrayAxis> &a, const std::vector<ArrayAxis> &b)
{
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](const ArrayAxis &x, const ArrayAxis &y) { return x.name == y.name && x.size == y.size; });
}

/** Without the first axes that have no name, whose elements number @p count. */
std::vector<ArrayAxis> named_axes(const Series &series, uint64_t &count)
{
    const auto named = std::find_if(series.axes.begin(), series.axes.end(),
                                    [](const ArrayAxis &axis) { return axis.name != AxisName::None; });
    count = count_values(shape_of({series.axes.begin(), named}));
    return {named, series.axes.end()};
}

bool can_join(const Series &a, const Series &b)
{
    uint64_t count = 0;
    return are_alike(named_axes(a, count), named_axes(b, count));
}

/** Series of one shape stack along a new axis. Otherwise their frames follow one another. */
Series join(const File &file, const std::vector<Series> &all, const std::vector<size_t> &numbers)
{
    const Series &first = all[numbers[0]];
    if (numbers.size() == 1)
    {
        return first;
    }
    std::vector<PageRun> runs;
    uint64_t frames = 0;
    uint64_t count = 0;
    bool have_one_shape = true;
    for (const size_t number : numbers)
    {
        if (!can_join(first, all[number]))
        {
            file.fail("series " + label(all, number) + " differs from " + label(all, numbers[0]) +
                      "; all frames must have one size and type");
        }
        have_one_shape = have_one_shape && are_alike(first.axes, all[number].axes);
        named_axes(all[number], count);
        frames += count;
        const std::vector<PageRun> more = all[number].find_pages();
        runs.insert(runs.end(), more.begin(), more.end());
    }
    std::vector<ArrayAxis> axes = have_one_shape ? first.axes : named_axes(first, count);
    axes.insert(axes.begin(), {AxisName::None, have_one_shape ? numbers.size() : frames});
    return series_of(std::move(axes), std::move(runs));
}

std::vector<size_t> asked_for(const File &file, const std::vector<Series> &all, const std::string &part)
{
    const std::string text = lower_case(trimmed(part));
    const bool takes_all = text == "*" || (text.size() > 2 && text.compare(text.size() - 2, 2, ",*") == 0);
    const std::string name = takes_all && text != "*" ? trimmed(text.substr(0, text.size() - 2)) : text;
    const std::optional<size_t> number = to_integer<size_t>(text);
    std::vector<size_t> numbers = numbers_of(
        all, [&](const Series &series, size_t i)
        { return number ? i == *number : (text == "*" ? !series.is_reduced : lower_case(series.name) == name); });
    if (numbers.empty() || text.empty())
    {
        file.fail("the TIFF has no series [" + part + "]; it has " +
                  labels(all, numbers_of(all, [](const Series &, size_t) { return true; })));
    }
    numbers.resize(takes_all ? numbers.size() : 1);
    return numbers;
}

/** The first series. A program that appends frames one at a time makes a series of each, so those go together. */
std::vector<size_t> by_default(Contents &contents, const std::vector<Series> &all)
{
    const auto first =
        std::min_element(all.begin(), all.end(),
                         [](const Series &a, const Series &b)
                         { return std::pair(a.is_reduced, a.is_elsewhere) < std::pair(b.is_reduced, b.is_elsewhere); });
    if (first->is_reduced)
    {
        contents.file.fail("the TIFF's pages are only reduced copies of an image; [0] after its name reads the first");
    }
    const auto is_taken = [&first](const Series &series, size_t)
    {
        return &series == &*first || (!series.is_reduced && first->loose_form &&
                                      first->loose_form == series.loose_form && can_join(*first, series));
    };
    std::vector<size_t> taken = numbers_of(all, is_taken);
    const std::vector<size_t> others =
        numbers_of(all, [&](const Series &series, size_t i) { return !series.is_reduced && !is_taken(series, i); });
    if (!others.empty())
    {
        contents.notices.push_back("read series " + labels(all, taken) + "; brackets after the name choose " +
                                   labels(all, others));
    }
    return taken;
}

void apply_layout(Series &series, AxisOrder order)
{
    std::vector<ArrayAxis> &axes = series.axes;
    const size_t leading = leading_axes(series);
    const bool has_channels =
        std::any_of(axes.begin(), axes.end(), [](const ArrayAxis &axis) { return axis.name == AxisName::Channel; });
    if (leading == 0)
    {
        return;
    }
    if (order == AxisOrder::FramesFirst && (leading > 1 || axes[0].name != AxisName::Time))
    {
        const auto picture = axes.begin() + static_cast<ptrdiff_t>(leading);
        const ArrayAxis frames{AxisName::Time, count_values(shape_of({axes.begin(), picture}))};
        axes.insert(axes.erase(axes.begin(), picture), frames);
    }
    else if (order == AxisOrder::ChannelsFirst && !has_channels)
    {
        axes[leading - 1] = {AxisName::Channel, axes[leading - 1].size};
    }
    else if (order == AxisOrder::ChannelsLast && !has_channels && axes[leading - 1].name == AxisName::None)
    {
        size_t i = leading - 1;
        for (const AxisName name : {AxisName::Row, AxisName::Column, AxisName::Channel})
        {
            axes[i] = {name, axes[i].size};
            i += i + 1 < axes.size() ? 1 : 0;
        }
    }
}
} // namespace

Series choose_series(Contents &contents, const ReadOptions &options)
{
    contents.takes_pages_as_frames = options.axis_order == AxisOrder::FramesFirst && !options.part;
    const std::vector<Series> all = list_series(contents);
    if (all.empty())
    {
        contents.file.damaged("none of its pages holds an image");
    }
    Series series = join(contents.file, all,
                         options.part ? asked_for(contents.file, all, *options.part) : by_default(contents, all));
    apply_layout(series, options.axis_order);
    return series;
}
} // namespace clstat::io::tiff
