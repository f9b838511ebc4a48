#include "tools/clstat/CommandLine.h"

#include "tools/clstat/commands/Tune.h"
#include "tools/clstat/usage/Subcommands.h"

namespace clstat::cli
{
namespace
{
void add_devices(Parser &parser)
{
    Subcommand app = parser.add("devices", "List the OpenCL devices, and mark the one that would be used");
    add_common_options(app, app.bind(run_devices));
    app.examples("Example:\n  clstat devices --json");
}

void add_tune(Parser &parser)
{
    Subcommand app = parser.add("tune", "Search for the device's fastest launch parameters, and save them");
    TuneOptions &options = app.bind(run_tune);
    app.option({"--seconds", "S", "Start no further candidate after this time (default 120)"}, options.seconds,
               parse_positive_number);
    app.option({"-o,--output", "FILE", "Save here, and not in the file that CLStat finds by itself"}, options.output,
               as_typed);
    add_common_options(app, options);
    app.examples("Examples:\n  clstat tune\n  clstat tune --seconds 600 -o board.txt");
}

void add_demo(Parser &parser)
{
    Subcommand app = parser.add("demo", "Exact statistics of a built-in photograph, and hot pixels removed");
    add_common_options(app, app.bind(run_demo));
    app.examples("Example:\n  clstat demo --device 0");
}
} // namespace

ExitStatus run_command_line(int argc, const char *const *argv)
{
    Parser parser("Exact image statistics on any OpenCL device",
                  "Examples:\n  clstat demo\n  clstat stats photo.png\n  clstat stats --help");
    for (const auto add : {add_stats, add_compare, add_hist, add_reduce, add_clip, add_combine, add_background,
                           add_match, add_denoise, add_devices, add_tune, add_demo})
    {
        add(parser);
    }
    return parser.run(argc, argv);
}
} // namespace clstat::cli
