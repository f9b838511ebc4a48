// The descriptions in JSON by which tifffile, and clstat, record an array's shape.
#include "utils/ImageReader.h"
#include "utils/readers/TiffSeries.h"
#include "utils/Shape.h"
#include "utils/Words.h"

#include <json-c/json.h>
#include <tiff.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

namespace clstat::io::tiff
{
namespace
{
struct Shaped
{
    /** Named by their letters alone, if there are any. */
    std::vector<ArrayAxis> axes{};
    std::string letters{};
    std::string name{};
    bool is_truncated{false};
};

json_object *member(json_object *object, const char *key, json_type type)
{
    json_object *const value = json_object_object_get(object, key);
    return json_object_is_type(value, type) != 0 ? value : nullptr;
}

std::string text_member(json_object *object, const char *key)
{
    json_object *const value = member(object, key, json_type_string);
    return value != nullptr ? json_object_get_string(value) : "";
}

std::optional<AxisScale> scale_of(json_object *object)
{
    const AxisScale scale{json_object_get_double(json_object_object_get(object, "origin")),
                          json_object_get_double(json_object_object_get(object, "step")), text_member(object, "unit")};
    return std::isfinite(scale.origin) && std::isnormal(scale.step) ? std::optional(scale) : std::nullopt;
}

std::optional<Shaped> parse(std::string text)
{
    // Before JSON, it was "shape=(2, 3)".
    if (text.rfind("shape=(", 0) == 0 && text.back() == ')')
    {
        text = "{\"shape\": [" + text.substr(7, text.size() - 8) + "]}";
    }
    if (text.rfind('{', 0) != 0 || text.find("\"shape\":") == std::string::npos)
    {
        return std::nullopt;
    }
    const std::unique_ptr<json_object, int (*)(json_object *)> root(json_tokener_parse(text.c_str()), json_object_put);
    json_object *const shape = member(root.get(), "shape", json_type_array);
    json_object *const scales = member(root.get(), "axis_scales", json_type_array);
    // NumPy's limit.
    if (shape == nullptr || json_object_array_length(shape) > 64)
    {
        return std::nullopt;
    }
    Shaped shaped{{}, text_member(root.get(), "axes"), text_member(root.get(), "name")};
    shaped.is_truncated = json_object_get_boolean(member(root.get(), "truncated", json_type_boolean)) != 0;
    shaped.letters = shaped.letters.size() == json_object_array_length(shape) ? shaped.letters : "";
    for (size_t i = 0; i < json_object_array_length(shape); ++i)
    {
        shaped.axes.push_back({shaped.letters.empty() ? AxisName::None : axis_of_letter(shaped.letters[i]),
                               json_object_get_uint64(json_object_array_get_idx(shape, i)),
                               scales != nullptr ? scale_of(json_object_array_get_idx(scales, i)) : std::nullopt});
    }
    return shaped;
}

std::optional<Shaped> description_of(const Directory &page)
{
    std::optional<Shaped> shaped;
    for (const std::string &text : page.texts(TIFFTAG_IMAGEDESCRIPTION))
    {
        shaped = shaped ? shaped : parse(text);
    }
    return shaped;
}

/** Finds the rows, columns and channels. Nothing unless a row is a whole number of the pages' rows. */
std::optional<std::vector<ArrayAxis>> name_picture(const Shaped &shaped, const Directory &page, bool may_guess)
{
    const PageForm form = PageForm::of(page);
    const std::vector<ArrayAxis> own = axes_over({}, page);
    std::vector<ArrayAxis> axes = shaped.axes;
    while (axes.size() > 3 && axes.back().size == 1 && axes.rbegin()[1].size == 1 && form.width > 1)
    {
        axes.pop_back();
    }
    // tifffile stores two channels as columns, and more too unless they are RGB. The guess is the one made for .npy.
    const bool has_channels =
        form.channels() > 1 ||
        (axes.size() > 2 && (axes.back().name == AxisName::Channel || (axes.back().size == 1 && form.width > 1) ||
                             (may_guess && shaped.letters.empty() && form.planes() == 1 &&
                              axes.back().size <= ImageReader::max_channels)));
    if (axes.size() < (has_channels ? 3 : 1))
    {
        return std::nullopt;
    }
    const auto columns = axes.rbegin() + (has_channels ? 1 : 0);
    if (count_values(shape_of({axes.rbegin(), columns + 1})) % (uint64_t{form.width} * form.channels()) != 0)
    {
        return std::nullopt;
    }
    axes.back().name = AxisName::Channel;
    auto stored = own.rbegin() + (form.channels() > 1 ? 1 : 0);
    bool is_as_stored = true;
    for (auto axis = columns; axis != axes.rend() && stored != own.rend(); ++axis, ++stored)
    {
        is_as_stored = is_as_stored && axis->size == stored->size;
        const bool is_in_picture = axis - columns < 2;
        axis->name = is_in_picture || (is_as_stored && shaped.letters.empty()) ? stored->name : axis->name;
        axis->scale = is_as_stored && !axis->scale ? stored->scale : axis->scale;
    }
    for (size_t i = 0; may_guess && i < std::min(axes.size(), shaped.letters.size()); ++i)
    {
        const char letter = shaped.letters[i];
        const AxisName given =
            letter == 'Y' ? AxisName::Row : (letter == 'X' ? AxisName::Column : axis_of_letter(letter));
        axes[i].given_name = given != AxisName::None && given != axes[i].name ? std::optional(given) : std::nullopt;
    }
    return axes;
}
} // namespace

std::vector<Series> shaped_series(Contents &contents)
{
    std::vector<Series> all;
    size_t index = 0;
    while (index < contents.pages.size())
    {
        const PageEntry &entry = contents.pages[index];
        if (!entry.is_image)
        {
            ++index;
            continue;
        }
        const Directory page(contents.file, entry.directory);
        const std::optional<Shaped> shaped = description_of(page);
        if (!shaped)
        {
            break;
        }
        const PageForm &form = entry.form;
        const uint64_t values = count_values(shape_of(shaped->axes));
        const uint64_t page_values = saturating_product({form.planes(), form.height, form.width, form.channels()});
        const uint64_t images = values % page_values == 0 ? values / page_values : 0;
        auto runs = images > 0 ? contents.take(index, images, shaped->is_truncated) : std::nullopt;
        if (!runs)
        {
            contents.pass_over("the shape " + shape_text(shape_of(shaped->axes)) +
                                   " in its description is not that of its pages",
                               shaped->letters.find('C') != std::string::npos);
            break;
        }
        all.push_back(series_of(name_picture(*shaped, page, !contents.takes_pages_as_frames)
                                    .value_or(axes_over({{AxisName::None, images}}, page)),
                                std::move(*runs)));
        all.back().name = shaped->name;
        all.back().loose_form = shaped->name.empty() ? std::optional(form) : std::nullopt;
        all.back().is_reduced = entry.is_reduced;
    }
    for (Series &series : all.empty() ? std::vector<Series>() : group_pages(contents, index))
    {
        all.push_back(std::move(series));
    }
    return all;
}
} // namespace clstat::io::tiff
