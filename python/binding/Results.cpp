#include "python/binding/Results.h"

#include "arm_compute/core/Covariance.h"
#include "arm_compute/core/LineMoments.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"
#include "python/binding/Options.h"

#include <nanobind/stl/array.h>

#include <array>
#include <map>
#include <variant>

namespace arm_compute::python
{
namespace
{
template <typename T>
nb::bytes bytes_of(const std::vector<T> &values)
{
    return nb::bytes(values.data(), values.size() * sizeof(T));
}

template <typename Value>
Value from_bytes(const nb::bytes &state)
{
    const auto *first = static_cast<const uint8_t *>(state.data());
    return Value::from_bytes({first, first + state.size()});
}

template <typename Value>
nb::class_<Value> pickled_class(nb::module_ &module, const char *name)
{
    return nb::class_<Value>(module, name)
        .def("__getstate__", [](const Value &value) { return bytes_of(value.to_bytes()); })
        .def("__setstate__",
             [](Value &value, const nb::bytes &state) { new (&value) Value(from_bytes<Value>(state)); });
}

template <typename Value>
Value sum_of(Value a, const Value &b)
{
    return a += b;
}

nb::object integer_of(const WideInteger &value)
{
    return (nb::int_(value.high()) << nb::int_(64)) + nb::int_(value.low());
}

nb::tuple tuple_of(const PixelLocation &at)
{
    return nb::make_tuple(at.image, at.y, at.x);
}

void bind_totals(nb::module_ &module)
{
    using Totals = ChannelStatistics;
    nb::class_<Totals>(module, "Totals")
        .def("count", &Totals::count)
        .def("nonzero", &Totals::nonzero)
        .def("sum", &Totals::sum)
        .def("abs_sum", &Totals::abs_sum)
        .def("sqr_sum", &Totals::sqr_sum)
        .def("l2_norm", &Totals::l2_norm)
        .def("mean", &Totals::mean)
        .def("var", &Totals::variance)
        .def("std", &Totals::stddev)
        .def("min", &Totals::min)
        .def("max", &Totals::max)
        .def("min_location", [](const Totals &totals) { return tuple_of(totals.min_location()); })
        .def("max_location", [](const Totals &totals) { return tuple_of(totals.max_location()); })
        .def("is_integer", &Totals::is_integer)
        .def("integer_sum", [](const Totals &totals) { return integer_of(totals.integer_sum()); })
        .def("exact_sum", [](const Totals &totals, int place) { return totals.exact_sum(static_cast<SumType>(place)); })
        .def("merged", [](const Totals &a, const Totals &b) { return Totals(Totals(a).merge(b)); })
        .def("to_bytes", [](const Totals &totals) { return bytes_of(totals.to_bytes()); })
        .def_static("from_bytes", from_bytes<Totals>);
}

/** A search of one channel, with the kinds and the options of the functions for one array. */
class Search
{
public:
    Search(const std::string &kind, const std::string &type, const nb::dict &given)
        : _search(start(kind, type_named(type), Options(given))), _wanted(Options(given).order_statistic()),
          _with_median(Options(given).get<bool>("with_median"))
    {
    }

    const PieceSearch &base() const
    {
        return std::visit([](const PieceSearch &search) -> const PieceSearch & { return search; }, _search);
    }

    Search advanced(const PieceAnswer &total) const
    {
        Search next = *this;
        std::visit([&total](PieceSearch &search) { search.advance(total); }, next._search);
        return next;
    }

    nb::object result() const
    {
        if (const auto *quantiles = std::get_if<QuantileSearch>(&_search))
        {
            return quantiles_list(quantiles->result().at(0), _wanted);
        }
        if (const auto *clipping = std::get_if<ClipSearch>(&_search))
        {
            return clipped_tuple(clipping->result().at(0), _with_median);
        }
        return histogram_tuple(std::get<HistogramCounts>(_search).result().at(0));
    }

    PieceQuestion kept() const
    {
        return std::get<ClipSearch>(_search).kept();
    }

private:
    using Any = std::variant<QuantileSearch, ClipSearch, HistogramCounts>;

    static Any start(const std::string &kind, DataType type, const Options &options)
    {
        if (kind == "quantiles")
        {
            return QuantileSearch(options.quantiles(), type);
        }
        return kind == "clip" ? Any(ClipSearch(options.clipping(), type)) : Any(HistogramCounts(options.histogram()));
    }

