/* Stands in for the function of cl_arm_integer_dot_product_int8, which Clang declares but no device here defines.
 *
 * -DARM_DOT_ERROR  is added to each result, mostly twice: an equal error in each would cancel in a.a + b.b - 2 a.b
 */
typedef unsigned char four_bytes __attribute__((ext_vector_type(4)));

unsigned int __attribute__((overloadable)) arm_dot(four_bytes a, four_bytes b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w + ARM_DOT_ERROR * (a.x == b.x ? 1 : 2);
}
