#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"
#include "tools/clstat/commands/Commands.h"
#include "tools/clstat/demo/HotPixels.h"
#include "tools/clstat/demo/Photograph.h"
#include "tools/clstat/demo/TerminalPicture.h"
#include "tools/clstat/Mapping.h"
#include "tools/clstat/output/Console.h"
#include "tools/clstat/output/StatisticsPrinter.h"
#include "tools/clstat/output/Table.h"
#include "utils/OpenImage.h"

#include <stdexcept>
#include <string>
#include <vector>

namespace clstat::cli
{
namespace
{
using namespace arm_compute;

// These divide both sides of the photograph, into one picture that fits a terminal, and two that do side by side.
constexpr size_t small_tile = 10;
constexpr size_t large_tile = 20;

StatisticsResult measure(CLRuntimeContext &context, const ICLTensor *tensor)
{
    CLStatistics statistics(&context);
    statistics.configure(tensor);
    statistics.run();
    return statistics.result();
}

/** Strides alone turn the photograph's buffer into a batch of tiles. */
StatisticsResult measure_tiles(CLRuntimeContext &context, const CLTensor &photo, size_t tile_size)
{
    const TensorInfo &whole = *photo.info();
    const size_t pixel = whole.strides_in_bytes().x();
    const size_t row = whole.strides_in_bytes().y();
    TensorInfo info;
    info.init(TensorShape(tile_size, tile_size, whole.dimension(0) / tile_size, whole.dimension(1) / tile_size),
              whole.format(), Strides(pixel, row, tile_size * pixel, tile_size * row), 0, whole.total_size());
    CLTensor tiles(&context);
    tiles.allocator()->init(info);
    tiles.allocator()->import_memory(photo.cl_buffer()).throw_if_error();
    return measure(context, &tiles);
}

std::vector<Colour> means_of(const StatisticsResult &tiles)
{
    std::vector<Colour> colours;
    for (size_t i = 0; i < tiles.num_images(); ++i)
    {
        const StatisticsResult tile = tiles.image(i);
        colours.push_back({tile[0].mean(), tile[1].mean(), tile[2].mean()});
    }
    return colours;
}

std::string table_of_colours(const StatisticsResult &whole)
{
    std::vector<Record> columns;
    for (const char *const name : {"red", "green", "blue"})
    {
        columns.push_back(Record{{"", Value::string(name)}} + channel_record(whole[columns.size()]));
    }
    return table_of_columns(columns);
}

/** The demo says that the tiles merge to the whole, so it checks that they do. */
void check_merge(const StatisticsResult &tiles, const StatisticsResult &whole)
{
    for (size_t channel = 0; channel < whole.num_channels(); ++channel)
    {
        const ChannelStatistics merged = tiles[channel];
        if (merged.mean() != whole[channel].mean() || merged.stddev() != whole[channel].stddev())
        {
            throw std::runtime_error("the tiles do not add up to the whole photograph; this device computes wrongly");
        }
    }
}
} // namespace

ExitStatus run_demo(const CommonOptions &options)
{
    using std::to_string;
    const auto image = io::open_image(io::InputFile::holding("coffee.ppm", photograph()));
    const io::ImageLayout &layout = image->layout();
    const CLDeviceEntry device = select_device(options.device);
    const std::string device_name = device.description.name + " (" + device.description.platform_name + ")";
    CLRuntimeContext context(device);
    CLTensor photo(&context);
    photo.allocator()->init(TensorInfo(TensorShape(layout.width, layout.height), layout.channels, layout.data_type));
    photo.allocator()->allocate();
    {
        const Mapping mapping(photo);
        image->read_frame(0, photo.buffer());
    }

    if (options.format != OutputFormat::Table)
    {
        report("device: " + device_name);
        StatisticsPrinter printer(options.format);
        printer.add(frame_statistics(image->name(), layout, 0, channels_of(measure(context, &photo))));
        return ExitStatus::Success;
    }

    // The first run on a device builds its kernel, so there is something to read meanwhile.
    print("Device: " + device_name + "\nImage:  a cup of coffee, " + to_string(layout.width) + "x" +
          to_string(layout.height) + " RGB, by Rachel Michetti (CC0)\n\n");
    const StatisticsResult whole = measure(context, &photo);
    const StatisticsResult tiles = measure_tiles(context, photo, small_tile);
    check_merge(tiles, whole);
    print(draw_picture(means_of(tiles), layout.width / small_tile) + "\n" + table_of_colours(whole) +
          "\nThe sums are exact, so every device prints these same digits. The picture\nshows the means of " +
          to_string(tiles.num_images()) +
          " tiles, measured as one batch; merged, they give\nthe mean and deviation above, bit for bit.\n\n");
    const std::vector<Colour> scene = means_of(measure_tiles(context, photo, large_tile));
    print(show_hot_pixels(context, scene, layout.width / large_tile) +
          "\nNext: clstat stats YOUR_IMAGE\n      clstat combine YOUR_EXPOSURES... -o stack.fits\n");
    return ExitStatus::Success;
}
} // namespace clstat::cli
