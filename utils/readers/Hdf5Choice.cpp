#include "utils/readers/Hdf5Choice.h"

#include "utils/readers/Hdf5Dataset.h"
#include "utils/readers/Parts.h"
#include "utils/Words.h"

#include <algorithm>
#include <fnmatch.h>
#include <iterator>
#include <set>
#include <utility>

namespace clstat::io::hdf5
{
namespace
{
std::string path_in(const Object &group, const std::string &name)
{
    return (group.path() == "/" ? "" : group.path()) + "/" + name;
}

bool matches(const std::string &pattern, const std::string &path)
{
    return fnmatch(pattern.c_str(), path.c_str(), 0) == 0;
}

std::vector<std::string> signal_paths(const Object &group)
{
    std::vector<std::string> paths = signal_of(group);
    std::transform(paths.begin(), paths.end(), paths.begin(), [&](const auto &name) { return path_in(group, name); });
    return paths;
}

struct Candidate
{
    std::string path;
    std::string text;
    /** Empty for a link that leads nowhere, which may have led to an image. */
    std::string identity{};
    size_t rank{2};
};

/** All that is below a group, in natural order. */
struct Contents
{
    std::vector<Candidate> datasets;
    /** Of each NXdata group. */
    std::vector<std::vector<std::string>> signals;

    explicit Contents(const Object &top)
    {
        std::set<std::string> seen{top.identity()};
        // Each is a group and the name of a link. The next is at the back.
        std::vector<std::pair<Object, std::string>> pending;
        const auto enter_group = [&](const Object &group)
        {
            const std::vector<std::string> links = group.links();
            std::transform(links.rbegin(), links.rend(), std::back_inserter(pending),
                           [&](const std::string &link) { return std::pair(group, link); });
            if (std::vector<std::string> signal = signal_paths(group); !signal.empty())
            {
                signals.push_back(std::move(signal));
            }
        };
        for (enter_group(top); !pending.empty();)
        {
            const auto [group, link] = std::move(pending.back());
            pending.pop_back();
            try
            {
                const std::optional<Object> object = group.find(link);
                if (const std::optional<Dataset> dataset = Dataset::of(object))
                {
                    datasets.push_back(
                        {object->path(), dataset->describe(), object->identity(), dataset->shape().size()});
                }
                else if (object && object->is_group() && seen.insert(object->identity()).second)
                {
                    enter_group(*object);
                }
            }
            catch (const Error &)
            {
                datasets.push_back({path_in(group, link), path_in(group, link) + " (cannot be opened)"});
            }
        }
    }

    /** Each once, though several links lead to it. */
    template <typename Test>
    std::vector<Candidate> those(const Test &is_wanted) const
    {
        std::set<std::string> seen;
        std::vector<Candidate> some;
        std::copy_if(datasets.begin(), datasets.end(), std::back_inserter(some),
                     [&](const Candidate &one)
                     { return is_wanted(one) && (one.identity.empty() || seen.insert(one.identity).second); });
        return some;
    }

