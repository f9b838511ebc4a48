#include "tools/clstat/output/Chart.h"

#include "tools/clstat/output/Text.h"
#include "utils/CreateImage.h"
#include "utils/FileNames.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

namespace clstat::cli
{
namespace
{
constexpr double picture_width = 800;
constexpr double left = 96;
constexpr double right = picture_width - 28;
constexpr double top = 56;
constexpr double gap = 36;

std::string number_text(double number, int digits)
{
    std::ostringstream text;
    text.precision(digits);
    text << number + 0.0;
    return text.str();
}

/** Maps values to places in the picture. Halving keeps the widest ranges of doubles from overflowing. */
struct Scale
{
    Scale(io::ValueSpan span, double margin, double from, double to) : start(from), end(to)
    {
        span = span.lowest <= span.highest ? span : io::ValueSpan{0, 1};
        const double room = span.lowest < span.highest ? margin * span.highest - margin * span.lowest
                                                       : std::max(std::abs(span.lowest) / 1024, 0.5);
        lowest = span.lowest == 0 && span.highest > 0
                     ? 0
                     : std::max(span.lowest - room, std::numeric_limits<double>::lowest());
        highest = std::min(span.highest + room, std::numeric_limits<double>::max());
    }

    double place(double value) const
    {
        return start + (end - start) * ((value / 2 - lowest / 2) / (highest / 2 - lowest / 2));
    }

    /** Round values, at least @p least_step apart, with their labels. */
    std::vector<std::pair<double, std::string>> ticks(double least_step) const
    {
        const double rough = std::max(highest / 7 - lowest / 7, least_step);
        const double power = std::pow(10, std::floor(std::log10(rough)));
        const double step = power * (rough <= power ? 1 : (rough <= 2 * power ? 2 : (rough <= 5 * power ? 5 : 10)));
        const double digits = std::log10(std::max(std::abs(lowest), std::abs(highest)) / step) + 2;
        std::vector<std::pair<double, std::string>> all;
        for (int i = 0; i < 9; ++i)
        {
            if (const double value = (std::ceil(lowest / step) + i) * step; value <= highest)
            {
                all.emplace_back(place(value), number_text(value, static_cast<int>(std::clamp(digits, 7.0, 17.0))));
            }
        }
        return all;
    }

    double start;
    double end;
    double lowest;
    double highest;
};

const char *colour_of(size_t channel, size_t channels)
{
    constexpr std::array colours{"#d62728", "#2ca02c", "#1f77b4", "#7f7f7f",
                                 "#ff7f0e", "#9467bd", "#8c564b", "#17becf"};
    return colours.at(channels < 3 ? channel + 2 : channel % colours.size());
}

void add_text(std::ostream &svg, double x, double y, const char *anchor, const std::string &text,
              const std::string &more = "")
{
    svg << "<text x=\"" << x << "\" y=\"" << y << "\" text-anchor=\"" << anchor << "\"" << more << ">"
        << quote_xml(text) << "</text>\n";
}

void add_line(std::ostream &svg, const std::vector<double> &x, const std::vector<double> &y, const Scale &across,
              const Scale &up, const char *colour)
{
    const bool is_histogram = x.size() > y.size();
    svg << "<path stroke=\"" << colour << "\" fill=\"" << (is_histogram ? colour : "none") << "\" d=\"";
    if (is_histogram)
    {
        svg << "M" << across.start << " " << up.place(0);
        for (size_t i = 0; i < y.size(); ++i)
        {
            svg << "V" << up.place(y[i]) << "H" << across.place(x[i + 1]);
        }
        svg << "V" << up.place(0) << "\"/>\n";
        return;
    }
    std::ostringstream dots;
    for (size_t i = 0; i < y.size(); ++i)
    {
        const bool is_joined = i > 0 && std::isfinite(y[i - 1]);
        if (std::isfinite(y[i]))
        {
            svg << (is_joined ? "L" : "M") << across.place(x[i]) << " " << up.place(y[i]);
        }
        if (std::isfinite(y[i]) && (y.size() <= 50 || (!is_joined && (i + 1 == y.size() || !std::isfinite(y[i + 1])))))
        {
            dots << "<circle cx=\"" << across.place(x[i]) << "\" cy=\"" << up.place(y[i]) << "\" r=\"2.5\" fill=\""
                 << colour << "\"/>\n";
        }
    }
    svg << "\"/>\n" << dots.str();
}

/** A count of 1 gets the height 1, and an empty bin 0. */
void take_logarithms(Panel &panel)
{
    panel.label += ", logarithmic";
    for (std::vector<double> &channel : panel.channels)
    {
        std::transform(channel.begin(), channel.end(), channel.begin(),
                       [](double count) { return count > 0 ? std::log10(count) + 1 : 0; });
    }
}

void add_panel(std::ostream &svg, const Chart &chart, Panel panel, const Scale &across, double upper, double lower)
{
    if (panel.is_logarithmic)
    {
        take_logarithms(panel);
    }
    io::ValueSpan span = panel.is_histogram ? io::ValueSpan{0, 1} : io::ValueSpan();
    for (const std::vector<double> &channel : panel.channels)
    {
        std::for_each(channel.begin(), channel.end(), [&span](double value) { span.include(value); });
    }
    const Scale up(span, 0.05, lower, upper);
    for (const auto &[y, label] : up.ticks(panel.is_histogram ? 1 : 0))
    {
        svg << "<path stroke=\"#e4e4e4\" d=\"M" << left << " " << y << "H" << right << "\"/>\n";
        const bool is_power = panel.is_logarithmic && label != "0";
        add_text(svg, left - 6, y + 4, "end", is_power ? number_text(std::pow(10, std::stod(label) - 1), 7) : label);
    }
    for (const auto &[x, label] : across.ticks(panel.is_histogram ? 0 : 1))
    {
        svg << "<path stroke=\"#e4e4e4\" d=\"M" << x << " " << upper << "V" << lower << "\"/>\n";
        add_text(svg, x, lower + 17, "middle", label);
    }
    add_text(svg, -(upper + lower) / 2, 20, "middle", panel.label, " transform=\"rotate(-90)\"");
    for (size_t channel = 0; channel < panel.channels.size(); ++channel)
    {
        svg << "<g stroke-width=\"1.2\" stroke-linejoin=\"round\""
            << (panel.is_histogram ? " fill-opacity=\"0.2\">" : ">");
        add_line(svg, chart.x, panel.channels[channel], across, up, colour_of(channel, panel.channels.size()));
        svg << "</g>\n";
    }
    svg << "<path stroke=\"#444\" fill=\"none\" d=\"M" << left << " " << upper << "H" << right << "V" << lower << "H"
        << left << "Z\"/>\n";
}
} // namespace

void check_chart_path(const std::string &path, const std::vector<std::string> &inputs)
{
    if (io::extension_of(path) != ".svg")
    {
        throw io::FileError(path, "a plot is an SVG; the name must end in .svg");
    }
    io::check_destination(path, inputs);
}

void write_chart(const std::string &path, const Chart &chart)
{
    const auto panels = static_cast<double>(chart.panels.size());
    const double panel_height = panels > 1 ? 200 : 360;
    const double height = top + panels * (panel_height + gap) + 16;
    std::ostringstream svg;
    svg << R"(<svg xmlns="http://www.w3.org/2000/svg" width=")" << picture_width << R"(" height=")" << height
        << R"(" viewBox="0 0 )" << picture_width << " " << height << R"(" font-family="sans-serif" font-size="12">)"
        << "\n<title>" << quote_xml(chart.title) << "</title>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n";
    add_text(svg, left, 24, "start", chart.title, " font-size=\"15\"");
    const size_t channels = chart.panels.at(0).channels.size();
    // After these, the colours repeat.
    constexpr size_t most_in_legend = 8;
    for (size_t channel = 0; channels > 1 && channel < std::min(channels, most_in_legend); ++channel)
    {
        add_text(svg, left + 90 * static_cast<double>(channel), top - 9, "start", "channel " + std::to_string(channel),
                 std::string(" fill=\"") + colour_of(channel, channels) + "\"");
    }
    const Scale across({chart.x.front(), chart.x.back()}, 0, left, right);
    double upper = top;
    for (const Panel &panel : chart.panels)
    {
        add_panel(svg, chart, panel, across, upper, upper + panel_height);
        upper += panel_height + gap;
    }
    add_text(svg, (left + right) / 2, height - 12, "middle", chart.x_label);
    svg << "</svg>\n";
    io::write_text_file(path, svg.str());
}

