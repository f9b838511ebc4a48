#include "tests/benchmark/video/VideoWorkloads.h"

#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/CL/functions/CLPatchSearch.h"
#include "arm_compute/runtime/CL/functions/CLVideoDenoise.h"
#include "tests/peers/VnlnetSearch.h"

#include <cmath>
#include <cstring>
#include <memory>
#include <random>

namespace arm_compute::test
{
namespace
{
using std::to_string;
using Tensor = std::shared_ptr<CLTensor>;

constexpr double denoise_level = 128;
constexpr double denoise_sigma = 20;

struct SearchCase
{
    std::string name;
    TensorShape shape;
    DataType type;
    PatchSearchInfo info;
};

Tensor upload(const TensorShape &shape, size_t channels, DataType type, const std::function<uint8_t()> &draw)
{
    auto tensor = std::make_shared<CLTensor>();
    tensor->allocator()->init(TensorInfo(shape, channels, type));
    tensor->allocator()->allocate();
    tensor->map();
    for (size_t i = 0; i < shape.total_size() * channels; ++i)
    {
        if (type == DataType::U8)
        {
            tensor->buffer()[i] = draw();
        }
        else
        {
            const float value = draw();
            std::memcpy(tensor->buffer() + i * sizeof(value), &value, sizeof(value));
        }
    }
    tensor->unmap();
    return tensor;
}

/** The last query must have all its matches, each in a frame where it belongs. */
void check_plausible(const CLTensor &video, const PatchSearchInfo &info, CLTensor &indices)
{
    const size_t frame_pixels = video.info()->tensor_shape().total_size_lower(2);
    const size_t neighbours = indices.info()->dimension(0);
    std::vector<uint32_t> last(neighbours);
    indices.map();
    const size_t bytes = neighbours * sizeof(uint32_t);
    std::memcpy(last.data(), indices.buffer() + indices.info()->total_size() - bytes, bytes);
    indices.unmap();
    for (size_t k = 0; k < neighbours; ++k)
    {
        const size_t frame = last[k] / frame_pixels;
        ARM_COMPUTE_ERROR_ON_MSG(info.best ? frame >= video.info()->dimension(2) : frame != k,
                                 "CLPatchSearch gives a match in frame " + to_string(frame));
    }
}

/** The middle frame against all the others. It writes linear indices, as VNLnet does. */
Job search_job(const Tensor &video, PatchSearchInfo info)
{
    const auto frames = static_cast<unsigned int>(video->info()->dimension(2));
    info.past_frames = frames / 2;
    info.future_frames = frames - 1 - frames / 2;
    const auto indices = std::make_shared<CLTensor>();
    const auto search = std::make_shared<CLPatchSearch>();
    search->configure(video.get(), nullptr, nullptr, nullptr, indices.get(), info);
    indices->allocator()->allocate();
    search->set_frame(frames / 2);
    search->run();
    check_plausible(*video, info, *indices);
    return [video, indices, search]
    {
        search->run();
        CLScheduler::get().sync();
    };
}

/** One timed run of each setting decides, as they are long and differ widely. */
Job vnlnet_job(const CLTensor &video, const PatchSearchInfo &info)
{
    std::vector<VnlnetSearch::Setting> settings{{64, false}};
    if (CLScheduler::get().compile_context().description().is_gpu)
    {
        settings = {{128, true}, {128, false}, {256, true}, {256, false}};
    }
    std::map<std::chrono::steady_clock::duration, VnlnetSearch> timed;
    std::string failure;
    for (const VnlnetSearch::Setting &setting : settings)
    {
        try
        {
            const VnlnetSearch peer(CLScheduler::get(), video, info.patch_width, info.window_width, setting);
            peer.run();
            const auto start = std::chrono::steady_clock::now();
            peer.run();
            timed.emplace(std::chrono::steady_clock::now() - start, peer);
        }
        catch (const CLError &error)
        {
            failure = error.what();
        }
    }
    ARM_COMPUTE_ERROR_ON_MSG(timed.empty(), "VNLnet runs in none of its settings: " + failure);
    return [best = timed.begin()->second]
    {
        best.run();
    };
}

/** With @p plain, the reference is our own search with those options; else VNLnet. A target of 0 is none. */
Workload search_workload(const SearchCase &c, double target, const std::optional<PatchSearchInfo> &plain = {})
{
    const auto prepare = [c, plain]
    {
        std::mt19937 random(1);
        const Tensor video = upload(c.shape, 1, c.type, [&random] { return static_cast<uint8_t>(random()); });
        const auto references = [c, plain, video]
        {
            if (plain)
            {
                return Jobs{{"plain", search_job(video, *plain)}};
            }
            return VnlnetSearch::path() != nullptr ? Jobs{{"vnlnet", vnlnet_job(*video, c.info)}} : Jobs();
        };
        // Overlapping patches share their differences: each pixel meets each place of its window in each frame once.
        const uint64_t differences = c.shape.total_size() * c.info.window_width * c.info.window_width;
        return PreparedWork{search_job(video, c.info), video->info()->total_size(), differences, references};
    };
    Workload workload{"patch_search/" + c.name + "/" + string_from_data_type(c.type) + "/" + to_string(c.shape),
                      JsonObject().add("family", "patch_search"),
                      {},
                      prepare};
    if (target != 0)
    {
        workload.targets[plain ? "plain" : "vnlnet"] = target;
    }
    return workload;
}

double rms_from_level(CLTensor &frame)
{
    const size_t count = frame.info()->total_size();
    double sum = 0;
    frame.map();
    for (size_t i = 0; i < count; ++i)
    {
        sum += std::pow(frame.buffer()[i] - denoise_level, 2);
    }
    frame.unmap();
    return std::sqrt(sum / static_cast<double>(count));
}

/** One frame of noise on grey, among all those in its reach. Every match then has a weight. */
Workload denoise_workload(size_t width, size_t height, size_t channels, const std::map<std::string, double> &targets,
                          const std::string &name = "denoise", const VideoDenoiseInfo &info = {})
{
    const TensorShape shape(width, height, info.past_frames + 1 + info.future_frames);
    constexpr double most_rms = denoise_sigma / 4;
    const auto prepare = [=]
    {
        std::mt19937 random(1);
        std::normal_distribution<double> noise(denoise_level + 0.5, denoise_sigma);
        const Tensor video = upload(shape, channels, DataType::U8,
                                    [&] { return static_cast<uint8_t>(std::clamp(noise(random), 0.0, 255.0)); });
        const Tensor output = upload(TensorShape(width, height), channels, DataType::U8, [] { return 0; });
        const auto denoise = std::make_shared<CLVideoDenoise>();
        denoise->configure(video.get(), output.get(), info);
        denoise->set_frame(info.past_frames);
        const Job job = [video, output, denoise]
        {
            denoise->run();
            CLScheduler::get().sync();
        };
        job();
        const double rms = rms_from_level(*output);
        ARM_COMPUTE_ERROR_ON_MSG(rms > most_rms, "CLVideoDenoise leaves noise of " + to_string(rms));
        return PreparedWork{job, video->info()->total_size(), width * height * channels};
    };
    const JsonObject definition = JsonObject()
                                      .add("family", "denoise")
                                      .add("shape", std::vector<size_t>{shape[2], height, width, channels})
                                      .add("level", denoise_level)
                                      .add("sigma", denoise_sigma)
                                      .add("plausible", JsonObject().add("rms", std::vector<double>{0, most_rms}));
    return {name + "/U8x" + to_string(channels) + "/" + to_string(shape), definition, targets, prepare};
}

std::vector<Workload> mobile_workloads()
{
    const SearchCase small{"small", TensorShape(480, 270, 3), DataType::U8, PatchSearchInfo(7, 21)};
    SearchCase best{"small_best8", small.shape, small.type, small.info};
    best.info.best = 8;
    SearchCase wide_best{"wide_best8", TensorShape(96, 64, 3), DataType::F32, PatchSearchInfo(41, 11)};
    wide_best.info.best = 8;
    SearchCase sparse{"small_step4", small.shape, small.type, small.info};
    sparse.info.step = 4;
    return {search_workload(small, 0),
            search_workload({"small", small.shape, DataType::F32, small.info}, 0),
            search_workload({"paper", TensorShape(240, 136, 3), DataType::U8, PatchSearchInfo(41, 41)}, 0),
            search_workload(best, 0),
            search_workload(wide_best, 0),
            search_workload(sparse, 0),
            denoise_workload(320, 180, 1, {}),
            denoise_workload(320, 180, 3, {}),
            denoise_workload(1280, 720, 1, {}, "denoise_light", VideoDenoiseInfo::light())};
}

std::vector<Workload> gpu_workloads()
{
    std::vector<Workload> workloads;
    for (const DataType type : {DataType::U8, DataType::F32})
    {
        const SearchCase small{"small", TensorShape(960, 540, 9), type, PatchSearchInfo(7, 21)};
        const SearchCase paper{"paper", TensorShape(960, 540, 15), type, PatchSearchInfo(41, 41)};
        workloads.push_back(search_workload(small, type == DataType::U8 ? 6 : 4));
        workloads.push_back(search_workload(paper, type == DataType::U8 ? 25 : 15));
        workloads.push_back(
            search_workload({"paper_against_patch7", paper.shape, type, paper.info}, 0.5, PatchSearchInfo(7, 41)));
        for (const SearchCase &plain : {small, paper})
        {
            SearchCase best{plain.name + "_best8", plain.shape, type, plain.info};
            best.info.best = 8;
            workloads.push_back(search_workload(best, 1.0 / 3, plain.info));
            SearchCase sparse{plain.name + "_step4", plain.shape, type, plain.info};
            sparse.info.step = 4;
            workloads.push_back(search_workload(sparse, 1, plain.info));
        }
    }
    workloads.push_back(denoise_workload(1920, 1080, 1, {}));
    workloads.push_back(denoise_workload(1920, 1080, 3, {}));
    workloads.push_back(denoise_workload(1280, 720, 1, {}, "denoise_light", VideoDenoiseInfo::light()));
    return workloads;
}
} // namespace

std::vector<Workload> video_workloads(Suite suite)
{
    if (suite == Suite::GPU)
    {
        return gpu_workloads();
    }
    if (suite == Suite::Mobile)
    {
        return mobile_workloads();
    }
    if (suite == Suite::Smoke)
    {
        return {search_workload({"small", TensorShape(24, 16, 3), DataType::U8, PatchSearchInfo(7, 21)}, 0),
                denoise_workload(32, 32, 1, {})};
    }
    const TensorShape reduced(96, 64, 15);
    return {search_workload({"paper", reduced, DataType::U8, PatchSearchInfo(41, 41)}, 10),
            search_workload({"paper", reduced, DataType::F32, PatchSearchInfo(41, 41)}, 10),
            denoise_workload(768, 432, 1, {{"opencv_cpu", 1}}), denoise_workload(768, 432, 3, {{"opencv_cpu", 1}})};
}
} // namespace arm_compute::test
