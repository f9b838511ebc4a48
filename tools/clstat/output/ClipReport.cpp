#include "tools/clstat/output/ClipReport.h"

#include "tools/clstat/output/Console.h"
#include "tools/clstat/output/RecordPrinter.h"
#include "tools/clstat/output/Table.h"
#include "tools/clstat/output/Text.h"

#include <algorithm>
#include <sstream>
#include <vector>

namespace clstat::cli
{
namespace
{
Record record_of(const arm_compute::ClippedChannel &channel)
{
    return {{"count", Value::count(channel.count())},      {"rejected", Value::count(channel.rejected())},
            {"mean", Value::real(channel.mean())},         {"median", Value::real(channel.median())},
            {"stddev", Value::real(channel.stddev())},     {"lower", Value::real(channel.bounds().lower)},
            {"upper", Value::real(channel.bounds().upper)}};
}

std::string sentence(const LineTotals &totals)
{
    const uint64_t judged = totals.kept + totals.rejected;
    std::ostringstream text;
    text.precision(3);
    text << "Rejected " << totals.rejected << " of " << counted(judged, "value") << " ("
         << 100 * static_cast<double>(totals.rejected) / static_cast<double>(std::max<uint64_t>(judged, 1)) << "%) in "
         << counted(totals.lines, "line") << " of " << totals.length;
    if (totals.empty_lines > 0)
    {
        text << "; nothing is left of " << counted(totals.empty_lines, "line");
    }
    return text.str() + "\n";
}
} // namespace

void print_line_totals(const LineTotals &totals, OutputFormat format)
{
    if (format == OutputFormat::Table)
    {
        print(sentence(totals));
        return;
    }
    RecordPrinter(format).add({{"lines", Value::count(totals.lines)},
                               {"length", Value::count(totals.length)},
                               {"count", Value::count(totals.kept)},
                               {"rejected", Value::count(totals.rejected)},
                               {"empty_lines", Value::count(totals.empty_lines)}});
}

void print_clipped(const arm_compute::SigmaClipResult &result, const std::optional<FrameRange> &frames,
                   OutputFormat format)
{
    RecordPrinter printer(format);
    std::vector<Record> rows;
    for (size_t image = 0; image < result.num_images(); ++image)
    {
        const Record label = frames ? Record{{"frame", Value::count((*frames)[image])}} : Record();
        std::vector<Value> channels;
        for (size_t channel = 0; channel < result.num_channels(); ++channel)
        {
            const Record record = record_of(result.image(image)[channel]);
            channels.push_back(Value::object(record));
            rows.push_back(label + Record{{"channel", Value::count(channel)}} + record);
        }
        if (format == OutputFormat::Json)
        {
            printer.add(label + Record{{"channels", Value::list(channels)}});
        }
    }

    if (format == OutputFormat::Table)
    {
        print(frames ? table_of_rows(rows) : table_of_columns(rows));
    }
    else if (format == OutputFormat::Csv)
    {
        std::for_each(rows.begin(), rows.end(), [&printer](const Record &row) { printer.add(row); });
    }
}
} // namespace clstat::cli