std::string draw_bar(double share, size_t width)
{
    constexpr std::array eighths{"", "\u258f", "\u258e", "\u258d", "\u258c", "\u258b", "\u258a", "\u2589"};
    const auto length = static_cast<size_t>(std::ceil(share * 8 * static_cast<double>(width)));
    std::string bar;
    for (size_t i = 0; i < length / 8; ++i)
    {
        bar += "\u2588";
    }
    return bar + eighths.at(length % 8);
}

std::string draw_histograms(const std::vector<double> &edges, const std::vector<std::vector<uint64_t>> &channels,
                            size_t width)
{
    constexpr std::array eighths{" ", "\u2581", "\u2582", "\u2583", "\u2584", "\u2585", "\u2586", "\u2587", "\u2588"};
    constexpr size_t margin = 13;
    const long rows = channels.size() == 1 ? 12 : 6;
    const size_t bins = edges.size() - 1;
    const size_t room = std::max(width, margin + 17) - margin - 1;
    const size_t merged = (bins + room - 1) / room;
    const size_t columns = (bins + merged - 1) / merged;
    const auto labelled = [](const std::string &label)
    {
        return std::string(margin - 2 - std::min(label.size(), margin - 2), ' ') + label + " ";
    };

    std::string picture;
    for (size_t channel = 0; channel < channels.size(); ++channel)
    {
        std::vector<uint64_t> sums(columns);
        for (size_t bin = 0; bin < bins; ++bin)
        {
            sums[bin / merged] += channels[channel][bin];
        }
        const uint64_t most = std::max<uint64_t>(*std::max_element(sums.begin(), sums.end()), 1);
        picture += channels.size() > 1 ? "channel " + std::to_string(channel) + "\n" : "";
        for (long row = rows - 1; row >= 0; --row)
        {
            picture += labelled(row == rows - 1 ? std::to_string(most) : "") + "\u2502";
            for (const uint64_t sum : sums)
            {
                const long height = std::lround(
                    std::ceil(8.0 * static_cast<double>(rows) * static_cast<double>(sum) / static_cast<double>(most)));
                picture += eighths.at(static_cast<size_t>(std::clamp(height - 8 * row, 0L, 8L)));
            }
            picture += "\n";
        }
    }
    picture += labelled("") + "\u2514";
    for (size_t column = 0; column < columns; ++column)
    {
        picture += "\u2500";
    }
    const std::string first = number_text(edges.front(), 7);
    const std::string last = number_text(edges.back(), 7);
    const size_t between = std::max(columns, first.size() + last.size() + 1) - first.size() - last.size();
    return picture + "\n" + std::string(margin, ' ') + first + std::string(between, ' ') + last + "\n" +
           std::string(margin, ' ') + std::to_string(bins) + " bins, " + std::to_string(merged) +
           " to a column; --csv or --json gives the counts\n";
}
} // namespace clstat::cli
