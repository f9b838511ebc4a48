#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "tests/peers/VnlnetSearch.h"
#include "tests/validation/fixtures/PlacedTensor.h"
#include "tests/validation/fixtures/VideoFixture.h"
#include "tests/validation/Random.h"

#include <boost/test/unit_test.hpp>

#include <cmath>

namespace arm_compute::test
{
namespace
{
// On PoCL, VNLnet's kernel now and then gets a row wrong.
boost::test_tools::assertion_result can_run(boost::unit_test::test_unit_id /*unit*/)
{
    boost::test_tools::assertion_result result(VnlnetSearch::path() != nullptr &&
                                               description_of(native_target()).platform_name !=
                                                   "Portable Computing Language");
    result.message() << "it needs VNLnet's kernel in CLSTAT_VNLNET_KERNEL, and a device other than PoCL";
    return result;
}

reference::Search search_of(HostTensor video, unsigned int patch, unsigned int window)
{
    const size_t frames = video.num_images();
    reference::Search search{std::move(video), PatchSearchInfo(patch, window), frames / 2};
    search.info.past_frames = static_cast<unsigned int>(frames / 2);
    search.info.future_frames = static_cast<unsigned int>(frames - 1 - frames / 2);
    return search;
}

/** In the shape of our indices. */
HostTensor their_indices(const reference::Search &search)
{
    CLRuntimeContext *context = context_of(native_target());
    PlacedTensor video(context, search.video);
    const VnlnetSearch peer(context->scheduler(), *video.get(), search.info.patch_width, search.info.window_width,
                            {128, false});
    peer.run();
    const std::vector<cl_uint> all = peer.indices();
    HostTensor indices(TensorShape(search.neighbours(), search.columns(), search.rows()), DataType::U32);
    for (size_t row = 0; row < search.rows(); ++row)
    {
        std::copy_n(&all.at(row * search.video.width() * search.neighbours()), search.columns() * search.neighbours(),
                    &indices.at(0, 0, row));
    }
    return indices;
}

double distance_between(const reference::Search &search, size_t first, size_t second)
{
    const size_t patch = search.info.patch_width;
    double sum = 0;
    for (size_t i = 0; i < patch * patch; ++i)
    {
        const size_t offset = i / patch * search.video.width() + i % patch;
        sum += std::pow(search.video[first + offset] - search.video[second + offset], 2);
    }
    return sum;
}

/** Drifting waves with noise, from 0 to 1, in a border of zeros. */
HostTensor padded_colour_video(const TensorShape &inner, size_t border)
{
    Random random(2);
    HostTensor video(TensorShape(inner[0] + 2 * border, inner[1] + 2 * border, inner[2]), DataType::F32, 3);
    for (size_t i = 0; i < 3 * inner.total_size(); ++i)
    {
        const size_t x = i / 3 % inner[0];
        const size_t y = i / 3 / inner[0] % inner[1];
        const size_t frame = i / 3 / inner[0] / inner[1];
        const double wave = std::sin(0.11 * (x + 2.0 * frame) + i % 3) * std::cos(0.07 * (1.0 * y - frame));
        video.at(border + x, border + y, frame, i % 3) = static_cast<float>(0.4 + 0.3 * wave + random.below(999) / 5e3);
    }
    return video;
}
} // namespace

BOOST_AUTO_TEST_SUITE(Vnlnet, *boost::unit_test::precondition(can_run))

BOOST_AUTO_TEST_CASE(SameIndicesWhereItsFloatsAreExact)
{
    struct Case
    {
        unsigned int patch;
        unsigned int window;
        size_t top; /**< Of the values: patch^2 * top^2 is below 2^24. */
    };
    Random random(1);
    for (const Case &c : {Case{7, 21, 255}, Case{7, 21, 1}, Case{8, 10, 255}, Case{41, 41, 99}})
    {
        const auto draw = [&]
        {
            return static_cast<double>(random.below(c.top + 1));
        };
        const reference::Search search =
            search_of(generate(TensorShape(200, 90, 5), DataType::U8, 1, draw), c.patch, c.window);
        const HostTensor ours = run_search(search, {}).indices;
        const HostTensor theirs = their_indices(search);
        const size_t first_difference = std::mismatch(ours.begin(), ours.end(), theirs.begin()).first - ours.begin();
        BOOST_CHECK_MESSAGE(first_difference == ours.size(), "patch " << c.patch << ", index " << first_difference);
    }
}

BOOST_AUTO_TEST_CASE(SameFeaturesUpToNearTies)
{
    constexpr unsigned int patch = 41;
    const HostTensor colour = padded_colour_video(TensorShape(160, 70, 5), patch / 2);
    HostTensor grey(colour.shape(), DataType::F32);
    for (size_t i = 0; i < grey.size(); ++i)
    {
        grey[i] = static_cast<float>((colour[3 * i] + colour[3 * i + 1] + colour[3 * i + 2]) / 3);
    }
    const reference::Search search = search_of(grey, patch, 41);
    const SearchResult ours = run_search(search, {});
    const HostTensor features = run_gather(colour, ours.positions, PatchGatherInfo(search.info), {});
    const HostTensor theirs = their_indices(search);

    size_t near_ties = 0;
    for (size_t i = 0; i < theirs.size(); ++i)
    {
        const auto index = static_cast<size_t>(theirs[i]);
        if (theirs[i] == ours.indices[i])
        {
            const double *centre = &colour[3 * (index + patch / 2 * (grey.width() + 1))];
            BOOST_REQUIRE(std::equal(centre, centre + 3, &features[3 * i]));
            continue;
        }
        const auto query = static_cast<size_t>(ours.indices[i - i % search.neighbours() + search.frame]);
        BOOST_REQUIRE_CLOSE_FRACTION(distance_between(search, query, index), ours.distances[i], 1e-5);
        ++near_ties;
    }
    BOOST_TEST_MESSAGE(near_ties << " near ties among " << theirs.size() << " matches");
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
