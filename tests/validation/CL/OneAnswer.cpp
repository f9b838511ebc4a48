#include "arm_compute/runtime/CL/CLFunctions.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "tests/validation/Elements.h"
#include "tests/validation/fixtures/PieceFixture.h"
#include "tests/validation/Validation.h"

#include <map>
#include <sstream>

namespace arm_compute::test
{
namespace
{
constexpr const char *table =
#include "tests/datasets/one_answer.inc"
    ;
constexpr Target target = Target::Cpu;
constexpr size_t num_lines = 5;

using Words = std::map<std::string, std::string>;
using Answer = std::map<std::string, std::vector<double>>;

std::vector<std::string> split(const std::string &text, char separator)
{
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);)
    {
        parts.insert(parts.end(), part.empty() ? 0 : 1, part);
    }
    return parts;
}

Words words_of(const std::string &text)
{
    Words words;
    for (const std::string &word : split(text, ' '))
    {
        words[split(word, '=').front()] = split(word, '=').back();
    }
    return words;
}

std::vector<double> numbers_of(const std::string &text)
{
    std::vector<double> numbers;
    for (const std::string &number : split(text.substr(text[0] == '~' ? 1 : 0), ','))
    {
        numbers.push_back(std::stod(number));
    }
    return numbers;
}

/** Its values run down the rows, so that pieces cut its lines. */
struct Case
{
    bool has(const char *word) const
    {
        return question.count(word) != 0;
    }

    template <typename Info>
    Info selecting(Info info) const
    {
        if (has("ignore"))
        {
            info.selection.ignored_value = std::stod(question.at("ignore"));
        }
        if (has("valid"))
        {
            info.selection.valid_range = {numbers_of(question.at("valid"))[0], numbers_of(question.at("valid"))[1]};
        }
        return info;
    }

    SigmaClipInfo clipping() const
    {
        SigmaClipInfo info = selecting(SigmaClipInfo());
        info.center = has("center") ? ClipCenter::Median : ClipCenter::Mean;
        info.spread = has("spread") ? ClipSpread::MAD : ClipSpread::StdDev;
        return info;
    }

    HistogramInfo bins() const
    {
        return selecting(HistogramInfo(std::stoul(question.at("bins"))));
    }

    PerFrame per_frame(const char *word) const
    {
        if (!has(word))
        {
            return {};
        }
        return question.at(word) == "median" ? PerFrame::median()
                                             : PerFrame(std::vector(values.size(), std::stod(question.at(word))));
    }

    HostTensor tensor(const TensorShape &shape) const
    {
        size_t index = 0;
        return generate(shape, type, 1, [&] { return values[index++ / shape[0]]; });
    }

    DataType type;
    Words question;
    std::vector<double> values{};
};

Answer answer_of(const ChannelStatistics &found)
{
    return {{"count", {static_cast<double>(found.count())}}, {"mean", {found.mean()}}, {"std", {found.stddev()}}};
}

Answer answer_of(const ChannelHistogram &found)
{
    const std::vector<uint64_t> counts = found.counts();
    return {{"counts", {counts.begin(), counts.end()}}};
}

template <typename Function, typename Info>
auto first_channel(const ICLTensor *input, const Info &info)
{
    Function function(context_of(target));
    function.configure(input, info);
    return function.run_async().result()[0];
}

Answer in_one_piece(const Case &one)
{
    PlacedTensor input(context_of(target), one.tensor({1, one.values.size()}));
    if (one.has("median"))
    {
        return {{"median", {first_channel<CLQuantiles>(input.get(), one.selecting(QuantilesInfo())).median()}}};
    }
    if (one.has("hist"))
    {
        return answer_of(first_channel<CLHistogram>(input.get(), one.bins()));
    }
    return answer_of(one.has("clip") ? first_channel<CLSigmaClip>(input.get(), one.clipping()).statistics()
                                     : first_channel<CLStatistics>(input.get(), one.selecting(StatisticsInfo())));
}

