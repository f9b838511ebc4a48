// Combining exposures, backgrounds and integration. Long lists of numbers cross as bytes.
#include "python/binding/Science.h"

#include "arm_compute/runtime/CL/CLFunctions.h"

#include <nanobind/stl/tuple.h>

namespace arm_compute::python
{
namespace
{
using Steps = Function::Steps;
using Matrix = InContext<CLRegionMatrix>;
using Numbers = std::vector<double>;
using ModelTuple = std::tuple<double, Numbers, Numbers, Numbers, Numbers, Numbers, Numbers, double, double, double>;

template <typename Item>
std::vector<Item> items_of(const nb::bytes &bytes)
{
    std::vector<Item> items(bytes.size() / sizeof(Item));
    std::copy_n(bytes.c_str(), items.size() * sizeof(Item), reinterpret_cast<char *>(items.data()));
    return items;
}

template <typename Item>
nb::bytes bytes_of(const std::vector<Item> &items)
{
    return nb::bytes(items.data(), items.size() * sizeof(Item));
}

/** @p work runs without the GIL, and Python gets what @p convert makes of its result. */
template <typename Work, typename Convert>
Steps returning(Work work, Convert convert)
{
    const auto latest = std::make_shared<std::invoke_result_t<Work>>();
    return {[work, latest](size_t /*frame*/) { *latest = work(); },
            [latest, convert]
            {
                return convert(std::exchange(*latest, {}));
            }};
}

auto fields_of(StackModel &m)
{
    return std::tie(m.flat_level, m.offsets, m.scales, m.weights, m.relative_noise, m.levels, m.variances, m.slope,
                    m.noise_per_contrast, m.least_bound);
}

CombineInfo combine_info(const Options &options)
{
    CombineInfo info = options.with_selection(CombineInfo());
    options.choose("method", {"auto", "ccd", "sigma", "winsorized", "percentile", "minmax", "mean"}, info.rejection);
    options.read("lower", info.lower);
    options.read("upper", info.upper);
    const SigmaClipInfo clipping = options.clipping();
    info.center = clipping.center;
    info.spread = clipping.spread;
    info.max_iterations = clipping.max_iterations;
    options.read("gain", info.gain);
    options.read("read_noise", info.read_noise);
    options.read("grow", info.grow);
    options.read("exposures", info.exposures);
    options.read("dark_exposure", info.dark_exposure);
    options.read("flat_level", info.flat_level);
    info.correction = options.correction();
    return info;
}

TileSize size_in(const Options &options, const char *name)
{
    const auto [height, width] =
        options.get<std::pair<size_t, size_t>>(name, "a whole number above 0, or two: (height, width)");
    return {width, height};
}
} // namespace

Steps combine(Function &f, const Options &options)
{
    const CombineInputs inputs{f.tensor("data"), f.tensor("mask"),          f.tensor("bias"),    f.tensor("dark"),
                               f.tensor("flat"), f.tensor("pixel_weights"), f.tensor("variance")};
    CombineOutputs outputs{f.tensor("mean"), f.tensor("median"), nullptr, f.tensor("uncertainty")};
    outputs.count = f.tensor("count");
    outputs.rejected = f.tensor("rejected");
    const auto kind = configured<CLCombine>(f, inputs, outputs, combine_info(options));
    if (options.has("band"))
    {
        const auto rows = options.get<std::vector<size_t>>("band");
        return returning([kind, band = StackBand{rows.at(0), rows.at(1), rows.at(2), rows.at(3)}]
                         { return kind->sample(band); },
                         bytes_of<double>);
    }
    if (options.has("model"))
    {
        StackModel model;
        fields_of(model) = options.get<ModelTuple>("model");
        kind->set_model(model);
    }
    return enqueueing(kind);
}

Steps background(Function &f, const Options &options)
{
    BackgroundInfo info(size_in(options, "box"));
    info.clipping = options.clipping();
    options.choose("estimator", {"sextractor", "median", "mean", "mode"}, info.estimator);
    options.choose("rms_estimator", {"std", "mad"}, info.rms_estimator);
    options.read("exclude_percentile", info.exclude_percentile);
    info.filter = size_in(options, "filter_size");
    options.read("filter_threshold", info.filter_threshold);
    const auto kind = configured<CLBackground>(f, f.tensor("data"), f.tensor("mask"), info);
    return returning(
        [kind]
        {
            kind->run();
            return kind->result();
        },
        [](const BackgroundMeshes &found)
        {
            const Mesh &mesh = found.background;
            return nb::make_tuple(nb::make_tuple(mesh.rows, mesh.columns),
                                  nb::make_tuple(mesh.box.height, mesh.box.width), bytes_of(mesh.values),
                                  bytes_of(found.rms.values));
        });
}

Steps background_map(Function &f, const Options &options)
{
    const TileSize boxes = size_in(options, "boxes");
    const Mesh mesh{boxes.width, boxes.height, size_in(options, "box"),
                    items_of<double>(options.get<nb::bytes>("mesh"))};
    return enqueueing(configured<CLBackgroundMap>(f, mesh, f.tensor("map")));
}

Steps integrate(Function &f, const Options &options)
{
    IntegrationInfo info = options.with_selection(IntegrationInfo());
    options.choose("error_model", {"azimuthal", "poisson", "hybrid", "variance"}, info.error_model);
    options.read("max_iterations", info.max_iterations);
    options.read("sigma", info.sigma);
    options.read("chauvenet", info.with_chauvenet);
    options.read("ignore_margin", info.ignored_margin);
    const IntegrationInputs inputs{f.tensor("data"), f.tensor("mask"), f.tensor("dark"), f.tensor("normalization"),
                                   f.tensor("variance")};
    const auto kind = configured<CLIntegrate>(f, inputs, *options.get<Matrix *>("matrix")->object, info);
    return returning(
        [kind]
        {
            kind->run();
            Numbers numbers;
            for (const RegionIntegral &r : kind->result())
            {
                numbers.insert(numbers.end(), {r.mean(), r.stddev(), r.error(), r.signal, r.count, r.normalization,
                                               r.squared_normalization, r.variance});
            }
            return numbers;
        },
        bytes_of<double>);
}

void bind_science(nb::module_ &module)
{
    module.def("stack_halo", [](const nb::dict &options) { return combine_info(Options(options)).halo(); });
    module.def("stack_model",
               [](const nb::bytes &sample, size_t frames, const nb::dict &options)
               {
                   const CombineInfo info = combine_info(Options(options));
                   StackModel model = StackModel::of(items_of<double>(sample), frames, info);
                   return ModelTuple(fields_of(model));
               });
    nb::class_<Matrix>(module, "RegionMatrix")
        .def_static("of",
                    [](const Context &context, size_t height, size_t width, const nb::bytes &starts,
                       const nb::bytes &pixels, const nb::bytes &weights)
                    {
                        before_opencl();
                        return Matrix{context,
                                      own(new CLRegionMatrix(width, height, items_of<uint32_t>(starts),
                                                             items_of<uint32_t>(pixels), items_of<float>(weights),
                                                             context.runtime.get()))};
                    });
}
} // namespace arm_compute::python
