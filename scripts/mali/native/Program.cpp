#include "Program.h"

#include <map>
#include <stdexcept>

namespace mali
{
namespace
{
using Kind = Instruction::Kind;

template <typename T>
std::vector<T> read_list(std::istream &text)
{
    size_t count = 0;
    text >> count;
    std::vector<T> items(count);
    for (T &item : items)
    {
        uint32_t number = 0;
        text >> number;
        item = static_cast<T>(number);
    }
    return items;
}

std::vector<Instruction> read_until_end(std::istream &text)
{
    static const std::map<std::string, Kind> kinds{
        {"compute", Kind::Compute},  {"copy", Kind::Copy},     {"constant", Kind::Constant}, {"load", Kind::Load},
        {"store", Kind::Store},      {"atomic", Kind::Atomic}, {"ballot", Kind::Ballot},     {"shuffle", Kind::Shuffle},
        {"block", Kind::Block},      {"if", Kind::If},         {"loop", Kind::Loop},         {"break", Kind::Break},
        {"continue", Kind::Continue}};
    static const std::map<std::string, Space> spaces{{"-", Space::Global},
                                                     {"global", Space::Global},
                                                     {"local", Space::Local},
                                                     {"private", Space::Private},
                                                     {"arguments", Space::Arguments}};
    std::vector<Instruction> instructions;
    for (std::string kind, space; text >> kind && kind != "end";)
    {
        Instruction &next = instructions.emplace_back();
        text >> next.operation >> space >> next.number;
        next.kind = kinds.at(kind);
        next.space = spaces.at(space);
        next.results = read_list<uint32_t>(text);
        next.sources = read_list<uint32_t>(text);
        if (next.kind == Kind::Compute)
        {
            next.arithmetic = arithmetic_named(next.operation);
        }
        if (next.kind == Kind::If || next.kind == Kind::Loop)
        {
            next.body = read_until_end(text);
        }
        if (next.kind == Kind::If)
        {
            next.otherwise = read_until_end(text);
        }
    }
    return instructions;
}
} // namespace

Program::Program(std::istream &text)
{
    size_t count = 0;
    text >> cache_bytes >> cache_bytes_per_item >> warp;
    text >> slots >> blocks >> local_bytes >> private_bytes >> group_size_offset >> count;
    arguments.resize(count);
    for (Argument &argument : arguments)
    {
        text >> argument.name >> argument.offset >> argument.size;
    }
    constants = read_list<uint8_t>(text);
    prologue = read_until_end(text);
    body = read_until_end(text);
    if (!text)
    {
        throw std::runtime_error("the simulator's program is cut short");
    }
}
} // namespace mali
