// The exact median of an image that is never in the device's memory as a whole.
#include "arm_compute/runtime/CL/CLPieceMeasure.h"
#include "arm_compute/runtime/CL/CLTensor.h"

#include <exception>
#include <iostream>

using namespace arm_compute;

namespace
{
constexpr int width = 1024;
constexpr int band_height = 64;
constexpr int bands = 16;

/** A real program would read the band from a file. These pixels count from 0 to 2^20 - 1. */
void fill_band(CLTensor &tensor, int band)
{
    tensor.map();
    for (int y = 0; y < band_height; ++y)
    {
        auto *row = reinterpret_cast<float *>(tensor.ptr_to_element({0, y}));
        for (int x = 0; x < width; ++x)
        {
            row[x] = static_cast<float>((band * band_height + y) * width + x);
        }
    }
    tensor.unmap();
}
} // namespace

int main()
try
{
    CLTensor piece;
    piece.allocator()->init(TensorInfo(width, band_height, Format::F32));
    piece.allocator()->allocate();

    CLPieceMeasure measure;
    QuantileSearch search({0.5}, Selection(), DataType::F32);
    while (const auto question = search.next_question()) // One pass over the data.
    {
        PieceAnswer total;
        for (int band = 0; band < bands; ++band)
        {
            fill_band(piece, band);
            total += measure.answer(&piece, *question);
        }
        search.advance(total);
    }
    std::cout << std::fixed << "median " << search.result()[0].quantiles()[0] << '\n';
    return 0;
}
catch (const std::exception &error)
{
    std::cerr << error.what() << '\n';
    return 1;
}
