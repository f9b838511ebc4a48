#pragma once

#include <boost/test/unit_test.hpp>

#include <functional>
#include <stdexcept>
#include <string>

/** Passes if @p text holds @p part, and shows both if not. */
inline boost::test_tools::predicate_result says(const std::string &text, const std::string &part)
{
    boost::test_tools::predicate_result result(text.find(part) != std::string::npos);
    result.message() << '"' << text << "\" should say \"" << part << '"';
    return result;
}

/** Passes if @p action throws a std::runtime_error whose message holds @p part. */
inline boost::test_tools::predicate_result fails_saying(const std::string &part, const std::function<void()> &action)
{
    try
    {
        action();
    }
    catch (const std::runtime_error &error)
    {
        return says(error.what(), part);
    }
    return says("(nothing was thrown)", part);
}