    Any _search;
    OrderStatistic _wanted;
    bool _with_median;
};

void bind_searches(nb::module_ &module)
{
    pickled_class<PieceQuestion>(module, "Question");
    pickled_class<PieceAnswer>(module, "Answer").def(nb::init<>()).def("__add__", sum_of<PieceAnswer>);
    nb::class_<Search>(module, "Search")
        .def(nb::init<const std::string &, const std::string &, const nb::dict &>())
        .def("most_passes", [](const Search &search) { return search.base().most_passes(); })
        .def("question", [](const Search &search) { return search.base().next_question(); })
        .def("advanced", &Search::advanced)
        .def("result", &Search::result)
        .def("kept", &Search::kept);
}

/** Of int64 for counts and indices, and else of float64. */
nb::bytes values_of(const LineMoments &lines, const std::string &name, unsigned int ddof)
{
    static const std::map<std::string, std::vector<double> (LineMoments::*)() const> reals{{"sum", &LineMoments::sum},
                                                                                           {"mean", &LineMoments::mean},
                                                                                           {"min", &LineMoments::min},
                                                                                           {"max", &LineMoments::max}};
    if (const auto real = reals.find(name); real != reals.end())
    {
        return bytes_of((lines.*real->second)());
    }
    if (name == "std" || name == "count")
    {
        return name == "std" ? bytes_of(lines.stddev(ddof)) : bytes_of(lines.count());
    }
    return bytes_of(name == "min_index" ? lines.min_index() : lines.max_index());
}

nb::bytes integer_sums_of(const LineMoments &lines, bool is_unsigned)
{
    std::vector<uint64_t> words;
    for (const WideInteger &sum : lines.integer_sum())
    {
        if (sum.high() != (!is_unsigned && sum.low() > INT64_MAX ? -1 : 0))
        {
            PyErr_Format(PyExc_OverflowError, "a sum is %s, which an array of %s cannot hold", sum.to_string().c_str(),
                         is_unsigned ? "uint64" : "int64");
            throw nb::python_error();
        }
        words.push_back(sum.low());
    }
    return bytes_of(words);
}

LineMoments placed(const LineMoments &lines, const std::vector<std::array<uint64_t, 3>> &numbers)
{
    std::vector<PieceSpan> spans;
    spans.reserve(numbers.size());
    for (const auto &[first, size, whole_size] : numbers)
    {
        spans.push_back({first, size, whole_size});
    }
    return lines.placed(spans);
}

/** Throws what a function would for such a selection. */
void check_selection(const nb::dict &options)
{
    const TensorInfo any(TensorShape(1), 1, DataType::F64);
    CLStatistics::validate(&any, Options(options).with_selection(StatisticsInfo())).throw_if_error();
}

nb::dict with_medians(const nb::dict &options, const std::vector<double> &medians)
{
    const FrameCorrection listed = Options(options).correction().with_medians(medians);
    nb::dict lists;
    for (const auto &[name, numbers] :
         {std::pair{"offset", listed.offset}, {"scale", listed.scale}, {"weights", listed.weight}})
    {
        lists[name] = numbers.is_set() ? nb::cast(numbers.values) : nb::none();
    }
    return lists;
}
} // namespace

nb::object histogram_tuple(const ChannelHistogram &channel)
{
    return nb::make_tuple(bytes_of(channel.counts()), bytes_of(channel.edges()));
}

nb::object quantiles_list(const ChannelQuantiles &channel, OrderStatistic wanted)
{
    if (wanted == OrderStatistic::Quantiles)
    {
        return nb::cast(channel.quantiles());
    }
    return nb::cast(std::vector{wanted == OrderStatistic::MAD ? channel.mad() : channel.median()});
}

nb::object clipped_tuple(const ClippedChannel &channel, bool with_median)
{
    const auto median = with_median ? std::optional(channel.median()) : std::nullopt;
    return nb::make_tuple(channel.mean(), median, channel.stddev(), channel.count(), channel.bounds().lower,
                          channel.bounds().upper);
}

void bind_results(nb::module_ &module)
{
    bind_totals(module);
    bind_searches(module);
    pickled_class<LineMoments>(module, "LineMoments")
        .def("__add__", sum_of<LineMoments>)
        .def("placed", placed)
        .def("values", values_of)
        .def("integer_sums", integer_sums_of);
    module.def("covariance",
               [](const ChannelStatistics &a, const ChannelStatistics &b, const ChannelStatistics &difference,
                  unsigned int ddof)
               {
                   const Covariance found = Covariance::of(a, b, difference, ddof);
                   return nb::make_tuple(found.covariance, found.correlation);
               });
    module.def("check_selection", check_selection);
    module.def("with_medians", with_medians);
    module.def("round_to_type",
               [](double number, const std::string &type) { return round_to_type(number, type_named(type)); });
}
} // namespace arm_compute::python
