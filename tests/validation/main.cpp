#define BOOST_TEST_MODULE CLStat
#include <boost/test/unit_test.hpp>
