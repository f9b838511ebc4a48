// OME-TIFF: XML that names the file and the page of each plane.
#include "utils/FileNames.h"
#include "utils/readers/Parts.h"
#include "utils/readers/TiffSeries.h"
#include "utils/Shape.h"
#include "utils/Words.h"

#include <pugixml.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>
#include <stdexcept>
#include <utility>

namespace clstat::io::tiff
{
namespace
{
using Node = pugi::xml_node;
constexpr auto advice = "; --layout thw reads this file's pages as frames";

/** The XML makes no sense. */
struct Flaw : std::runtime_error
{
    using std::runtime_error::runtime_error;
};

/** Without the prefix of its namespace. */
std::string name_of(Node node)
{
    const std::string name = node.name();
    return name.substr(name.find(':') + 1);
}

std::vector<Node> children(Node parent, const std::string &name)
{
    std::vector<Node> all;
    std::copy_if(parent.begin(), parent.end(), std::back_inserter(all), [&](Node n) { return name_of(n) == name; });
    return all;
}

Node child(Node parent, const std::string &name)
{
    return parent.find_child([&](Node node) { return name_of(node) == name; });
}

uint32_t count_of(Node node, const std::string &attribute, uint32_t otherwise)
{
    const pugi::xml_attribute found = node.attribute(attribute.c_str());
    const std::optional<uint32_t> value = found.empty() ? otherwise : to_integer<uint32_t>(trimmed(found.value()));
    return value ? *value : throw Flaw("has a wrong " + attribute);
}

/** Planes that are pages in a row. */
struct Stretch
{
    uint64_t first_plane;
    /** Empty for the file that was named. */
    std::string file_name;
    std::string uuid;
    uint32_t first_page;
    /** 0 for as many as the file has. */
    uint32_t planes;
};

/** Of a file beside the one that was named. A description may not lead out of its folder. */
std::string needed_path(const File &file, const std::string &file_name)
{
    namespace fs = std::filesystem;
    const fs::path name = fs::path(file_name).lexically_normal();
    const fs::path path = fs::path(PartName(file.name()).path).parent_path() / name;
    std::error_code error;
    if (name.is_absolute() || name.empty() || *name.begin() == ".." || !fs::is_regular_file(path, error))
    {
        file.fail("its OME-XML calls for " + without_controls(file_name.substr(0, 255)) +
                  ", which is not in its folder" + advice);
    }
    return path == "-" ? "./-" : path.string();
}

/** The files of one OME-TIFF, each listed when it is first needed. */
class Members
{
public:
    explicit Members(const Contents &contents) : _file(contents.file), _members{{"", {nullptr, contents.pages}}}
    {
    }

    std::vector<PageRun> find_pages(std::vector<Stretch> stretches, uint64_t planes)
    {
        std::stable_sort(stretches.begin(), stretches.end(),
                         [](const Stretch &a, const Stretch &b) { return a.first_plane < b.first_plane; });
        std::vector<PageRun> runs;
        // No file gives more planes than it has pages.
        std::map<std::string, size_t> taken;
        for (const Stretch &stretch : stretches)
        {
            const Member &member = member_of(stretch);
            const uint64_t end = std::min<uint64_t>(
                stretch.planes != 0 ? uint64_t{stretch.first_page} + stretch.planes : UINT64_MAX, member.pages.size());
            // Where stretches overlap, the first holds.
            for (uint64_t page = stretch.first_page + (runs.size() - stretch.first_plane);
                 stretch.first_plane <= runs.size() && page < end && runs.size() < planes &&
                 taken[stretch.file_name]++ < member.pages.size();
                 ++page)
            {
                const PageEntry &entry = member.pages[static_cast<size_t>(page)];
                runs.push_back({entry.directory, entry.mask, 1, member.path});
            }
        }
        if (runs.size() < planes)
        {
            _file.fail("its OME-XML calls for " + counted(planes, "plane") + ", but plane " +
                       std::to_string(runs.size()) + " has no page" + advice);
        }
        return runs;
    }

private:
    struct Member
    {
        std::shared_ptr<const std::string> path;
        std::vector<PageEntry> pages;
    };

    const Member &member_of(const Stretch &stretch)
    {
        if (_members.count(stretch.file_name) == 0)
        {
            const auto path = std::make_shared<const std::string>(needed_path(_file, stretch.file_name));
            const Contents other{InputFile(*path)};
            // A file of that name from another acquisition would pass for the right one.
            const std::string xml = ome_xml(other.descriptions).value_or("");
            if (xml.find("urn:uuid:") != std::string::npos && xml.find(stretch.uuid) == std::string::npos)
            {
                _file.fail(without_controls(*path) + " belongs to another OME-TIFF" + advice);
            }
            _members[stretch.file_name] = {path, other.pages};
        }
        return _members.at(stretch.file_name);
    }

