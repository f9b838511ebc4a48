#include "tools/clstat/usage/Subcommands.h"

#include "utils/CreateImage.h"
#include "utils/OpenImage.h"

namespace clstat::cli
{
namespace
{
void add_stack_options(Subcommand &app, StackOptions &options)
{
    app.positional("FILE", options.files, "Files or folders, which stack on axis 0: " + io::readable_formats());
    add_input_options(app, options.input);
}

void add_clipping_rules(Subcommand &app, ClipOptions &options)
{
    using namespace arm_compute;
    app.option({"--sigma", "S", "Reject values more than S spreads from the centre (default 3)"}, options.sigma,
               parse_sigma);
    app.option({"--sigma-lower", "S", "The same, only below the centre; inf rejects none"}, options.sigma_lower,
               parse_sigma);
    app.option({"--sigma-upper", "S", "The same, only above"}, options.sigma_upper, parse_sigma);
    app.option({"--max-iters", "N|none", "Stop after N iterations (default 5), or only when nothing changes"},
               options.clip.max_iterations, parse_iterations);
    add_center_and_spread(app, options.clip.center, options.clip.spread, options.has_rule);
    app.option({"--final-mask", "RULE",
                "cumulative (default): rejected stays rejected; last-bounds: as astropy along an axis"},
               options.clip.final_mask,
               [](const std::string &text) {
                   return parse_either(text, "cumulative", "last-bounds") ? FinalMask::LastBounds
                                                                          : FinalMask::Cumulative;
               });
    add_frame_corrections(app, options.correction);
}

} // namespace

void add_reduce(Parser &parser)
{
    Subcommand app = parser.add("reduce", "A sum, mean, median or other statistic along axes");
    ReduceOptions &options = app.bind(run_reduce);
    app.option(
        {"--axis", "AXIS,...|all", "To remove: t, z, c, y, x, or numbers as in NumPy; 'all' keeps only channels"},
        options.axis, parse_axes);
    app.option({"--op", "NAME", "count, sum, mean, stddev, min, max, argmin, argmax, median, mad or quantile"},
               options.operation, parse_reduce_operation);
    app.option({"-o,--output", "OUT", io::writable_formats()}, options.output, as_typed);
    for (const char *const name : {"--axis", "--op", "--output"})
    {
        app.require(name);
    }
    app.option({"--ddof", "N", "For stddev: divide by count - N (default 0)"}, options.ddof, parse_count);
    app.option({"--quantile", "Q,...", "For quantile: from 0 to 1. Several make a new first axis"}, options.quantiles,
               parse_quantiles);
    app.option({"--method", "NAME", "For quantile: linear (default), lower, higher or nearest"}, options.method,
               parse_quantile_method);
    add_stack_options(app, options);
    add_device_option(app, options);
    app.examples("Examples:\n"
                 "  clstat reduce frames/*.png --axis 0 --op median -o background.png\n"
                 "  clstat reduce cells.ome.tif --axis z --op max -o projection.tif\n"
                 "  clstat reduce image.npy --axis 1 --op stddev --ignore -1 -o each_row.npy\n"
                 "  clstat reduce cube.npy --axis 1,2 --op quantile --quantile 0.01,0.99 -o each_frame.npy");
}

void add_clip(Parser &parser)
{
    Subcommand app = parser.add("clip", "Reject outliers by sigma clipping, and describe what is left");
    ClipOptions &options = app.bind(run_clip);
    app.option(
        {"--axis", "AXIS,...|all", "t, z, c, y, x, or numbers as in NumPy (default: the frames' first axis, or all)"},
        options.axis, parse_axes);
    app.flag("--per-frame", options.per_frame, "Clip all of each frame on its own");
    add_region_options(app, options.regions);
    add_clipping_rules(app, options);
    app.option({"-o,--output", "OUT", "Write the mean of what is left, as " + io::writable_formats()}, options.mean,
               as_typed);
    app.option({"--median", "OUT", "Write its median"}, options.median, as_typed);
    app.option({"--stddev", "OUT", "Write its standard deviation"}, options.stddev, as_typed);
    app.option({"--ddof", "N", "Divide that one's variance by count - N (default 0)"}, options.clip.ddof, parse_count);
    app.option({"--count", "OUT", "Write the number of values left"}, options.count, as_typed);
    app.option({"--lower", "OUT", "Write the last lower bound"}, options.lower, as_typed);
    app.option({"--upper", "OUT", "Write the last upper bound"}, options.upper, as_typed);
    app.option({"--rejected", "OUT", "Write the mask of rejected values; bad%03d.png gives a file a frame"},
               options.rejected, as_typed);
    app.option({"--preview", "OUT.png", "Draw the result with its contrast stretched, and rejected pixels in red"},
               options.preview, as_typed);
    add_stack_options(app, options);
    options.input.selection.nan_policy = arm_compute::NanPolicy::Omit;
    app.reword({"--nan", "omit", "NaN and infinities are always left out"});
    add_common_options(app, options);
    app.examples("Examples:\n"
                 "  clstat clip image.png    # the level and the noise of the background\n"
                 "  clstat clip exposures/ --offset median -o combined.fits\n"
                 "  clstat clip regrouped.npy --axis 0 --ignore -1 -o profile.npy --rejected peaks.png");
}
} // namespace clstat::cli
