#include "tools/clstat/usage/Subcommands.h"

#include "utils/CreateImage.h"
#include "utils/OpenImage.h"

#include <algorithm>

namespace clstat::cli
{
namespace
{
using namespace arm_compute;

size_t place_among(const std::string &text, const std::vector<std::string> &words)
{
    const auto found = std::find(words.begin(), words.end(), text);
    std::string listing;
    for (const std::string &word : words)
    {
        listing += (listing.empty() ? "one of " : ", ") + word;
    }
    return found != words.end() ? static_cast<size_t>(found - words.begin()) : throw BadValue(listing);
}

/** "N" or "WIDTH,HEIGHT" */
TileSize parse_sides(const std::string &text)
{
    const auto side = count_up_to(INT32_MAX);
    const size_t comma = text.find_first_of(",x");
    return {side(text.substr(0, comma)), side(comma == std::string::npos ? text : text.substr(comma + 1))};
}

void add_calibrations(Subcommand &app, CombineOptions &options)
{
    CombineInfo &info = options.combine;
    app.option({"--bias", "FILE", "Subtract this master bias"}, options.bias, as_typed);
    app.option({"--dark", "FILE", "Subtract this master dark, scaled to each exposure; with --bias, it holds none"},
               options.dark, as_typed);
    app.option({"--flat", "FILE", "Divide by this master flat, over its mean"}, options.flat, as_typed);
    app.option({"--exposures", "T,...", "The frames' times, or one for all (default: EXPTIME)"}, info.exposures,
               [](const std::string &text)
               { return text == "median" ? throw BadValue("numbers") : parse_offsets(text).values; });
    app.option({"--dark-exposure", "T", "The dark's time (default: EXPTIME)"}, info.dark_exposure,
               parse_positive_number);
    add_frame_corrections(app, info.correction);
    app.option({"--weight-map", "FILE", "Each pixel's weight: one image, or one for each frame"}, options.weight_map,
               as_typed);
    app.option({"--variance", "FILE", "In place of weights: the raw values' variances"}, options.variance, as_typed);
}

void add_rejection(Subcommand &app, CombineOptions &options)
{
    CombineInfo &info = options.combine;
    app.option(
        {"--method", "NAME", "auto (default), ccd, sigma, winsorized, percentile, minmax; or mean or median of all"},
        info.rejection,
        [&options](const std::string &text)
        {
            options.takes_median = text == "median";
            const size_t place =
                place_among(text, {"auto", "ccd", "sigma", "winsorized", "percentile", "minmax", "mean", "median"});
            return options.takes_median ? Rejection::None : static_cast<Rejection>(place);
        });
    app.option({"--sigma", "S", "Reject beyond S sigma (default 4 for auto and ccd, else 3)"}, options.sigma,
               parse_sigma);
    app.option({"--lower", "X", "The limit below: sigmas; a share of the median (0.2); or for minmax a count (1)"},
               info.lower, parse_sigma);
    app.option({"--upper", "X", "The limit above: sigmas; a share of the median (0.1); or for minmax a count (1)"},
               info.upper, parse_sigma);
    app.option({"--grow", "R", "Also reject what lies within R pixels of a rejected value"}, info.grow,
               parse_non_negative_number);
    app.option({"--gain", "G", "For ccd: electrons for each count"}, info.gain, parse_positive_number);
    app.option({"--read-noise", "N", "For ccd: in electrons (default 0)"}, info.read_noise, parse_non_negative_number);
    add_center_and_spread(app, info.center, info.spread, options.has_clipping_rule);
    app.option({"--max-iters", "N|none", "For sigma and winsorized (default 5)"}, info.max_iterations,
               parse_iterations);
}
} // namespace

void add_combine(Parser &parser)
{
    Subcommand app = parser.add("combine", "Calibrate exposures, reject their outliers, and combine them");
    CombineOptions &options = app.bind(run_combine);
    app.positional("FILE", options.files, "Aligned frames, as files or folders: " + io::readable_formats());
    app.option({"-o,--output", "OUT", "FITS, which gets MASK and UNCERT too; or any of " + io::writable_formats()},
               options.output, as_typed);
    app.require("--output");
    add_calibrations(app, options);
    add_rejection(app, options);
    app.option({"--uncertainty", "OUT", "Write the standard error to a file of its own"}, options.uncertainty,
               as_typed);
    app.option({"--count", "OUT", "Write the number of values left"}, options.count, as_typed);
    app.option({"--rejected", "OUT", "Write the mask of rejected values"}, options.rejected, as_typed);
    app.option({"--preview", "OUT.png", "Draw the result with its contrast stretched, and rejected pixels in red"},
               options.preview, as_typed);
    add_input_options(app, options.input);
    app.reword({"--nan", "omit", "NaN and infinities are always left out"});
    add_common_options(app, options);
    app.examples("Examples:\n"
                 "  clstat combine bias/ -o bias.fits\n"
                 "  clstat combine flats/ --bias bias.fits --scale median -o flat.fits\n"
                 "  clstat combine lights/ --bias bias.fits --dark dark.fits --flat flat.fits -o m51.fits");
}

void add_background(Parser &parser)
{
    Subcommand app = parser.add("background", "A map of an image's background, and of its noise");
    BackgroundOptions &options = app.bind(run_background);
    BackgroundInfo &info = options.background;
    app.positional("FILE", options.file, "One image: " + io::readable_formats());
    app.option({"--box", "N|W,H", "The size of the boxes; larger than the sources, and smaller than the sky's changes"},
               info.box, parse_sides);
    app.require("--box");
    app.option({"-o,--output", "OUT", "Write the background, as " + io::writable_formats()}, options.output, as_typed);
    app.option({"--rms", "OUT", "Write its noise"}, options.rms, as_typed);
    app.option({"--estimator", "NAME", "sextractor (default), median, mean or mode"}, info.estimator,
               [](const std::string &text) {
                   return static_cast<BackgroundEstimator>(place_among(text, {"sextractor", "median", "mean", "mode"}));
               });
    app.option({"--rms-estimator", "std|mad", "The standard deviation (default), or 1.4826 x MAD"}, info.rms_estimator,
               [](const std::string &text) {
                   return static_cast<ClipSpread>(place_among(text, {"std", "mad"}));
               });
    app.option({"--sigma", "S", "Clip each box at S deviations from its median (default 3)"}, options.sigma,
               parse_sigma);
    app.option({"--max-iters", "N|none", "Of that clipping (default 10)"}, info.clipping.max_iterations,
               parse_iterations);
    app.option({"--exclude-percentile", "P", "Fill in a box that has lost P percent of its pixels (default 10)"},
               info.exclude_percentile, parse_non_negative_number);
    app.option({"--filter", "N|W,H", "The median filter over the boxes (default 3)"}, info.filter, parse_sides);
    app.option({"--filter-threshold", "X", "Filter only the boxes above X"}, info.filter_threshold, parse_number);
    add_input_options(app, options.input);
    app.reword({"--nan", "omit", "NaN and infinities are always left out"});
    add_common_options(app, options);
    app.examples("Example:\n  clstat background m51.fits --box 64 --exclude galaxy.fits -o sky.fits --rms noise.fits");
}
} // namespace clstat::cli
