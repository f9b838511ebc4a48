R"(
# Questions that have one answer by every route. OneAnswer.cpp puts them to the library, in one piece and in several, and
# test_one_answer.py to the command, to Python and to Dask. The quotes around the table let C++ include it.
#
# type | values | question and options | answer
#
# "7*3" is three 7s. With "lines", the values are a line down a stack, and five equal lines lie side by side. An answer
# is exact, unless it has "~": then it is within 1e-6 of itself. C++ has no tensors of bool or int64.

# A typed number stands for the stored one, unless it would become 0 or infinite.
float32 | 1 2 -3.4028235e38                    | stats ignore=-3.4028235e38     | count=2 mean=1.5
float32 | 0.1 0.2 0.3 0.7                      | stats valid=0.1,0.3            | count=3
float32 | 0 0 inf 4                            | stats valid=1e-60,1e60         | count=1 mean=4
float16 | 0.0999755859375 0.300048828125 1 9   | median valid=0.1,0.3           | median=0.20001220703125
float32 | -9999.9*5 1 2 4                      | median ignore=-9999.9          | median=2
float32 | 0.1 0.3*3 0.7                        | hist bins=2 valid=0.1,0.3      | counts=1,3
float32 | -9999.9*4 1 3 1 3                    | clip ignore=-9999.9            | count=4 mean=2 std=1
float32 | 1 -9999.9 3 -9999.9 1 3              | stats lines ignore=-9999.9     | mean=2 std=~1
int32   | 1 2 3 4                              | stats valid=1.5,3.5            | count=2 mean=2.5

# A bool is 0 or 1, whatever its byte.
bool    | 255*25 0*75                          | stats                          | count=100 mean=0.25

# What is left out is not refused.
int64   | 1 2 3 -9223372036854775808           | stats ignore=-9223372036854775808 | count=3 mean=2
int64   | 1 2 3 9223372036854775807            | stats ignore=9223372036854775807  | count=3 mean=2
int64   | 1 2 4611686018427387905 7            | median valid=0,100                | median=2

# Wide integers stay whole.
int32   | 123456789*12                         | clip lines                     | count=12 mean=123456789 std=0
int64   | 123456789*12                         | clip lines                     | count=12 mean=123456789 std=0
int32   | 2000000001*3 2000000002*3            | median lines                   | median=2000000001.5
int32   | 2000000001*3 2000000002*3            | stats lines                    | mean=2000000001.5 std=~0.5
int32   | 1000000000*5 1000000001*5 1000000002*5 1000000030 | clip lines weights=1 | count=15 mean=1000000001 std=~0.8164965809

# A median scale is taken after the offset.
float32 | 31000 11000 4000 2000                | clip lines offset=1000 scale=median | count=4 mean=1 std=0

# Bounds, default ranges and parts of lines come out as in one piece.
int32   | 0*9 1                                | clip                           | count=10 mean=0.1
uint8   | 0*9 1                                | clip                           | count=10 mean=0.1
float64 | 1e15*40 1000000000000001*30 999999999999999*30 1000000000000003 999999999999997 1000000000000040 | clip | count=100 mean=1e15 std=~0.7745966692
float32 | 1 5 6 10 11 22                       | clip center=median spread=mad  | count=5 mean=6.6
float64 | 0.3*4 0.30000000000000004*3          | hist bins=4                    | counts=0,4,0,3
float64 | 1e17*6                               | hist bins=2                    | counts=0,6
float64 | 1700000000000005*3 1699999999999995*2 1700000000000002*4 | stats lines | std=~3.685138656
)"
