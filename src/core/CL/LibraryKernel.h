#pragma once

namespace arm_compute
{
inline namespace clstat_v1
{
/** One .cl file. */
struct KernelProgram
{
    const char *name;
    /** Its text with the includes expanded, in parts that programs share, up to a null. */
    const char *const *pieces;
    /** Where a build with embed_kernels=0 keeps the file. Otherwise null. */
    const char *folder;
};

struct LibraryKernel
{
    const char *name;
    const KernelProgram *program;
};

/** The build defines these from the cl_kernels folder, each program in an object of its own. So a static link takes
 * only those that its functions name.
 */
namespace kernels
{
extern const LibraryKernel accumulate;
extern const LibraryKernel average_patches;
extern const LibraryKernel bound_matches;
extern const LibraryKernel bracketed_quantiles;
extern const LibraryKernel camera_sharpness;
extern const LibraryKernel camera_zones;
extern const LibraryKernel choose_origin;
extern const LibraryKernel choose_scale;
extern const LibraryKernel clahe_blend;
extern const LibraryKernel clahe_counts;
extern const LibraryKernel clahe_tables;
extern const LibraryKernel clip_lines;
extern const LibraryKernel clip_mark;
extern const LibraryKernel clip_moments;
extern const LibraryKernel clip_step;
extern const LibraryKernel clip_strips;
extern const LibraryKernel collect_by_correlation;
extern const LibraryKernel collect_matches;
extern const LibraryKernel collect_sliding;
extern const LibraryKernel combine;
extern const LibraryKernel copy_frames;
extern const LibraryKernel correct_by_medians;
extern const LibraryKernel count_difference_sizes;
extern const LibraryKernel count_intervals;
extern const LibraryKernel count_ties;
extern const LibraryKernel equalizing_table;
extern const LibraryKernel fill_distribution;
extern const LibraryKernel fit_noise_curve;
extern const LibraryKernel fold_lines;
extern const LibraryKernel gather_patches;
extern const LibraryKernel gather_pixels;
extern const LibraryKernel grow_rejected;
extern const LibraryKernel histogram;
extern const LibraryKernel histogram_range;
extern const LibraryKernel histogram_thresholds;
extern const LibraryKernel integrate;
extern const LibraryKernel integrate_columns;
extern const LibraryKernel integrate_rows;
extern const LibraryKernel list_ties;
extern const LibraryKernel local_columns;
extern const LibraryKernel local_rows;
extern const LibraryKernel local_sums;
extern const LibraryKernel look_up;
extern const LibraryKernel mean_stddev_accumulate;
extern const LibraryKernel measure_levels;
extern const LibraryKernel measure_noise;
extern const LibraryKernel measure_range;
extern const LibraryKernel normalise_lines;
extern const LibraryKernel normalise_weights;
extern const LibraryKernel post_words;
extern const LibraryKernel rank_choose;
extern const LibraryKernel rank_count;
extern const LibraryKernel replace_bad_values;
extern const LibraryKernel report_matches;
extern const LibraryKernel resident_quantiles;
extern const LibraryKernel running_statistics;
extern const LibraryKernel sample_stack;
extern const LibraryKernel scatter_pixels;
extern const LibraryKernel search_by_correlation;
extern const LibraryKernel search_lanes;
extern const LibraryKernel search_sliding;
extern const LibraryKernel search_tiles;
extern const LibraryKernel select_pixels;
extern const LibraryKernel shortlist_collect;
extern const LibraryKernel shortlist_guess;
extern const LibraryKernel shortlist_sample;
extern const LibraryKernel sort_best_lists;
extern const LibraryKernel sort_by_flatness;
extern const LibraryKernel sort_by_level;
extern const LibraryKernel sort_matches;
extern const LibraryKernel ssim;
extern const LibraryKernel stage_energies;
extern const LibraryKernel stage_frames;
extern const LibraryKernel stage_pairs;
extern const LibraryKernel stage_scaled;
extern const LibraryKernel standardize;
extern const LibraryKernel standardize_factors;
extern const LibraryKernel standardize_wide_factors;
extern const LibraryKernel statistics;
extern const LibraryKernel statistics_fold;
extern const LibraryKernel streamed_choose;
extern const LibraryKernel streamed_clip_step;
extern const LibraryKernel streamed_count;
extern const LibraryKernel streamed_fold;
extern const LibraryKernel streamed_guess;
extern const LibraryKernel streamed_mark;
extern const LibraryKernel streamed_quantile_step;
extern const LibraryKernel streamed_summarise;
extern const LibraryKernel strip_quantiles;
extern const LibraryKernel summarise_lines;
extern const LibraryKernel take_medians;
extern const LibraryKernel weigh_matches;
extern const LibraryKernel zoom_mesh;
} // namespace kernels

/** All of them, up to a null. */
extern const LibraryKernel *const all_kernels[]; // NOLINT(modernize-avoid-c-arrays): the build decides its size
} // namespace clstat_v1
} // namespace arm_compute
