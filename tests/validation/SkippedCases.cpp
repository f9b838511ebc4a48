// Boost.Test's own summary is "No errors detected" however many cases did not run, and its reports count those that a
// filter left out as skipped too. scripts/checks/harness.py counts the lines that this prints.
#include <boost/test/tree/observer.hpp>
#include <boost/test/tree/traverse.hpp>
#include <boost/test/tree/visitor.hpp>
#include <boost/test/unit_test.hpp>

#include <iostream>
#include <string>
#include <vector>

namespace
{
namespace utf = boost::unit_test;

struct SelectedCases : utf::test_tree_visitor
{
    void visit(const utf::test_case &one) override
    {
        names.push_back(one.full_name());
    }

    std::vector<std::string> names;
};

class SkippedCases : public utf::test_observer
{
public:
    SkippedCases()
    {
        utf::framework::register_observer(*this);
    }
    SkippedCases(const SkippedCases &) = delete;
    SkippedCases &operator=(const SkippedCases &) = delete;
    ~SkippedCases() override
    {
        utf::framework::deregister_observer(*this);
    }

    /** Boost's own observer of the set-up has 0, and must start first. */
    int priority() override
    {
        return 1;
    }

    using utf::test_observer::test_unit_skipped;
    void test_unit_skipped(const utf::test_unit &unit, utf::const_string reason) override
    {
        SelectedCases cases;
        utf::traverse_test_tree(unit.p_id, cases);
        for (const std::string &name : cases.names)
        {
            std::cout << "Skipped " << name << ": " << reason << std::endl;
        }
        _count += cases.names.size();
    }

    void test_finish() override
    {
        if (_count != 0)
        {
            std::cout << _count << (_count == 1 ? " test case was" : " test cases were") << " skipped." << std::endl;
        }
    }

private:
    size_t _count{0};
};

SkippedCases observer;
} // namespace
