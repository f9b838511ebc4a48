#pragma once

#include "tools/clstat/usage/OptionValues.h"
#include "tools/clstat/usage/Parser.h"

namespace clstat::cli
{
void add_stats(Parser &parser);
void add_compare(Parser &parser);
void add_hist(Parser &parser);
void add_reduce(Parser &parser);
void add_clip(Parser &parser);
void add_combine(Parser &parser);
void add_background(Parser &parser);
void add_match(Parser &parser);
void add_denoise(Parser &parser);

// What they share.
std::string as_typed(const std::string &text);
void add_frame_options(Subcommand &app, FrameOptions &options);
/** With the frame options. @p valid is what --valid judges. */
void add_input_options(Subcommand &app, InputOptions &options, const std::string &valid = "values");
void add_region_options(Subcommand &app, RegionOptions &options);
void add_center_and_spread(Subcommand &app, arm_compute::ClipCenter &center, arm_compute::ClipSpread &spread,
                           bool &is_given);
void add_frame_corrections(Subcommand &app, arm_compute::FrameCorrection &correction);
void add_device_option(Subcommand &app, CommonOptions &options);
/** The device, and the format of what is printed. */
void add_common_options(Subcommand &app, CommonOptions &options);
} // namespace clstat::cli
