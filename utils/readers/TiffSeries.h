#pragma once

#include "utils/Description.h"
#include "utils/readers/TiffFile.h"
#include "utils/ReadOptions.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// Which pages of a TIFF make an array, and of what axes. Shapes are those that tifffile gives.
namespace clstat::io::tiff
{
/** A page, and any images that follow its pixels without pages of their own. */
struct PageRun
{
    uint64_t directory{0};
    uint64_t mask{0};
    uint64_t images{1};
    /** Null for the file that was named. */
    std::shared_ptr<const std::string> path{};
    std::optional<uint64_t> lsm_start{};
};

/** An array whose values, in C order, are those of its pages one after the other. */
struct Series
{
    std::string name{};
    std::vector<ArrayAxis> axes{};
    /** Called only for a series that is read, since it may open other files. */
    std::function<std::vector<PageRun>()> find_pages{};

    /** Nothing but its pages' likeness sets it apart, so by default it joins the others of this form. */
    std::optional<PageForm> loose_form{};
    /** A thumbnail, or a level of a pyramid. */
    bool is_reduced{false};
    /** All its pages are in other files. */
    bool is_elsewhere{false};

    /** Gives any axis of this name that scale, unless @p step is no positive number. @p first is in steps. */
    void scale(AxisName axis_name, std::optional<double> step, const std::string &unit, double first);
};

/** A TIFF whose pages have been listed. */
struct Contents
{
    explicit Contents(InputFile input);

    File file;
    std::vector<PageEntry> pages;
    Directory first;
    std::vector<std::string> descriptions;

    /** Given --layout thw, pages are read as frames where a description is of no use. */
    bool takes_pages_as_frames{false};
    std::vector<std::string> notices{};
    /** Other files from which a description was read. */
    std::vector<std::string> describing_files{};

    /** The first description that begins so. */
    std::optional<std::string> description(const std::string &start) const;

    /** So many images from page @p index on: pages of its form, or else what follows its pixels. Moves @p index past
     *  them. Nothing if the file does not hold them. With @p is_one_run, it is known to have no further pages for them.
     */
    std::optional<std::vector<PageRun>> take(size_t &index, uint64_t images, bool is_one_run) const;

    /** Passes over a description with a notice, unless that could mix channels, which is an error. */
    void pass_over(const std::string &flaw, bool may_have_channels);
};

/** Those of @p leading that are longer than 1, and then a page's own. Scales come from the resolution tags. */
std::vector<ArrayAxis> axes_over(std::vector<ArrayAxis> leading, const Directory &page);
Series series_of(std::vector<ArrayAxis> axes, std::vector<PageRun> runs);
/** The axis that tifffile and OME mean by a letter. */
AxisName axis_of_letter(char letter);

/** The pages from @p index on, with those of one form as the frames of a series. */
std::vector<Series> group_pages(const Contents &contents, size_t index);
/** The series of all the file's pages with these axes before them, and then those of any pages that are left. Empty if
 *  the file does not hold it, of which @p author, as "ImageJ", is accused.
 */
std::vector<Series> whole_stack(Contents &contents, const std::vector<ArrayAxis> &leading, const std::string &author);

/** The one of a page's descriptions that is OME's. */
std::optional<std::string> ome_xml(const std::vector<std::string> &descriptions);

// Each of these gives nothing for a file that is not of its kind.
std::vector<Series> shaped_series(Contents &contents);
std::vector<Series> lsm_series(Contents &contents);
std::vector<Series> ome_series(Contents &contents);
std::vector<Series> imagej_series(Contents &contents);
std::vector<Series> fluoview_series(Contents &contents);
std::vector<Series> stk_series(Contents &contents);
std::vector<Series> qpi_series(Contents &contents);
std::vector<Series> scanimage_series(Contents &contents);

/** What the options ask for, with several series joined as one. */
Series choose_series(Contents &contents, const ReadOptions &options);
} // namespace clstat::io::tiff
