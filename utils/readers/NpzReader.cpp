#include "utils/readers/NpyHeader.h"
#include "utils/readers/Parts.h"
#include "utils/readers/Readers.h"
#include "utils/readers/Unpacker.h"
#include "utils/Shape.h"
#include "utils/Words.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

namespace clstat::io
{
namespace
{
struct Member
{
    /** Among all of the ZIP file's. */
    size_t number;
    /** As NumPy calls it, without ".npy". */
    std::string name;
    /** Nothing if it is not an array of numbers. */
    std::optional<NpyHeader> header{};

    bool is_image() const
    {
        return header && header->shape.size() >= 2;
    }

    std::string describe() const
    {
        return "[" + name + "] " +
               (header ? shape_text(header->shape) + " " + header->sample_type.name() : "(unreadable)");
    }
};

std::vector<Member> list_arrays(const InputFile &file)
{
    const std::string extension = ".npy";
    std::vector<Member> members;
    Unpacker zip(file);
    for (size_t number = 0; const std::optional<std::string> name = zip.next_member(); ++number)
    {
        const size_t length = name->size() - std::min(name->size(), extension.size());
        if (name->substr(length) != extension)
        {
            continue;
        }
        members.push_back({number, name->substr(0, length)});
        const InputFile start = InputFile::holding(file.name(), zip.read_block());
        try
        {
            members.back().header = read_npy_header(start);
        }
        catch (const FileError &)
        {
            // Text or objects beside the images do no harm.
        }
    }
    return members;
}

std::vector<Member> choose(const InputFile &file, const std::optional<std::string> &part)
{
    const std::vector<Member> all = list_arrays(file);
    if (all.empty())
    {
        file.fail("this is a ZIP file, and no .npz: it holds no .npy file");
    }
    const auto those = [&all](const auto &is_wanted)
    {
        std::vector<Member> some;
        std::copy_if(all.begin(), all.end(), std::back_inserter(some), is_wanted);
        return some;
    };
    std::vector<Member> chosen =
        !part || part == "*"
            ? those([&](const Member &member) { return member.is_image() || all.size() == 1; })
            : those([&](const Member &member) { return part == member.name || part == member.name + ".npy"; });
    if (const auto number = to_integer<size_t>(part.value_or("")); chosen.empty() && number && *number < all.size())
    {
        chosen = {all[*number]};
    }
    if (chosen.size() == 1 || (part == "*" && !chosen.empty()))
    {
        return chosen;
    }
    std::vector<std::string> names;
    std::transform(all.begin(), all.end(), std::back_inserter(names), [](const Member &m) { return m.describe(); });
    file.fail(
        (part && chosen.empty() ? "it has no array [" + *part + "]" : "it holds " + counted(all.size(), "array")) +
        "; choose with brackets after the name: " + list_parts(names));
}

/** Appends the values of the member that @p zip is at, and returns their header. */
NpyHeader unpack_values(const InputFile &file, Unpacker &zip, ScratchFile &values)
{
    std::string block = zip.read_block();
    NpyHeader header = read_npy_header(InputFile::holding(file.name(), block));
    block.erase(0, static_cast<size_t>(std::exchange(header.data_offset, 0)));
    uint64_t missing = saturating_product({count_values(header.shape), header.sample_type.bytes});
    // Only the member's end shows whether its checksum is right.
    do
    {
        const auto count = static_cast<size_t>(std::min<uint64_t>(block.size(), missing));
        values.write(values.size(), block.data(), count);
        missing -= count;
        block = zip.read_block();
    } while (!block.empty());
    if (missing > 0)
    {
        file.fail("the array is truncated: it has fewer values than its shape " + shape_text(header.shape));
    }
    return header;
}

bool are_alike(const NpyHeader &a, const NpyHeader &b)
{
    return a.shape == b.shape && a.sample_type == b.sample_type && a.swapped == b.swapped && !a.fortran_order &&
           !b.fortran_order;
}
} // namespace

std::unique_ptr<ImageReader> open_npz(InputFile file, const ReadOptions &options)
{
    const InputFile packed = std::move(file);
    const std::vector<Member> members = choose(packed, options.part);
    Unpacker zip(packed);
    ScratchFile values(packed.name());
    NpyHeader header;
    size_t passed = 0;
    for (const Member &member : members)
    {
        if (&member != &members[0] && !are_alike(*members[0].header, *member.header))
        {
            packed.fail("arrays must have one shape and type, and C order, to be frames; these are " +
                        list_parts({members[0].describe(), member.describe()}));
        }
        for (; passed <= member.number; ++passed)
        {
            zip.next_member();
        }
        header = unpack_values(packed, zip, values);
    }
    ReadOptions of_array = options;
    if (members.size() > 1)
    {
        // The new axis counts frames, however narrow they are.
        of_array.axis_order =
            header.shape.size() == 2 && options.axis_order == AxisOrder::Guess ? AxisOrder::Planes : options.axis_order;
        header.shape.insert(header.shape.begin(), members.size());
    }
    std::unique_ptr<ImageReader> image = open_array(InputFile(packed.name(), std::move(values)), header, of_array);
    image->mark_unseekable();
    return image;
}
} // namespace clstat::io