    /** Those of two or more axes, or if there are none, the others. */
    std::vector<Candidate> images() const
    {
        const std::vector<Candidate> found = those([](const Candidate &one) { return one.rank >= 2; });
        return found.empty() ? those([](const Candidate & /*one*/) { return true; }) : found;
    }
};

[[noreturn]] void ask_for_choice(const std::string &cause, const std::vector<Candidate> &candidates)
{
    std::vector<std::string> texts;
    std::transform(candidates.begin(), candidates.end(), std::back_inserter(texts),
                   [](const auto &one) { return one.text; });
    throw Error(texts.empty() ? "it holds no dataset of numbers"
                              : cause + "; choose with brackets after the name, as in [" + candidates[0].path +
                                    "]: " + list_parts(texts));
}

Choice among_others(std::vector<std::string> paths, bool has_others)
{
    const std::string taken = without_controls(paths[0] + (paths.size() > 1 ? " to " + paths.back() : ""));
    return {std::move(paths),
            has_others ? std::optional("taking " + taken + "; brackets after the name choose another dataset")
                       : std::nullopt};
}

Choice default_in(const Object &top)
{
    // The attribute "default" leads from the root to an entry, perhaps to a subentry, and to its data.
    std::optional<Object> group = top;
    bool has_others = false;
    for (int step = 0; group && step < 8; ++step)
    {
        if (std::vector<std::string> paths = signal_paths(*group); !paths.empty())
        {
            return among_others(std::move(paths), has_others);
        }
        const std::string next = group->text("default");
        has_others = has_others || group->links().size() > 1;
        group = next.empty() ? std::nullopt : group->find(next);
    }

    const Contents contents(top);
    const std::vector<Candidate> images = contents.images();
    std::set<std::string> firsts;
    for (const std::vector<std::string> &signal : contents.signals)
    {
        firsts.insert(signal[0]);
    }
    const std::vector<Candidate> signals =
        contents.those([&](const Candidate &one) { return one.rank >= 2 && firsts.count(one.path) != 0; });
    for (const std::vector<std::string> &signal : contents.signals)
    {
        if (signals.size() == 1 && signal[0] == signals[0].path)
        {
            return among_others(signal, images.size() > signal.size());
        }
    }
    if (images.size() != 1)
    {
        ask_for_choice("it holds " + counted(images.size(), "dataset") + " that may be meant", images);
    }
    return {{images[0].path}};
}
} // namespace

std::vector<std::string> signal_of(const Object &group)
{
    const std::string signal = group.text("signal");
    if (signal.empty() && group.text("NX_class") != "NXdata" && group.path() != "/entry/data")
    {
        return {};
    }
    const std::vector<std::string> links = group.links();
    const auto has = [&](const std::string &name)
    {
        return std::find(links.begin(), links.end(), name) != links.end();
    };
    std::vector<std::string> numbered;
    std::copy_if(links.begin(), links.end(), std::back_inserter(numbered),
                 [](const std::string &name) { return matches("data_[0-9][0-9][0-9][0-9][0-9][0-9]", name); });
    if (has(signal) && std::find(numbered.begin(), numbered.end(), signal) == numbered.end())
    {
        return {signal};
    }
    if (!numbered.empty() && !has("data"))
    {
        return numbered;
    }
    // Before 2014, NeXus marked the dataset itself.
    for (const Object &member : group.members())
    {
        if (member.text("signal") == "1" || member.numbers("signal") == std::vector{1.0})
        {
            return {member.name()};
        }
    }
    return has("data") ? std::vector<std::string>{"data"} : std::vector<std::string>();
}

bool has_image(const Object &root)
{
    const std::vector<Candidate> images = Contents(root).images();
    return !images.empty() && images[0].rank >= 2;
}

Choice choose_datasets(const Object &root, const std::optional<std::string> &part)
{
    if (const std::optional<Object> named = root.find(part.value_or("")))
    {
        return named->is_group() ? default_in(*named) : Choice{{named->path()}};
    }
    const Contents contents(root);
    const std::vector<Candidate> images = contents.images();
    if (const auto number = to_integer<size_t>(*part); number && *number < images.size())
    {
        return {{images[*number].path}};
    }
    const bool is_pattern = part->find('*') != std::string::npos;
    const std::vector<Candidate> found = contents.those(
        [&](const Candidate &one)
        { return (one.rank >= 2 || !is_pattern) && (matches(*part, one.path) || matches("*/" + *part, one.path)); });
    if (found.empty() || (found.size() > 1 && !is_pattern))
    {
        ask_for_choice("it has " + std::string(found.empty() ? "no" : "more than one") + " dataset [" + *part + "]",
                       found.empty() ? images : found);
    }
    Choice choice;
    std::transform(found.begin(), found.end(), std::back_inserter(choice.paths),
                   [](const auto &one) { return one.path; });
    return choice;
}
} // namespace clstat::io::hdf5
