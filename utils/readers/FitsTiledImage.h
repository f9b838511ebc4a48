#pragma once

#include "utils/readers/FitsChecks.h"
#include "utils/readers/FitsUnit.h"
#include "utils/SampleType.h"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace clstat::io
{
/** A file as CFITSIO has it open. */
class Cfitsio;

/** A tile-compressed image's values as they were stored before. Every failure is a FileError. */
class FitsTiledImage
{
public:
    /** @p sizes have the fastest axis first. This opens @p library if it is null. */
    FitsTiledImage(InputFile file, const FitsUnit &unit, std::vector<uint64_t> sizes, SampleType type,
                   std::shared_ptr<Cfitsio> &library);

    /** As FitsImage::read(). */
    void read(uint64_t first, size_t count, uint8_t *destination);

private:
    void read_by_cfitsio(fitsfile *handle, uint64_t first, size_t count, uint8_t *destination);
    void read_plain_tiles(fitsfile *handle, uint64_t first, size_t count, uint8_t *destination);

    InputFile _file;
    int _number;
    std::vector<uint64_t> _sizes;
    SampleType _type;
    std::shared_ptr<Cfitsio> _library;
    std::optional<FitsTiles> _tiles;
    /** The plain tiles that the last row went through. */
    std::map<uint64_t, std::vector<uint8_t>> _held;
};
} // namespace clstat::io
