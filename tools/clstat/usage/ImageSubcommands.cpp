#include "tools/clstat/usage/Subcommands.h"

#include "utils/OpenImage.h"

namespace clstat::cli
{
void add_stats(Parser &parser)
{
    Subcommand app = parser.add("stats", "Exact statistics of each channel of each image or frame");
    StatsOptions &options = app.bind(run_stats);
    app.positional("FILE", options.files, "A file or a folder: " + io::readable_formats());
    add_input_options(app, options.input);
    app.option({"--ddof", "N", "Divide the variance by count - N (default 0)"}, options.ddof, parse_count);
    app.option({"--percentiles", "P,...", "Also print these exact percentiles, from 0 to 100"}, options.percentiles,
               parse_percentiles);
    app.flag("--sharpness", options.sharpness, "Also print the Laplacian's variance and the Sobel energy");
    add_region_options(app, options.regions);
    app.flag("--total", options.total, "Also print the statistics of all frames and files together");
    app.option({"--plot", "OUT.svg", "Draw the mean and the deviation over the frames"}, options.plot, as_typed);
    add_common_options(app, options);
    app.examples("Examples:\n"
                 "  clstat stats photo.png --percentiles 1,50,99\n"
                 "  clstat stats clip.mp4 --plot brightness.svg\n"
                 "  clstat stats 'exposure.fits[SCI,2]' --as f32\n"
                 "  clstat stats frames.npy --exclude bad_pixels.png --ignore -1 --total --json");
}

void add_compare(Parser &parser)
{
    Subcommand app = parser.add("compare", "Norms of the difference of two images, and their PSNR");
    CompareOptions &options = app.bind(run_compare);
    app.positional("A", options.first, "A file or a folder: " + io::readable_formats());
    app.positional("B", options.second, "The reference, of the same size and type");
    add_input_options(app, options.input, "absolute differences");
    app.option({"--peak", "VALUE", "The peak for PSNR and SSIM (default: an integer type's range, 1 for floats)"},
               options.peak, parse_positive_number);
    app.flag("--ssim", options.ssim, "Also print the structural similarity");
    add_region_options(app, options.regions);
    add_common_options(app, options);
    app.examples(
        "Examples:\n"
        "  clstat compare decoded.jpg original.png\n"
        "  clstat compare now.png before.png --valid 10,inf    # count: the values that changed by 10 or more");
}

void add_hist(Parser &parser)
{
    Subcommand app = parser.add("hist", "The histogram of each channel of an image, or of each frame");
    HistOptions &options = app.bind(run_hist);
    app.positional("FILE", options.file, "A file or a folder: " + io::readable_formats());
    app.option({"--bins", "N", "Bins of equal width, up to 65536 (default 256)"}, options.bins, parse_bins);
    app.option({"--range", "LO,HI", "The first and the last edge (default: each frame's finite extremes)"},
               options.range, parse_bin_range);
    app.flag("--luma", options.luma, "Count each pixel's luma by BT.601, by default from 0 to 2^bits");
    app.flag("--total", options.total, "One histogram of all frames together");
    app.option({"--plot", "OUT.svg", "Draw the histogram, of all frames together"}, options.plot, as_typed);
    app.option({"-o,--output", "OUT.npy", "Write the counts to a file"}, options.output, as_typed);
    add_input_options(app, options.input);
    add_common_options(app, options);
    app.examples("Examples:\n"
                 "  clstat hist photo.png --bins 16\n"
                 "  clstat hist dump.raw --raw 1920x1080,nv12 --plot luma.svg\n"
                 "  clstat hist frames.npy --bins 4096 --range 0,4096 -o counts.npy    # a bin for each 12-bit value");
}
} // namespace clstat::cli
