#include "tools/clstat/output/MotionPlot.h"

#include "utils/CreateImage.h"
#include "utils/FileNames.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <optional>
#include <sstream>

namespace clstat::cli
{
namespace
{
/** x and y. */
using Point = std::complex<double>;
using Colour = std::array<uint8_t, 3>;

constexpr size_t arrows_across = 48;
constexpr size_t least_picture_side = 640;
constexpr double pi = 3.14159265358979;

struct Stroke
{
    Point from;
    Point to;
    Colour colour;
};

/** Strokes are in the pixels of the picture, which is the frame enlarged by a whole number. */
struct Picture
{
    size_t width;
    size_t height;
    size_t zoom;
    /** A level for each pixel of the frame. */
    std::vector<uint8_t> backdrop;
    std::vector<Stroke> strokes;

    uint8_t level_at(size_t x, size_t y) const
    {
        return backdrop[y / zoom * (width / zoom) + x / zoom];
    }
};

Point corner_of(const MatchedFrame &matched, size_t column, size_t row)
{
    const arm_compute::ImageRegion region = matched.search.region.value_or(arm_compute::ImageRegion());
    return {static_cast<double>(region.x + column * matched.search.step),
            static_cast<double>(region.y + row * matched.search.step)};
}

/** In pixels a frame, from the match that is nearest in time. Failing that, the way to the best in its own frame. */
std::optional<Point> motion_of(const MatchedFrame &matched, size_t column, size_t row)
{
    std::optional<Point> motion;
    double least_remoteness = HUGE_VAL;
    for (size_t k = 0; k < matched.neighbours; ++k)
    {
        const int32_t *match = matched.positions + 3 * ((row * matched.columns + column) * matched.neighbours + k);
        const Point shift = Point(match[2], match[1]) - corner_of(matched, column, row);
        const double frames = match[0] - static_cast<double>(matched.frame);
        const double remoteness = frames != 0 ? std::abs(frames - 0.25) : INT32_MAX;
        if (match[0] >= 0 && (frames != 0 || shift != Point()) && remoteness < least_remoteness)
        {
            least_remoteness = remoteness;
            motion = frames != 0 ? shift / frames : shift;
        }
    }
    return motion;
}

double median(std::vector<double> values)
{
    const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

void add_arrow(std::vector<Stroke> &strokes, Point from, Point way)
{
    if (std::abs(way) < 0.5)
    {
        strokes.push_back({from, from, {200, 200, 200}});
        return;
    }
    Colour colour{};
    for (size_t channel = 0; channel < colour.size(); ++channel)
    {
        const double closeness = std::cos(std::arg(way) - 2 * pi / 3 * static_cast<double>(channel));
        colour[channel] = static_cast<uint8_t>(std::clamp(170 + 170 * closeness, 60.0, 255.0));
    }
    const Point tip = from + way;
    strokes.push_back({from, tip, colour});
    for (const double turn : {-0.5, 0.5})
    {
        strokes.push_back({tip, tip - std::polar(std::min(4.0, 0.6 * std::abs(way)), std::arg(way) + turn), colour});
    }
}

/** One arrow for each square of queries, with their median motion. */
std::vector<Stroke> arrows_of(const MatchedFrame &matched, size_t zoom)
{
    const size_t spacing = std::max(matched.layout.width, matched.layout.height) / arrows_across;
    const size_t side = std::max<size_t>((spacing + matched.search.step - 1) / matched.search.step, 1);
    const Point to_centre = Point(0.5, 0.5) * static_cast<double>(matched.search.patch_width);
    std::vector<Stroke> strokes;
    for (size_t top = 0; top < matched.rows; top += side)
    {
        for (size_t left = 0; left < matched.columns; left += side)
        {
            const size_t width = std::min(side, matched.columns - left);
            const size_t height = std::min(side, matched.rows - top);
            std::vector<double> xs;
            std::vector<double> ys;
            for (size_t i = 0; i < width * height; ++i)
            {
                if (const std::optional<Point> motion = motion_of(matched, left + i % width, top + i / width))
                {
                    xs.push_back(motion->real());
                    ys.push_back(motion->imag());
                }
            }
            if (!xs.empty())
            {
                const auto scale = static_cast<double>(zoom);
                add_arrow(strokes, (corner_of(matched, left + width / 2, top + height / 2) + to_centre) * scale,
                          Point(median(xs), median(ys)) * scale);
            }
        }
    }
    return strokes;
}

std::vector<uint8_t> backdrop_of(const MatchedFrame &matched)
{
    const io::ImageLayout &layout = matched.layout;
    const io::SampleType type = io::SampleType::of(layout.data_type);
    std::vector<double> greys(layout.width * layout.height);
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    for (size_t i = 0; i < greys.size(); ++i)
    {
        for (size_t channel = 0; channel < layout.channels - (layout.has_alpha ? 1 : 0); ++channel)
        {
            greys[i] += type.value_at(matched.pixels, i * layout.channels + channel);
        }
        if (std::isfinite(greys[i]))
        {
            lowest = std::min(lowest, greys[i]);
            highest = std::max(highest, greys[i]);
        }
    }
    std::vector<uint8_t> levels(greys.size());
    for (size_t i = 0; i < greys.size(); ++i)
    {
        const double share = (greys[i] - lowest) / (highest - lowest);
        levels[i] = static_cast<uint8_t>(std::isfinite(share) ? 140 * share : 0);
    }
    return levels;
}

void draw(std::vector<Colour> &canvas, const Picture &picture, const Stroke &stroke)
{
    const Point way = stroke.to - stroke.from;
    const auto [left, right] = std::minmax({stroke.from.real(), stroke.to.real()});
    const auto [top, bottom] = std::minmax({stroke.from.imag(), stroke.to.imag()});
    for (double y = std::max(std::floor(top) - 2, 0.0); y < std::min<double>(bottom + 2, picture.height); ++y)
    {
        for (double x = std::max(std::floor(left) - 2, 0.0); x < std::min<double>(right + 2, picture.width); ++x)
        {
            const Point offset = Point(x + 0.5, y + 0.5) - stroke.from;
            const double along = way == Point() ? 0 : std::clamp((offset / way).real(), 0.0, 1.0);
            const double cover = std::clamp(1.2 - std::abs(offset - along * way), 0.0, 1.0);
            Colour &pixel = canvas[static_cast<size_t>(y) * picture.width + static_cast<size_t>(x)];
            for (size_t channel = 0; channel < pixel.size(); ++channel)
            {
                pixel[channel] =
                    static_cast<uint8_t>(pixel[channel] + cover * (stroke.colour[channel] - pixel[channel]));
            }
        }
    }
}

void write_png(const std::string &path, const Picture &picture)
{
    std::vector<Colour> canvas(picture.width * picture.height);
    for (size_t i = 0; i < canvas.size(); ++i)
    {
        canvas[i].fill(picture.level_at(i % picture.width, i / picture.width));
    }
    for (const Stroke &stroke : picture.strokes)
    {
        draw(canvas, picture, stroke);
    }
    const auto writer = io::create_image(path, {{picture.height, picture.width, 3}, {}, true});
    writer->write(canvas.data(), 3 * canvas.size());
    static_cast<void>(writer->finish());
}

std::string css(const Colour &colour)
{
    return "rgb(" + std::to_string(colour[0]) + "," + std::to_string(colour[1]) + "," + std::to_string(colour[2]) + ")";
}

void write_svg(const std::string &path, const Picture &picture)
{
    std::ostringstream svg;
    svg << R"(<svg xmlns="http://www.w3.org/2000/svg" width=")" << picture.width << R"(" height=")" << picture.height
        << "\">\n<title>Motion to the next frame</title>\n<g shape-rendering=\"crispEdges\">\n";
    // Squares keep the file small, and show enough of the frame to place the arrows.
    const size_t side = std::max(picture.width, picture.height) / (2 * arrows_across);
    for (size_t y = 0; y < picture.height; y += side)
    {
        for (size_t x = 0; x < picture.width; x += side)
        {
            const uint8_t level =
                picture.level_at(std::min(x + side / 2, picture.width - 1), std::min(y + side / 2, picture.height - 1));
            svg << "<path d=\"M" << x << " " << y << "h" << side << "v" << side << "H" << x << "\" fill=\""
                << css({level, level, level}) << "\"/>\n";
        }
    }
    svg << "</g>\n<g stroke-width=\"1.4\" stroke-linecap=\"round\">\n";
    for (const Stroke &stroke : picture.strokes)
    {
        svg << "<line x1=\"" << stroke.from.real() << "\" y1=\"" << stroke.from.imag() << "\" x2=\"" << stroke.to.real()
            << "\" y2=\"" << stroke.to.imag() << "\" stroke=\"" << css(stroke.colour) << "\"/>\n";
    }
    svg << "</g>\n</svg>\n";
    io::write_text_file(path, svg.str());
}
} // namespace

void check_plot_path(const std::string &path, const std::vector<std::string> &inputs)
{
    if (io::extension_of(path) == ".png")
    {
        io::check_outputs({path}, inputs);
        return;
    }
    if (io::extension_of(path) != ".svg")
    {
        throw io::FileError(path, "the extension chooses the picture's format, and must be .png or .svg");
    }
    io::check_destination(path, inputs);
}

void plot_motion(const std::string &path, const MatchedFrame &matched)
{
    const size_t longest = std::max(matched.layout.width, matched.layout.height);
    const size_t zoom = (least_picture_side + longest - 1) / longest;
    const Picture picture{matched.layout.width * zoom, matched.layout.height * zoom, zoom, backdrop_of(matched),
                          arrows_of(matched, zoom)};
    io::extension_of(path) == ".svg" ? write_svg(path, picture) : write_png(path, picture);
}
} // namespace clstat::cli
