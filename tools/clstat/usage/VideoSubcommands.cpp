#include "tools/clstat/usage/Subcommands.h"

#include "arm_compute/core/VideoDenoiseInfo.h"
#include "utils/CreateImage.h"
#include "utils/OpenImage.h"

namespace clstat::cli
{
namespace
{
void add_sequence_options(Subcommand &app, SequenceOptions &options)
{
    app.positional("FILE", options.files, "Files or folders, in order: " + io::readable_formats());
    add_frame_options(app, options);
}

/** @p defaults is a PatchSearchInfo or a VideoDenoiseInfo, and @p info has members of the same names. */
template <typename Info, typename Defaults>
void add_search_options(Subcommand &app, Info &info, const Defaults &defaults)
{
    const auto with_default = [](const std::string &text, unsigned int value)
    {
        return text + " (default " + std::to_string(value) + ")";
    };
    app.option({"--patch", "P", with_default("Width of a patch, up to 63", defaults.patch_width)}, info.patch_width,
               count_up_to(63));
    app.option({"--window", "W", with_default("Width of the search window, up to 127", defaults.window_width)},
               info.window_width, count_up_to(127));
    app.option({"--past", "N", with_default("Earlier frames to search", defaults.past_frames)}, info.past_frames,
               parse_count);
    app.option({"--future", "N", with_default("Later frames to search", defaults.future_frames)}, info.future_frames,
               parse_count);
}

} // namespace

void add_match(Parser &parser)
{
    using arm_compute::PatchDistance;
    using arm_compute::PatchTies;
    Subcommand app = parser.add("match", "For each patch of a frame, the most similar ones in nearby frames");
    MatchOptions &options = app.bind(run_match);
    arm_compute::PatchSearchInfo &search = options.search;
    add_sequence_options(app, options.video);
    app.option({"--frame", "T", "The frame of the queries, from 0 (default: the middle one)"}, options.frame,
               parse_count);
    add_search_options(app, search, search);
    app.option({"--step", "S", "Pixels between queries (default 1)"}, search.step, count_up_to(UINT32_MAX));
    app.option({"--roi", "X,Y,W,H", "Take only the queries inside this rectangle"}, search.region, parse_region);
    app.option({"--norm", "l2|l1", "Sum the squared differences (default), or the absolute ones"}, search.distance,
               [](const std::string &text)
               { return parse_either(text, "l2", "l1") ? PatchDistance::L1 : PatchDistance::L2Squared; });
    app.option({"--best", "K", "The K best of all frames, up to 32 (default: the best of each frame)"}, search.best,
               count_up_to(32));
    app.option({"--max-distance", "D", "Report matches further away than this as missing"}, search.max_distance,
               parse_non_negative_number);
    app.option({"--ties", "first|nearest", "Which of equal matches wins: the first (default), or the least moved"},
               search.ties,
               [](const std::string &text)
               { return parse_either(text, "first", "nearest") ? PatchTies::SmallestDisplacement : PatchTies::First; });
    app.flag("--half", search.half_precision, "Approximate in half precision, on devices that have it");
    app.option({"-o,--output", "OUT.npy", "Write int32 [rows, columns, neighbours, 3]: frame, y, x; -1 if missing"},
               options.output, as_typed);
    app.option({"--distances", "OUT.npy", "Write the distances, [rows, columns, neighbours]"}, options.distances,
               as_typed);
    app.option({"--plot", "OUT.png", "Draw the motion, as .png or .svg"}, options.plot, as_typed);
    add_common_options(app, options);
    app.examples("Examples:\n"
                 "  clstat match frames/*.png --frame 7 --patch 15 --plot motion.png\n"
                 "  clstat match video.npy --frame 4 --past 4 --future 4 --best 8 -o matches.npy --distances d.npy");
}

void add_denoise(Parser &parser)
{
    Subcommand app = parser.add("denoise", "Remove noise from a video or an image, by non-local means");
    DenoiseOptions &options = app.bind(run_denoise);
    add_sequence_options(app, options.video);
    app.option({"-o,--output", "OUT", io::writable_formats() + "; clean%03d.png gives a file a frame"}, options.output,
               as_typed);
    app.require("--output");
    app.option({"--frame", "T", "Denoise only this frame, from 0"}, options.frame, parse_count);
    app.option({"--sigma", "S", "The noise's standard deviation (default: estimated for each frame)"}, options.sigma,
               parse_non_negative_number);
    app.option({"--strength", "X", "Above 1 removes more noise and more detail (default 1)"}, options.strength,
               parse_positive_number);
    app.flag("--light", options.is_light, "Other defaults for the options below, for live video on a small GPU");
    add_search_options(app, options, arm_compute::VideoDenoiseInfo());
    app.option({"--step", "S", "Pixels between patches (default 4, or half a smaller patch)"}, options.step,
               count_up_to(63));
    app.option({"--best", "K", "Patches in each average, up to 32 (default 32)"}, options.best, count_up_to(32));
    add_common_options(app, options);
    app.examples("Examples:\n"
                 "  clstat denoise photo.png -o clean.png\n"
                 "  clstat denoise noisy.mp4 -o clean.mkv\n"
                 "  clstat denoise camera.mkv --light -o clean.mkv\n"
                 "  clstat denoise noisy/ --sigma 20 -o clean%03d.png");
}
} // namespace clstat::cli