    File _file;
    std::map<std::string, Member> _members;
};

class Document
{
public:
    Document(Contents &contents, const std::string &xml)
        : _contents(contents), _members(std::make_shared<Members>(contents))
    {
        load(xml);
        _uuid = _root.attribute("UUID").value();
        _name = std::filesystem::path(PartName(contents.file.name()).path).filename().string();
        if (const Node pointer = child(_root, "BinaryOnly"))
        {
            // The XML is in another TIFF, or in a file of its own.
            _home = pointer.attribute("MetadataFile").value();
            const InputFile other(contents.describing_files.emplace_back(needed_path(contents.file, _home)));
            const std::string head = other.read_up_to(0, 2);
            load(head == "II" || head == "MM" ? ome_xml(Contents(other).descriptions).value_or("")
                                              : other.read_up_to(0, uint64_t{1} << 28U));
        }
        std::set<std::string> names;
        for (const Node image : children(_root, "Image"))
        {
            for (const Node data : children(child(image, "Pixels"), "TiffData"))
            {
                names.insert(child(data, "UUID").attribute("FileName").value());
            }
        }
        // Without a UUID, the only file that is named must be this one, even if it has been renamed.
        _name = _uuid.empty() && _home.empty() && names.size() == 1 ? *names.begin() : _name;
        for (const Node annotation : child(_root, "StructuredAnnotations"))
        {
            _modulo[annotation.attribute("ID").value()] = child(child(annotation, "Value"), "Modulo");
        }
    }

    std::vector<Series> series() const
    {
        std::vector<Series> all;
        for (const Node image : children(_root, "Image"))
        {
            if (!child(child(image, "Pixels"), "TiffData").empty())
            {
                all.push_back(series_of_image(image));
            }
        }
        return all.empty() ? throw Flaw("describes no pages") : all;
    }

private:
    void load(const std::string &xml)
    {
        // pugixml neither expands a document's own entities nor fetches anything.
        const pugi::xml_parse_result result = _document.load_string(xml.c_str());
        _root = child(_document, "OME");
        if (!result || !_root)
        {
            throw Flaw("is not well formed");
        }
    }

    /** @p letters name the axes of the planes, the slowest first. */
    std::vector<Stretch> stretches_of(Node pixels, const std::string &letters, const std::vector<ArrayAxis> &axes) const
    {
        std::vector<Stretch> all;
        for (const Node data : children(pixels, "TiffData"))
        {
            const Node file = child(data, "UUID");
            Stretch stretch{0, file.attribute("FileName").as_string(_home.c_str()), trimmed(file.text().get()),
                            count_of(data, "IFD", 0),
                            count_of(data, "PlaneCount", count_of(data, "NumPlanes", data.attribute("IFD") ? 1 : 0))};
            bool is_inside = true;
            for (size_t i = 0; i < letters.size(); ++i)
            {
                const uint32_t index = count_of(data, std::string("First") + letters[i], 0);
                is_inside = is_inside && index < axes[i].size;
                stretch.first_plane = stretch.first_plane * axes[i].size + index;
            }
            // A file that was renamed is still known by its UUID.
            const bool is_this = (!_uuid.empty() && stretch.uuid == _uuid) || stretch.file_name == _name;
            stretch.file_name = is_this ? "" : stretch.file_name;
            all.insert(all.end(), is_inside ? 1 : 0, stretch);
        }
        return all;
    }

    /** A "modulo" annotation hides a further axis, such as lifetimes or angles, in one of the three. */
    std::vector<ArrayAxis> unfolded(Node image, const std::string &letters, const std::vector<ArrayAxis> &folded) const
    {
        Node modulo;
        for (const Node reference : children(image, "AnnotationRef"))
        {
            const auto found = _modulo.find(reference.attribute("ID").value());
            modulo = found != _modulo.end() && !found->second.empty() ? found->second : modulo;
        }
        std::vector<ArrayAxis> axes;
        for (size_t i = 0; i < letters.size(); ++i)
        {
            const Node along = child(modulo, std::string("ModuloAlong") + letters[i]);
            const double step = along.attribute("Step").as_double(1);
            const double span = along.attribute("End").as_double() - along.attribute("Start").as_double();
            const double count = along.attribute("Start") && step != 0
                                     ? std::round(span / step) + 1
                                     : static_cast<double>(children(along, "Label").size());
            const uint64_t inner = count >= 1 && count <= UINT32_MAX ? static_cast<uint64_t>(count) : 1;
            const uint64_t size = folded[i].size % inner == 0 ? inner : 1;
            // Wavelengths and the like within the channels must not be mixed either.
            const bool are_channels = letters[i] == 'C' && size == folded[i].size;
            axes.push_back({folded[i].name, folded[i].size / size});
            axes.push_back({are_channels ? AxisName::Channel : AxisName::None, size});
        }
        return axes;
    }

