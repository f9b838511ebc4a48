/* Runs on Mesa's OpenCL driver, under emulation. Mesa prints its listings beside this program's lines.
 *
 * compile                 prints the device's answer to each query: "ANSWER query bytes"
 * compile FILE OPTIONS    builds OpenCL C, or SPIR-V if FILE ends in .spv, and prints a line for each kernel
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static char text[1 << 24];

/* The shim that stands in for the GPU cannot export a fence, and Mesa aborts without one. */
int drmSyncobjExportSyncFile(int device, unsigned int handle, int *file)
{
    (void)device, (void)handle;
    *file = fileno(tmpfile());
    return 0;
}

static void print_answers(cl_device_id device)
{
    for (cl_device_info query = CL_DEVICE_TYPE; query < CL_DEVICE_TYPE + 0x80; ++query)
    {
        size_t size = 0;
        if (clGetDeviceInfo(device, query, 0, NULL, &size) == CL_SUCCESS &&
            clGetDeviceInfo(device, query, size, text, NULL) == CL_SUCCESS)
        {
            printf("ANSWER %u ", query);
            for (size_t i = 0; i < size; ++i)
            {
                printf("%02x", (unsigned char)text[i]);
            }
            printf("\n");
        }
    }
}

static void print_kernel(cl_kernel kernel, cl_device_id device)
{
    size_t largest_group = 0;
    cl_ulong private_bytes = 0;
    cl_ulong local_bytes = 0;
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 256, text, NULL);
    clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof largest_group, &largest_group, NULL);
    clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof private_bytes, &private_bytes, NULL);
    clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL);
    printf("KERNEL %s %zu %lu %lu\n", text, largest_group, private_bytes, local_bytes);
}

static int build(cl_device_id device, const char *path, const char *options)
{
    FILE *file = fopen(path, "rb");
    const size_t size = file != NULL ? fread(text, 1, sizeof text, file) : 0;
    const char *source = text;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);

    const clock_t start = clock();
    cl_program program = strcmp(strrchr(path, '.'), ".spv") == 0
                             ? clCreateProgramWithIL(context, text, size, NULL)
                             : clCreateProgramWithSource(context, 1, &source, &size, NULL);
    cl_kernel kernels[64];
    cl_uint count = 0;
    cl_int status = clBuildProgram(program, 1, &device, options, NULL, NULL);
    if (status == CL_SUCCESS)
    {
        status = clCreateKernelsInProgram(program, 64, kernels, &count);
    }
    if (status != CL_SUCCESS)
    {
        text[0] = '\0';
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
        printf("%s\nOpenCL error %d\n", text, status);
        return 1;
    }
    for (cl_uint i = 0; i < count; ++i)
    {
        print_kernel(kernels[i], device);
    }
    printf("SECONDS %.2f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    return 0;
}

int main(int argc, char **argv)
{
    // Mesa prints on both streams. One buffer keeps the order, and spares the emulator a system call for each word.
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    stderr = stdout;

    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
    {
        puts("error: Mesa offers no device");
        return 1;
    }
    if (argc == 3)
    {
        return build(device, argv[1], argv[2]);
    }
    print_answers(device);
    return 0;
}
