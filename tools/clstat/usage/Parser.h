#pragma once

#include "tools/clstat/commands/Commands.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace CLI
{
class App;
} // namespace CLI

namespace clstat::cli
{
struct OptionText
{
    std::string name;
    std::string value;
    std::string description;
};

/** Describes a subcommand to CLI11, which is slow to compile and so stays in Parser.cpp. */
class Subcommand
{
public:
    /** It gets the settings for CommonOptions. */
    using Command = std::function<ExitStatus(const std::string &)>;

    Subcommand(CLI::App &app, Command &chosen) : _app(app), _chosen(chosen)
    {
    }

    /** The options for @p run, which is called if the arguments name this subcommand. */
    template <typename Options>
    Options &bind(ExitStatus (*run)(const Options &))
    {
        const auto options = std::make_shared<Options>();
        when_chosen(
            [options, run](const std::string &settings)
            {
                options->settings = settings;
                return run(*options);
            });
        return *options;
    }

    /** @p parse may throw a BadValue. */
    template <typename Target, typename Parse>
    void option(const OptionText &text, Target &target, Parse parse)
    {
        add_option(text, [&target, parse](const std::string &value) { target = parse(value); });
    }

    void positional(const std::string &name, std::string &target, const std::string &description);
    void positional(const std::string &name, std::vector<std::string> &target, const std::string &description);
    void flag(const std::string &name, bool &target, const std::string &description);
    void flag(const std::string &name, const std::function<void()> &take, const std::string &description);

    void require(const std::string &name);
    void reword(const OptionText &text);
    void at_most_one_of(const std::vector<std::string> &names);
    void examples(const std::string &text);

private:
    void when_chosen(const Command &command);
    void add_option(const OptionText &text, const std::function<void(const std::string &)> &take);

    CLI::App &_app;
    Command &_chosen;
};

/** The whole command line. */
class Parser
{
public:
    Parser(const std::string &description, const std::string &examples);
    ~Parser();

    Subcommand add(const std::string &name, const std::string &description);

    /** Runs the subcommand that the arguments name, or prints help, or says what is wrong with them. */
    ExitStatus run(int argc, const char *const *argv);

private:
    std::unique_ptr<CLI::App> _app;
    Subcommand::Command _chosen;
};
} // namespace clstat::cli