    Series series_of_image(Node image) const
    {
        const Node pixels = child(image, "Pixels");
        const std::string order = pixels.attribute("DimensionOrder").value();
        if (order.size() != 5 || order.rfind("XY", 0) != 0 ||
            !std::is_permutation(order.begin() + 2, order.end(), "ZCT"))
        {
            throw Flaw("has a wrong DimensionOrder");
        }
        const std::string letters(order.rbegin(), order.rend() - 2);
        const uint32_t samples =
            std::max(count_of(child(pixels, "Channel"), "SamplesPerPixel", _contents.pages[0].form.samples), 1U);
        std::vector<ArrayAxis> leading;
        for (const char letter : letters)
        {
            const uint32_t size = count_of(pixels, std::string("Size") + letter, 1);
            leading.push_back({axis_of_letter(letter), std::max(size / (letter == 'C' ? samples : 1), 1U)});
        }
        const uint64_t planes = count_values(shape_of(leading));
        std::vector<Stretch> stretches = stretches_of(pixels, letters, leading);
        const auto here =
            std::find_if(stretches.begin(), stretches.end(),
                         [this](const Stretch &stretch)
                         { return stretch.file_name.empty() && stretch.first_page < _contents.pages.size(); });

        Series series;
        series.name = image.attribute("Name").value();
        series.is_elsewhere = here == stretches.end();
        const uint64_t page = _contents.pages[series.is_elsewhere ? 0 : here->first_page].directory;
        series.axes = axes_over(unfolded(image, letters, leading), Directory(_contents.file, page));
        for (ArrayAxis &axis : series.axes)
        {
            const bool is_size_stated =
                series.is_elsewhere && (axis.name == AxisName::Row || axis.name == AxisName::Column);
            axis.size =
                is_size_stated ? count_of(pixels, axis.name == AxisName::Row ? "SizeY" : "SizeX", 0) : axis.size;
        }
        const auto scale = [&](AxisName axis, const std::string &attribute, const char *unit, double first)
        {
            series.scale(axis, to_number(pixels.attribute(attribute.c_str()).value()),
                         pixels.attribute((attribute + "Unit").c_str()).as_string(unit), first);
        };
        scale(AxisName::Column, "PhysicalSizeX", "um", 0.5);
        scale(AxisName::Row, "PhysicalSizeY", "um", 0.5);
        scale(AxisName::Depth, "PhysicalSizeZ", "um", 0);
        scale(AxisName::Time, "TimeIncrement", "s", 0);
        series.find_pages = [members = _members, stretches = std::move(stretches), planes]
        {
            return members->find_pages(stretches, planes);
        };
        return series;
    }

    const Contents &_contents;
    std::shared_ptr<Members> _members;
    pugi::xml_document _document;
    Node _root;
    /** Of the file that was named. */
    std::string _uuid;
    std::string _name;
    /** The file that holds the XML, if that is another. */
    std::string _home;
    /** By their annotations' IDs. */
    std::map<std::string, Node> _modulo;
};
} // namespace

std::optional<std::string> ome_xml(const std::vector<std::string> &descriptions)
{
    for (const std::string &text : descriptions)
    {
        const size_t start = text.find_first_not_of("\xef\xbb\xbf \t\r\n");
        if (start != std::string::npos && text[start] == '<' &&
            (text.find("<OME") != std::string::npos || text.find(":OME ") != std::string::npos))
        {
            return text;
        }
    }
    return std::nullopt;
}

std::vector<Series> ome_series(Contents &contents)
{
    const std::optional<std::string> xml =
        contents.takes_pages_as_frames ? std::nullopt : ome_xml(contents.descriptions);
    try
    {
        return xml ? Document(contents, *xml).series() : std::vector<Series>();
    }
    catch (const Flaw &flaw)
    {
        // Micro-Manager also writes ImageJ's description.
        contents.pass_over(std::string("its OME-XML ") + flaw.what(), !contents.description("ImageJ="));
        return {};
    }
}
} // namespace clstat::io::tiff
