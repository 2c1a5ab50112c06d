/* A program that knows only CLBlast. It prints 2·A·A, through gemm and a routine that the drop-in
   leaves to CLBlast. With LOAD defined it loads that library, and otherwise it is linked. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <dlfcn.h>
#include <stdio.h>

#ifdef LOAD
#define ROUTINE(name) ((__typeof__(&name))dlsym(dlopen(LOAD, RTLD_NOW | RTLD_LOCAL), #name))
#else
#define ROUTINE(name) name
#endif

int main(void) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  float data[8] = {1, 2, 3, 4};
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);

  const CLBlastTranspose as_is = CLBlastTransposeNo;
  for (size_t m = 0; m <= 2; m += 2) {
    printf("%d, ", ROUTINE(CLBlastSgemm)(CLBlastLayoutRowMajor, as_is, as_is, m, 2, 2, 1, buffer, 0,
                                         2, buffer, 0, 2, 0, buffer, 4, 2, &queue, NULL));
  }
  printf("%d: ", ROUTINE(CLBlastSscal)(4, 2, buffer, 4, 1, &queue, NULL));
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL);
  printf("%g %g %g %g\n", data[4], data[5], data[6], data[7]);
}
