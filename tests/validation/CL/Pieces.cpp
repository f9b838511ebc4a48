#include "arm_compute/runtime/CL/CLFunctions.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "tests/datasets/TestLevel.h"
#include "tests/validation/Elements.h"
#include "tests/validation/fixtures/OrderFixture.h"
#include "tests/validation/fixtures/PieceFixture.h"
#include "tests/validation/reference/Order.h"
#include "tests/validation/Validation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace arm_compute::test
{
namespace
{
/** Checks each variant on each kind of values, cut at random. */
void check_cut(const std::vector<Variant> &variants,
               const std::function<void(Target, const Problem &, Pieces &, Random &)> &check)
{
    Random random(17);
    for (const Variant &variant : variants)
    {
        for (size_t round = 0; round < (datasets::is_full_run() ? 4U : 1U); ++round)
        {
            for (const Values kind : all_kinds_of_values())
            {
                const TensorShape shape(random.between<size_t>(1, 40), random.between<size_t>(1, 12));
                const Problem problem = dense_problem(variant, shape, random, kind);
                BOOST_TEST_INFO_SCOPE(describe(variant) << "; " << describe(problem) << "; kind " << int(kind));
                Pieces pieces(variant.target, problem, random_cuts(shape[1], random));
                check(variant.target, problem, pieces, random);
            }
        }
    }
}

std::vector<Variant> cut_variants()
{
    return order_variants({{Target::Cpu, DataType::U8, 3, Masked},
                           {Target::Cpu, DataType::S32, 1, Ignoring},
                           {Target::Cpu, DataType::F16, 1, Ranged},
                           {Target::DesktopGpu, DataType::F32},
                           {Target::Cpu, DataType::F64}});
}

void check_quantiles(Target target, const Problem &problem, Pieces &pieces, Random &random)
{
    QuantilesInfo info = with_scope(QuantilesInfo(), problem, false);
    info.with_mad = true;
    info.method = static_cast<QuantileMethod>(random.below(4));
    for (size_t left = random.pick<size_t>({0, 2, 30}); left > 0; --left)
    {
        info.quantiles.push_back(static_cast<double>(random.below(101)) / 100);
    }
    // A wider type only takes more passes.
    QuantileSearch search(info, random.one_in(3) ? DataType::F64 : problem.input.data_type());
    pieces.finish(search);

    PlacedProblem tensors(context_of(target), problem);
    CLQuantiles function(context_of(target));
    function.configure(tensors.input(), tensors.mask(), info);
    const QuantilesResult whole = function.run_async().result();
    for (size_t channel = 0; channel < whole.num_channels(); ++channel)
    {
        const ChannelQuantiles found = search.result().at(channel);
        BOOST_TEST(found.count() == whole[channel].count());
        validate(found.median(), whole[channel].median());
        validate(found.mad(), whole[channel].mad());
        for (size_t i = 0; i < info.quantiles.size(); ++i)
        {
            validate(found.quantiles()[i], whole[channel].quantiles()[i]);
        }
    }
}

/** Returns how many passes the search took. */
size_t check_clipping_with(const SigmaClipInfo &info, Target target, const Problem &problem, Pieces &pieces)
{
    ClipSearch search(info, problem.input.data_type());
    const size_t passes = pieces.finish(search);

    PlacedProblem tensors(context_of(target), problem);
    CLTensor rejected(context_of(target));
    CLSigmaClip function(context_of(target));
    function.configure(tensors.input(), tensors.mask(), &rejected, info);
    rejected.allocator()->allocate();
    const SigmaClipResult whole = function.run_async().result();
    for (size_t channel = 0; channel < whole.num_channels(); ++channel)
    {
        const ClippedChannel found = search.result().at(channel);
        BOOST_TEST(found.rejected() == whole[channel].rejected());
        BOOST_TEST(found.statistics().to_bytes() == whole[channel].statistics().to_bytes());
        validate(found.bounds().lower, whole[channel].bounds().lower);
        validate(found.bounds().upper, whole[channel].bounds().upper);
        validate(info.with_median ? found.median() : 0, info.with_median ? whole[channel].median() : 0);
    }
    BOOST_TEST(pieces.rejected(search) == values_in(rejected));
    return passes;
}

void check_clipping(Target target, const Problem &problem, Pieces &pieces, Random &random)
{
    for (const ClipCenter center : {ClipCenter::Mean, ClipCenter::Median})
    {
        SigmaClipInfo info = with_scope(SigmaClipInfo(), problem, false);
        info.sigma_lower = random.pick({0.0, 0.7, 1.0, 1.5, 3.0, inf});
        info.sigma_upper = random.pick({0.0, 0.7, 1.0, 1.5, 3.0, 1e300});
        info.max_iterations = random.pick<std::optional<unsigned int>>({1U, 2U, 3U, std::nullopt});
        info.center = center;
        // Each of its iterations takes several passes.
        info.spread = random.one_in(info.max_iterations ? 2 : 8) ? ClipSpread::MAD : ClipSpread::StdDev;
        info.final_mask = random.one_in(2) ? FinalMask::LastBounds : FinalMask::Cumulative;
        info.ddof = static_cast<unsigned int>(random.below(2));
        info.with_median = !random.one_in(3);
        BOOST_TEST_INFO_SCOPE("sigma " << info.sigma_lower << ", " << info.sigma_upper << "; centre " << int(center)
                                       << ", spread " << int(info.spread) << ", final mask " << int(info.final_mask));
        check_clipping_with(info, target, problem, pieces);
    }
}

void check_histogram(Target target, const Problem &problem, Pieces &pieces, Random &random)
{
    HistogramInfo info = with_scope(HistogramInfo(random.pick<size_t>({1, 7, 300})), problem, false);
    info.range = random.one_in(3) ? std::optional(ValueRange{-3.5, 200}) : std::nullopt;
    HistogramCounts search(info);
    pieces.finish(search);

    PlacedProblem tensors(context_of(target), problem);
    CLHistogram function(context_of(target));
    function.configure(tensors.input(), tensors.mask(), info);
    const HistogramResult whole = function.run_async().result();
    for (size_t channel = 0; channel < whole.num_channels(); ++channel)
    {
        BOOST_TEST(search.result().at(channel).counts() == whole[channel].counts());
        BOOST_TEST(search.result().at(channel).edges() == whole[channel].edges());
    }
}

/** Columns, against the exact statistics of each. */
void check_lines(Target target, const Problem &problem, Pieces &pieces, Random & /*random*/)
{
    LineMomentsInfo info(Statistic::Sum | Statistic::StdDev | Statistic::Min | Statistic::Max);
    info.with_indices = true;
    info.selection = problem.info.selection;
    const LineMoments lines = pieces.columns(info);

    StatisticsInfo by_column;
    by_column.selection = info.selection;
    by_column.grid = {problem.input.width(), 1};
    PlacedProblem tensors(context_of(target), problem);
    CLStatistics function(context_of(target));
    function.configure(tensors.input(), tensors.mask(), by_column);
    const StatisticsResult exact = function.run_async().result();
    const double tiny = problem.input.data_type() == DataType::F64 ? 0x1p-1022 : 0x1p-126;
    for (size_t line = 0; line < problem.input.width() * exact.num_channels(); ++line)
    {
        BOOST_TEST_INFO_SCOPE("line " << line);
        const ChannelStatistics column = exact.region(line / exact.num_channels())[line % exact.num_channels()];
        BOOST_TEST(lines.count().at(line) == column.count());
        validate(lines.min()[line], column.min());
        validate(lines.max()[line], column.max());
        BOOST_TEST(lines.min_index()[line] == column.min_location().y);
        BOOST_TEST(lines.max_index()[line] == column.max_location().y);
        if (column.is_integer())
        {
            BOOST_TEST(lines.integer_sum()[line] == column.integer_sum());
        }
        if (column.is_integer() || !std::isfinite(column.mean()))
        {
            validate(lines.mean()[line], column.mean());
        }
        else
        {
            const double magnitude = column.abs_sum() / static_cast<double>(column.count());
            BOOST_TEST(std::fabs(lines.mean()[line] - column.mean()) <= 0x1p-22 * magnitude + tiny);
        }
        BOOST_TEST((std::isnan(column.stddev())
                        ? std::isnan(lines.stddev()[line])
                        : std::fabs(lines.stddev()[line] - column.stddev()) <= 1e-6 * column.stddev() + tiny));
    }
}

Problem column_of(DataType type, const std::vector<double> &values)
{
    return Problem(tiled(TensorShape(1, values.size()), type, values));
}
} // namespace

BOOST_AUTO_TEST_SUITE(InPieces)

BOOST_AUTO_TEST_CASE(QuantilesHaveTheBitsOfOnePiece)
{
    check_cut(cut_variants(), check_quantiles);
}

BOOST_AUTO_TEST_CASE(ClippingHasTheBitsOfOnePiece)
{
    check_cut(cut_variants(), check_clipping);
}

BOOST_AUTO_TEST_CASE(ClippingForeseesItsIterations)
{
    const Target target = Target::Cpu;
    for (const auto &[type, most_passes] : {std::pair(DataType::F32, 3U), {DataType::U16, 1U}})
    {
        // A sky with a long tail of stars, so that every iteration rejects some.
        Random random(4);
        HostTensor values(TensorShape(300, 200), type, 2);
        const auto uniform = [&random]
        {
            return static_cast<double>(random.below(1 << 20) + 1) * 0x1p-20;
        };
        for (double &value : values)
        {
            const double sky = 900 + 60 * (uniform() + uniform() + uniform()) + 8 / std::sqrt(uniform());
            value = type == DataType::F32 ? double{static_cast<float>(sky)} : std::floor(sky);
        }
        const Problem problem(values);
        Pieces pieces(target, problem, {70, 150});
        for (const ClipSpread spread : {ClipSpread::StdDev, ClipSpread::MAD})
        {
            SigmaClipInfo info(2.5);
            info.center = ClipCenter::Median;
            info.spread = spread;
            BOOST_TEST(check_clipping_with(info, target, problem, pieces) <= most_passes);
        }
    }
}

BOOST_AUTO_TEST_CASE(ClippingNoticesOtherData)
{
    CLRuntimeContext *context = context_of(Target::Cpu);
    PlacedTensor first(context, tiled(TensorShape(40), DataType::F32, {1.1F, 1.2F, 1.3F, 1.4F, 90}));
    PlacedTensor other(context, tiled(TensorShape(40), DataType::F32, {1.1F, 1.2F, 1.3F, 90, 90}));
    CLPieceMeasure measure(context);
    ClipSearch search(SigmaClipInfo(1), DataType::F32);
    search.advance(measure.answer(first.get(), search.next_question().value()));
    validate_throws([&] { search.advance(measure.answer(other.get(), search.next_question().value())); },
                    {"has changed"});
}

BOOST_AUTO_TEST_CASE(HistogramsAreThoseOfOnePiece)
{
    check_cut(cut_variants(), check_histogram);
}

BOOST_AUTO_TEST_CASE(LinesKeepTheirBounds)
{
    check_cut(cut_variants(), check_lines);
}

BOOST_AUTO_TEST_CASE(LinesFarFromZero)
{
    Random random(3);
    for (const auto &[type, level] : {std::pair{DataType::F64, 1.7e15}, {DataType::F32, 1.6e7}, {DataType::S32, -2e9}})
    {
        const Problem problem(
            generate({3, 60}, type, 1, [&, base = level] { return base + static_cast<double>(random.below(11)); }));
        Pieces pieces(Target::Cpu, problem, {7, 8, 30, 47});
        check_lines(Target::Cpu, problem, pieces, random);
    }
}

BOOST_AUTO_TEST_CASE(ManyGroups)
{
    Random random(5);
    const Problem problem(random_tensor({1500, 600}, DataType::F32, 1, random, Values::Outliers));
    Pieces pieces(Target::DesktopGpu, problem, {400});
    QuantileSearch search({0.001, 0.5, 0.7}, Selection(), DataType::F32);
    BOOST_TEST(pieces.finish(search) <= 3U);
    std::vector<double> sorted(problem.input.begin(), problem.input.end());
    std::sort(sorted.begin(), sorted.end());
    validate(search.result()[0].median(), reference::median(sorted));
    validate(search.result()[0].quantiles()[0], reference::quantile(sorted, 0.001, QuantileMethod::Linear));
}

BOOST_AUTO_TEST_CASE(WithoutDoubles, *label("portable"))
{
    const Problem problem = column_of(DataType::F64, {1e15 + 1, 1e15 + 3, -4, 1e15 + 2, 1e300});
    QuantileSearch search({0.5}, Selection());
    Pieces(Target::Cpu, problem, {2}).finish(search);
    BOOST_TEST(search.result()[0].median() == 1e15 + 2);
}

BOOST_AUTO_TEST_CASE(TinyPieces, *label("oclgrind"))
{
    const Problem problem = column_of(DataType::S8, {-128, 5, 127, 5, 3, -1});
    QuantileSearch search({0.5, 1}, Selection(), DataType::S8);
    BOOST_TEST(Pieces(Target::DesktopGpu, problem, {4}).finish(search) == 1U);
    BOOST_TEST(search.result()[0].quantiles() == (std::vector<double>{4, 127}));
}

BOOST_AUTO_TEST_CASE(AMaliCountsManyIntervalsInGlobalMemory)
{
    check_cut({{Target::GpuWithoutAtomics, DataType::U16, 2}}, check_quantiles);
}

BOOST_AUTO_TEST_CASE(PassesHardlyDependOnTheQuantiles)
{
    std::vector<double> levels(101);
    std::iota(levels.begin(), levels.end(), 0);
    std::transform(levels.begin(), levels.end(), levels.begin(), [](double level) { return level / 100; });
    BOOST_TEST(QuantileSearch(levels, Selection(), DataType::U16).most_passes().value() == 1U);
    BOOST_TEST(QuantileSearch(levels, Selection(), DataType::F32).most_passes().value() == 3U);
    BOOST_TEST(QuantileSearch({0.5}, Selection(), DataType::F32).most_passes().value() == 2U);
    BOOST_TEST(QuantileSearch({0.5}, Selection(), DataType::F64).most_passes().value() == 4U);
}

BOOST_AUTO_TEST_CASE(PiecesOfSeveralTypes)
{
    Selection selection;
    selection.ignored_value = 0.1;
    PlacedTensor narrow(context_of(Target::Cpu), row_of(DataType::F16, {0.0999755859375, 0.5, 7}));
    PlacedTensor wide(context_of(Target::Cpu), row_of(DataType::S32, {0, 2, 16777217, 16777217, 16777217, 16777219}));
    CLPieceMeasure measure(context_of(Target::Cpu));
    QuantileSearch search({0.25, 0.8}, selection);
    while (const auto question = search.next_question())
    {
        search.advance(measure.answer(narrow.get(), *question) += measure.answer(wide.get(), *question));
    }
    BOOST_TEST(search.result()[0].count() == 8U);
    BOOST_TEST(search.result()[0].quantiles() == (std::vector<double>{1.625, 16777217}));
}

BOOST_AUTO_TEST_CASE(MisuseIsNamed)
{
    CLRuntimeContext *const context = context_of(Target::Cpu);
    PlacedTensor first(context, row_of(DataType::S32, {1, 2, 3}));
    PlacedTensor other(context, row_of(DataType::S32, {7, 8, 9}));
    CLPieceMeasure measure(context);
    Selection selection;
    selection.ignored_value = 0;
    QuantileSearch search({0.5}, selection, DataType::S32);
    validate_throws([&] { search.result(); }, {"QuantileSearch", "no result yet"});
    validate_throws([&] { search.advance(PieceAnswer()); }, {"no piece"});

    PieceAnswer earlier = measure.answer(first.get(), search.next_question().value());
    search.advance(earlier);
    const PieceQuestion question = search.next_question().value();
    validate_throws([&] { search.advance(earlier); }, {"another question"});
    validate_throws([&] { earlier += measure.answer(first.get(), question); }, {"different questions"});
    validate_throws([&]
                    { search.advance(measure.answer(other.get(), question) += measure.answer(first.get(), question)); },
                    {"has changed"});
    search.advance(measure.answer(first.get(), question));
    BOOST_TEST(search.result()[0].median() == 2);
    validate_throws([&] { search.advance(earlier); }, {"has ended"});

    const PieceQuestion of_floats = QuantileSearch({0.5}, selection, DataType::F32).next_question().value();
    validate_throws([&] { measure.answer(first.get(), of_floats); }, {"piece is S32", "F32"});
    validate_throws([] { QuantileSearch({1.5}, Selection()); }, {"QuantileSearch", "1.5"});
    validate_throws([] { ClipSearch(SigmaClipInfo(-1)); }, {"ClipSearch", "sigma"});
    HistogramInfo tiled_bins;
    tiled_bins.grid = {2, 2};
    validate_throws([&] { HistogramCounts{tiled_bins}; }, {"HistogramCounts", "grid"});

    std::vector<uint8_t> bytes = question.to_bytes();
    validate_throws([&] { PieceAnswer::from_bytes(bytes); }, {"PieceAnswer", "do not come from"});
    bytes.pop_back();
    validate_throws([&] { PieceQuestion::from_bytes(bytes); }, {"cut short"});
    ++bytes[4];
    validate_throws([&] { PieceQuestion::from_bytes(bytes); }, {"version 2"});
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
