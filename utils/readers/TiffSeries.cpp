#include "utils/readers/TiffSeries.h"

#include "utils/readers/TiffPage.h"
#include "utils/Shape.h"
#include "utils/Words.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace clstat::io::tiff
{
namespace
{
/** Each program has its own spellings. These are FITS's. */
std::string usual_unit(const std::string &unit)
{
    static const std::map<std::string, std::string> others{
        {"micron", "um"},   {"microns", "um"}, {"\u00b5m", "um"},      {"\u03bcm", "um"},       {"\xb5m", "um"},
        {"\\u00B5m", "um"}, {"\u00b5s", "us"}, {"\u00c5", "Angstrom"}, {"\\u00C5", "Angstrom"}, {"in", "inch"},
        {"sec", "s"},       {"seconds", "s"},  {"msec", "ms"},         {"pixels", "pixel"}};
    const auto found = others.find(unit);
    const bool is_plain = std::all_of(unit.begin(), unit.end(), [](char c) { return c >= ' ' && c <= '~'; });
    return found != others.end() ? found->second : (is_plain && unit.size() <= 32 ? unit : "");
}

std::optional<AxisScale> resolution_scale(const Directory &page, uint16_t tag)
{
    const std::vector<double> pixels = page.is_whole(tag) ? page.numbers(tag) : std::vector<double>();
    const uint32_t unit = page.integer(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    // Programs that know no size write 1, or that of a screen's pixels.
    if (pixels.empty() || !std::isnormal(pixels[0]) || pixels[0] < 0 ||
        !(unit == RESUNIT_CENTIMETER || (unit == RESUNIT_INCH && pixels[0] != 1 && pixels[0] != 72 && pixels[0] != 96)))
    {
        return std::nullopt;
    }
    return AxisScale{0.5 / pixels[0], 1 / pixels[0], unit == RESUNIT_INCH ? "inch" : "cm"};
}

/** Pyramids such as Aperio's do not mark their levels: tiled pages, each a fraction of the first in both directions. */
bool is_level(const PageEntry &page, const PageForm &full)
{
    const double across = static_cast<double>(full.width) / page.form.width;
    return page.is_tiled && across > 1.5 && page.form.samples == full.samples && page.form.bits == full.bits &&
           std::abs(full.height / across - page.form.height) <= 2;
}
} // namespace

void Series::scale(AxisName axis_name, std::optional<double> step, const std::string &unit, double first)
{
    for (ArrayAxis &axis : axes)
    {
        if (axis.name == axis_name && step && std::isnormal(*step) && *step > 0 && std::isfinite(first * *step))
        {
            axis.scale = AxisScale{first * *step, *step, usual_unit(unit)};
        }
    }
}

Contents::Contents(InputFile input)
    : file(std::move(input)), pages(list_pages(file)), first(file, pages[0].directory),
      descriptions(first.texts(TIFFTAG_IMAGEDESCRIPTION))
{
}

std::optional<std::string> Contents::description(const std::string &start) const
{
    const auto found = std::find_if(descriptions.begin(), descriptions.end(),
                                    [&](const std::string &text) { return text.rfind(start, 0) == 0; });
    return found != descriptions.end() ? std::optional(*found) : std::nullopt;
}

std::optional<std::vector<PageRun>> Contents::take(size_t &index, uint64_t images, bool is_one_run) const
{
    const PageEntry &start = pages[index];
    std::vector<PageRun> runs;
    size_t end = index;
    for (; end < pages.size() && runs.size() < (is_one_run ? 1 : images); ++end)
    {
        const PageEntry &page = pages[end];
        if (page.is_image && page.is_reduced == start.is_reduced)
        {
            if (!(page.form == start.form))
            {
                break;
            }
            runs.push_back({page.directory, page.mask});
        }
    }
    if (runs.size() < images)
    {
        const auto extent = start.is_image ? Page(Directory(file, start.directory), 0, {}).extent() : std::nullopt;
        const auto [offset, bytes] = extent.value_or(std::pair<uint64_t, uint64_t>());
        const uint64_t all_bytes = saturating_product({images, bytes});
        // A program that saves one page of a stack may copy its description. Nothing follows the pixels then, or a
        // directory does.
        const auto is_in_the_way = [first_byte = offset, all_bytes](const PageEntry &page)
        {
            return page.directory > first_byte && page.directory - first_byte < all_bytes;
        };
        const auto others = pages.begin() + static_cast<ptrdiff_t>(index);
        if (!extent || std::any_of(others, is_one_run ? others : pages.end(), is_in_the_way) ||
            (!is_one_run && (offset + bytes == file.size() || (runs.size() > 1 && all_bytes > file.size()))))
        {
            return std::nullopt;
        }
        file.require(offset, all_bytes);
        runs = {{start.directory, 0, images}};
    }
    index = end;
    return runs;
}

void Contents::pass_over(const std::string &flaw, bool may_have_channels)
{
    const auto images = std::count_if(pages.begin(), pages.end(),
                                      [](const PageEntry &page) { return page.is_image && !page.is_reduced; });
    if (may_have_channels && images > 1 && !takes_pages_as_frames)
    {
        file.fail(flaw + ", so its channels cannot be told apart; --layout thw reads each page as a frame");
    }
    notices.push_back(flaw + ", so it was passed over");
}

std::vector<ArrayAxis> axes_over(std::vector<ArrayAxis> leading, const Directory &page)
{
    const PageForm form = PageForm::of(page);
    leading.push_back({AxisName::Channel, form.is_planar ? form.samples : 1});
    leading.push_back({AxisName::Depth, form.depth});
    leading.erase(std::remove_if(leading.begin(), leading.end(), [](const ArrayAxis &axis) { return axis.size == 1; }),
                  leading.end());
    leading.push_back({AxisName::Row, form.height, resolution_scale(page, TIFFTAG_YRESOLUTION)});
    leading.push_back({AxisName::Column, form.width, resolution_scale(page, TIFFTAG_XRESOLUTION)});
    leading.insert(leading.end(), form.channels() > 1 ? 1 : 0, {AxisName::Channel, form.channels()});
    return leading;
}

Series series_of(std::vector<ArrayAxis> axes, std::vector<PageRun> runs)
{
    return {"", std::move(axes),
            [runs = std::move(runs)]
            {
                return runs;
            }};
}

AxisName axis_of_letter(char letter)
{
    static const std::map<char, AxisName> names{
        {'T', AxisName::Time}, {'Z', AxisName::Depth}, {'C', AxisName::Channel}, {'S', AxisName::Channel}};
    return names.count(letter) != 0 ? names.at(letter) : AxisName::None;
}

std::vector<Series> group_pages(const Contents &contents, size_t index)
{
    std::map<std::pair<decltype(PageForm().key()), bool>, size_t> numbers;
    std::vector<std::pair<PageEntry, std::vector<PageRun>>> groups;
    for (; index < contents.pages.size(); ++index)
    {
        if (const PageEntry &page = contents.pages[index]; page.is_image)
        {
            const auto [entry, is_new] = numbers.emplace(std::pair(page.form.key(), page.is_reduced), groups.size());
            groups.insert(groups.end(), is_new ? 1 : 0, {page, {}});
            groups[entry->second].second.push_back({page.directory, page.mask});
        }
    }
    std::vector<Series> all;
    for (auto &[page, runs] : groups)
    {
        const ArrayAxis frames{AxisName::None, runs.size()};
        all.push_back(series_of(axes_over({frames}, Directory(contents.file, page.directory)), std::move(runs)));
        all.back().loose_form = page.form;
        all.back().is_reduced = page.is_reduced || is_level(page, contents.pages[0].form);
    }
    return all;
}

std::vector<Series> whole_stack(Contents &contents, const std::vector<ArrayAxis> &leading, const std::string &author)
{
    const uint64_t images = count_values(shape_of(leading));
    size_t index = 0;
    std::optional<std::vector<PageRun>> runs = images > 0 ? contents.take(index, images, false) : std::nullopt;
    if (!runs)
    {
        const auto is_channels = [](const ArrayAxis &axis)
        {
            return axis.name == AxisName::Channel && axis.size > 1;
        };
        contents.pass_over(author + "'s description calls for " + counted(images, "image") + ", which the file lacks",
                           std::any_of(leading.begin(), leading.end(), is_channels));
        return {};
    }
    // Pages that were appended to a single image make a stack with it.
    std::vector<Series> all = group_pages(contents, images == 1 ? 0 : index);
    all.insert(all.begin(), images == 1 ? 0 : 1, series_of(axes_over(leading, contents.first), std::move(*runs)));
    return all;
}
} // namespace clstat::io::tiff
