#include "tools/clstat/commands/StatsInputs.h"

#include "utils/FileNames.h"

namespace clstat::cli
{
namespace
{
/** What a file adds to a stack. */
struct Share
{
    /** Along the first axis, of which --frames takes a slice. */
    size_t length{1};
    size_t frames{1};
};

/** A file that cannot be opened counts as one frame. Its fault is reported if that is selected. */
Share share_of(const std::string &path, FrameOptions options)
{
    options.read.omits_notices = true;
    try
    {
        const ShownImage image(path, options);
        return {static_cast<size_t>(length_in_stack(image.description(), options.read.axis_order).value_or(1)),
                image.layout().frames};
    }
    catch (const io::FileError &)
    {
        return {};
    }
}

void add_sequence(std::vector<StatsInput> &inputs, const std::string &name, const std::vector<std::string> &files,
                  const FrameOptions &options)
{
    std::vector<size_t> starts{0};
    std::vector<size_t> first_frames{0};
    for (const std::string &path : files)
    {
        const Share share = share_of(path, options);
        starts.push_back(starts.back() + share.length);
        first_frames.push_back(first_frames.back() + share.frames);
    }
    const FrameRange selected = select_frames(name, starts.back(), options.frames);
    for (size_t i = 0; i < files.size(); ++i)
    {
        const size_t before =
            (std::max(starts[i], selected.first) - selected.first + selected.step - 1) / selected.step;
        const size_t end = std::min(starts[i + 1], selected[selected.count - 1] + 1);
        if (selected[before] < end)
        {
            const FrameSlice own{static_cast<int64_t>(selected[before] - starts[i]),
                                 static_cast<int64_t>(end - starts[i]), static_cast<int64_t>(selected.step)};
            const bool is_whole = starts[i + 1] - starts[i] == 1;
            inputs.push_back(
                {files[i], is_whole ? FrameSlice() : own, SequencePlace{first_frames[i], first_frames.back()}});
        }
    }
}
} // namespace

std::vector<StatsInput> list_inputs(const StatsOptions &options)
{
    std::vector<StatsInput> inputs;
    for (const std::string &name :
         options.total ? io::without_linked(options.files, options.input.read) : options.files)
    {
        try
        {
            const std::vector<std::string> files = files_of(name, options.input.read);
            files.size() == 1 ? inputs.push_back({files[0], options.input.frames})
                              : add_sequence(inputs, name, files, options.input);
        }
        catch (const io::FileError &)
        {
            inputs.push_back({name, {}, {}, std::current_exception()});
        }
    }
    return inputs;
}
} // namespace clstat::cli
