#include "tools/clstat/usage/Subcommands.h"

namespace clstat::cli
{
std::string as_typed(const std::string &text)
{
    return text;
}

void add_frame_options(Subcommand &app, FrameOptions &options)
{
    app.option({"--frames", "A:B:STEP", "Take only these frames: a Python slice, or one number"}, options.frames,
               parse_frames);
    app.option({"--as", "f32", "Convert the values to float32, for a function or a device without float64"},
               options.as_f32, [](const std::string &text) { return text == "f32" ? true : throw BadValue("f32"); });
    app.option({"--layout", "hwc|chw|thw", "What the last three axes of an array are, if its file does not say"},
               options.read.axis_order, parse_axis_order);
    app.flag("--keep-bad", options.keeps_bad_values,
             "Take the values that a file marks as bad, such as no-data values");
    app.flag("--no-rotate", options.keeps_orientation,
             "Take pictures as they are stored, not the way up that viewers show");
    app.option({"--raw", "WxH,TYPE[,STRIDE[,OFFSET]]",
                "Read files without a header. TYPE: u8, s16, f32, u16be, u16x3, rgb, nv12, yuyv, rggb10p, ..."},
               options.read.raw, parse_raw_format);
    app.option({"--memory-limit", "SIZE", "Work in pieces that take at most this, as 512M (default: from the device)"},
               options.memory_limit, parse_memory_size);
}

void add_input_options(Subcommand &app, InputOptions &options, const std::string &valid)
{
    app.option({"--mask", "FILE", "Take only the pixels where FILE is not zero"}, options.mask, as_typed);
    app.option({"--exclude", "FILE", "Leave out the pixels where FILE is not zero"}, options.exclude, as_typed);
    app.option({"--roi", "X,Y,W,H", "Take only this rectangle"}, options.region, parse_region);
    app.option({"--ignore", "VALUE", "Leave out this value"}, options.selection.ignored_value, parse_number);
    app.option({"--valid", "LO,HI", "Leave out the " + valid + " outside this inclusive range"},
               options.selection.valid_range, parse_range);
    app.option({"--nan", "propagate|omit", "Let NaN and infinities reach the results (default), or omit them"},
               options.selection.nan_policy, parse_nan_policy);
    add_frame_options(app, options);
}

void add_region_options(Subcommand &app, RegionOptions &options)
{
    app.option({"--grid", "COLUMNS,ROWS", "A result for each tile of this grid"}, options.grid, parse_grid);
    app.option({"--labels", "FILE", "A result for each label of this integer image; negative ones are left out"},
               options.labels, as_typed);
    app.option({"--rings", "CX,CY,N[,R]", "A result for each of N rings, out to radius R or the farthest pixel"},
               options.rings, parse_rings);
    app.at_most_one_of({"--grid", "--labels", "--rings"});
}

void add_center_and_spread(Subcommand &app, arm_compute::ClipCenter &center, arm_compute::ClipSpread &spread,
                           bool &is_given)
{
    using namespace arm_compute;
    app.option({"--center", "mean|median", "The centre (default mean)"}, center,
               [&is_given](const std::string &text)
               {
                   is_given = true;
                   return parse_either(text, "mean", "median") ? ClipCenter::Median : ClipCenter::Mean;
               });
    app.option({"--spread", "std|mad", "The spread: the standard deviation (default), or 1.4826 x MAD"}, spread,
               [&is_given](const std::string &text)
               {
                   is_given = true;
                   return parse_either(text, "std", "mad") ? ClipSpread::MAD : ClipSpread::StdDev;
               });
}

void add_frame_corrections(Subcommand &app, arm_compute::FrameCorrection &correction)
{
    app.option({"--offset", "median|LIST", "Subtract from each frame its median, or its number in LIST"},
               correction.offset, parse_offsets);
    app.option({"--scale", "median|LIST", "Then divide each frame by this"}, correction.scale, parse_scales);
    app.option({"--weights", "median|LIST", "Each frame's weight in the mean that is written"}, correction.weight,
               parse_weights);
}

void add_device_option(Subcommand &app, CommonOptions &options)
{
    app.option({"--device", "TEXT", "A number from 'clstat devices', or part of a device's or platform's name"},
               options.device, as_typed);
}

void add_common_options(Subcommand &app, CommonOptions &options)
{
    add_device_option(app, options);
    app.flag(
        "--json", [&options] { options.format = OutputFormat::Json; }, "Print one JSON object a line");
    app.flag(
        "--csv", [&options] { options.format = OutputFormat::Csv; }, "Print comma-separated values");
    app.at_most_one_of({"--json", "--csv"});
}
} // namespace clstat::cli
