#include "tools/clstat/usage/Parser.h"

#include "tools/clstat/output/Console.h"
#include "tools/clstat/usage/OptionValues.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <sstream>

namespace clstat::cli
{
namespace
{
/** Without the input files, which may be thousands. */
std::string settings_of(const CLI::App &subcommand)
{
    std::string text = "clstat " CLSTAT_VERSION " " + subcommand.get_name();
    for (const CLI::Option *const option : subcommand.parse_order())
    {
        if (!option->get_positional())
        {
            text += " " + option->get_name() + (option->get_expected_max() > 0 ? " " + option->results().at(0) : "");
        }
    }
    return text;
}

/** CLI11 would list all such arguments, last first, and take a mistyped subcommand for one of them. */
std::string explain_extras(const CLI::App &app)
{
    const std::vector<std::string> extras = app.remaining(true);
    const auto is_separator = [](const std::string &extra)
    {
        return extra == "--";
    };
    const auto first = std::find_if_not(extras.begin(), extras.end(), is_separator);
    const std::string extra = first == extras.end() ? "--" : *first;
    const bool is_before_subcommand = app.remaining_size() > 0;
    if (extra.size() > 1 && extra[0] == '-')
    {
        return is_before_subcommand
                   ? "clstat itself has no option " + extra + "; a subcommand's options follow its name"
                   : app.get_subcommands().at(0)->get_name() + " has no option " + extra;
    }
    if (!is_before_subcommand)
    {
        return "'" + extra + "' is one argument too many";
    }
    std::string names;
    for (const CLI::App *const subcommand : app.get_subcommands({}))
    {
        names += (names.empty() ? "" : ", ") + subcommand->get_name();
    }
    return "there is no subcommand '" + extra + "'; they are " + names;
}

ExitStatus refuse_usage(const CLI::App &app, const std::string &cause)
{
    const std::vector<CLI::App *> subcommands = app.get_subcommands();
    const std::string command = subcommands.empty() ? "clstat" : "clstat " + subcommands.front()->get_name();
    report(cause + "\nRun '" + command + " --help' for usage and examples.");
    return ExitStatus::WrongUsage;
}
} // namespace

void Subcommand::when_chosen(const Command &command)
{
    _app.callback([&chosen = _chosen, command] { chosen = command; });
}

void Subcommand::add_option(const OptionText &text, const std::function<void(const std::string &)> &take)
{
    const auto take_or_explain = [take, name = text.name](const std::string &value)
    {
        try
        {
            take(value);
        }
        catch (const BadValue &error)
        {
            throw CLI::ValidationError(name + " is '" + value + "' but needs " + error.what());
        }
    };
    _app.add_option_function<std::string>(text.name, take_or_explain, text.description)->type_name(text.value);
}

void Subcommand::positional(const std::string &name, std::string &target, const std::string &description)
{
    _app.add_option(name, target, description)->required()->type_name("");
}

void Subcommand::positional(const std::string &name, std::vector<std::string> &target, const std::string &description)
{
    _app.add_option(name, target, description)->required()->type_name("");
}

void Subcommand::flag(const std::string &name, bool &target, const std::string &description)
{
    flag(
        name, [&target] { target = true; }, description);
}

void Subcommand::flag(const std::string &name, const std::function<void()> &take, const std::string &description)
{
    _app.add_flag_callback(name, take, description);
}

void Subcommand::require(const std::string &name)
{
    _app.get_option(name)->required();
}

void Subcommand::reword(const OptionText &text)
{
    _app.get_option(text.name)->type_name(text.value)->description(text.description);
}

void Subcommand::at_most_one_of(const std::vector<std::string> &names)
{
    for (size_t i = 0; i < names.size(); ++i)
    {
        for (size_t later = i + 1; later < names.size(); ++later)
        {
            _app.get_option(names[i])->excludes(names[later]);
        }
    }
}

void Subcommand::examples(const std::string &text)
{
    _app.footer(text);
}

Parser::Parser(const std::string &description, const std::string &examples)
    : _app(std::make_unique<CLI::App>(description, "clstat"))
{
    _app->set_version_flag("--version", "clstat " CLSTAT_VERSION);
    _app->require_subcommand(0, 1);
    _app->footer(examples);
}

Parser::~Parser() = default;

Subcommand Parser::add(const std::string &name, const std::string &description)
{
    return {*_app->add_subcommand(name, description), _chosen};
}

ExitStatus Parser::run(int argc, const char *const *argv)
{
    // CLI11 takes them from the back. It would take a name like "[a].fits[1]" for a list.
    std::vector<std::string> arguments;
    for (int i = argc - 1; i > 0; --i)
    {
        const std::string argument = argv[i];
        arguments.push_back((argument[0] == '[' && argument.back() == ']' ? "./" : "") + argument);
    }
    try
    {
        _app->parse(arguments);
    }
    catch (const CLI::Success &request)
    {
        std::ostringstream text;
        _app->exit(request, text);
        print(text.str());
        return ExitStatus::Success;
    }
    catch (const CLI::ExtrasError &)
    {
        return refuse_usage(*_app, explain_extras(*_app));
    }
    catch (const CLI::ParseError &error)
    {
        return refuse_usage(*_app, error.what());
    }
    try
    {
        return _chosen ? _chosen(settings_of(*_app->get_subcommands().at(0)))
                       : throw UsageError("a subcommand is needed; 'clstat demo' is a good start");
    }
    catch (const UsageError &error)
    {
        return refuse_usage(*_app, error.what());
    }
}
} // namespace clstat::cli