Answer along_frames(const Case &one)
{
    CLRuntimeContext *const context = context_of(target);
    PlacedTensor input(context, one.tensor({num_lines, 1, one.values.size()}));
    CLTensor count(context);
    CLTensor centre(context);
    CLTensor spread(context);
    centre.info()->set_data_type(is_data_type_float(one.type) ? DataType::UNKNOWN : DataType::F64);
    CLQuantiles quantiles(context);
    CLSigmaClip clip(context);
    CLAxisStatistics statistics(context);
    IFunction *function = &statistics;
    if (one.has("median"))
    {
        quantiles.configure(input.get(), nullptr, {2}, {nullptr, &centre, &spread, &count},
                            one.selecting(QuantilesInfo()));
        function = &quantiles;
    }
    else if (one.has("clip"))
    {
        clip.configure(input.get(), nullptr, {2}, {&centre, nullptr, &spread, &count}, one.clipping(),
                       {one.per_frame("offset"), one.per_frame("scale"), one.per_frame("weights")});
        function = &clip;
    }
    else
    {
        statistics.configure(input.get(), nullptr, {2}, {&count, nullptr, &centre, &spread},
                             one.selecting(AxisStatisticsInfo()));
    }
    for (CLTensor *output : {&count, &centre, &spread})
    {
        output->allocator()->allocate();
    }
    function->run();
    return {{"count", {values_in(count).back()}},
            {one.has("median") ? "median" : "mean", {values_in(centre).back()}},
            {"std", {values_in(spread).back()}}};
}

/** Nothing where the library has no way for pieces. */
std::optional<Answer> in_pieces(const Case &one)
{
    const size_t size = one.values.size();
    Pieces pieces(target, Problem(one.tensor({1, size})), {1, size / 2 + 1});
    if (one.has("median"))
    {
        QuantileSearch search(one.selecting(QuantilesInfo()), one.type);
        pieces.finish(search);
        return Answer{{"median", {search.result()[0].median()}}};
    }
    if (one.has("hist"))
    {
        HistogramCounts search(one.bins());
        pieces.finish(search);
        return answer_of(search.result()[0]);
    }
    if (one.has("stats"))
    {
        const LineMoments line = pieces.columns(one.selecting(LineMomentsInfo()));
        return Answer{{"count", {static_cast<double>(line.count()[0])}}, {"mean", line.mean()}, {"std", line.stddev()}};
    }
    if (one.has("offset") || one.has("weights"))
    {
        return std::nullopt;
    }
    ClipSearch search(one.clipping(), one.type);
    pieces.finish(search);
    return answer_of(search.result()[0].statistics());
}

void validate_answer(const Answer &found, const Words &expected)
{
    for (const auto &[name, text] : expected)
    {
        BOOST_TEST_INFO_SCOPE(name);
        if (text[0] == '~')
        {
            BOOST_TEST(found.at(name)[0] == numbers_of(text)[0], boost::test_tools::tolerance(1e-6));
        }
        else
        {
            BOOST_TEST(found.at(name) == numbers_of(text), boost::test_tools::per_element());
        }
    }
}
} // namespace

BOOST_AUTO_TEST_SUITE(OneAnswer)

BOOST_AUTO_TEST_CASE(InOnePieceAndInSeveral)
{
    const std::map<std::string, DataType> types{{"uint8", DataType::U8},
                                                {"int32", DataType::S32},
                                                {"float16", DataType::F16},
                                                {"float32", DataType::F32},
                                                {"float64", DataType::F64}};
    size_t cases = 0;
    for (const std::string &row : split(table, '\n'))
    {
        const std::vector<std::string> columns = split(row, '|');
        const std::string type = split(columns[0], ' ').at(0);
        if (type == "#" || type == "bool" || type == "int64")
        {
            continue;
        }
        BOOST_TEST_INFO_SCOPE(row);
        Case one{types.at(type), words_of(columns.at(2))};
        if (one.type == DataType::F64 && !description_of(target).fp64 && one.has("lines"))
        {
            continue;
        }
        for (const std::string &run : split(columns[1], ' '))
        {
            const std::vector<std::string> parts = split(run, '*');
            const double value = one.type == DataType::F32 ? std::stof(parts[0]) : std::stod(parts[0]);
            one.values.insert(one.values.end(), parts.size() > 1 ? std::stoul(parts[1]) : 1, value);
        }
        validate_answer(one.has("lines") ? along_frames(one) : in_one_piece(one), words_of(columns.at(3)));
        if (const std::optional<Answer> found = in_pieces(one))
        {
            BOOST_TEST_INFO_SCOPE("in pieces");
            validate_answer(*found, words_of(columns[3]));
        }
        ++cases;
    }
    BOOST_TEST(cases >= 20U);
}

BOOST_AUTO_TEST_SUITE_END()
} // namespace arm_compute::test
