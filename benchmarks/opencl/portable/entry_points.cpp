// OpenCL 1.2's entry points, for a bench that does not link to the loader: the system would refuse to start
// that one without a loader, and not say what to install. Each passes its call on, as a linker's stub does.
#include <boost/callable_traits/args.hpp>
#include <boost/callable_traits/return_type.hpp>
#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <tuple>

#include "opencl/later_calls.hpp"
#include "platform/loader.hpp"

namespace {

template <typename Function>
using Result = boost::callable_traits::return_type_t<Function>;

template <typename Function, std::size_t index>
using Parameter = std::tuple_element_t<index, boost::callable_traits::args_t<Function>>;

template <typename Function>
Function* in_loader(const char* name) {
  clgauge::os::open_loader();
  return clgauge::later_call<Function>(name);
}

}  // namespace

// A wrong count of parameters conflicts with the header's declaration.
#define PARAMETER(unused, index, name) Parameter<decltype(name), index> argument##index
#define FORWARD(name, count)                                                      \
  extern "C" Result<decltype(name)> name(BOOST_PP_ENUM(count, PARAMETER, name)) { \
    static const auto call = in_loader<decltype(name)>(#name);                    \
    return call(BOOST_PP_ENUM_PARAMS(count, argument));                           \
  }

FORWARD(clBuildProgram, 6)
FORWARD(clCompileProgram, 9)
FORWARD(clCreateBuffer, 5)
FORWARD(clCreateCommandQueue, 4)
FORWARD(clCreateContext, 6)
FORWARD(clCreateContextFromType, 5)
FORWARD(clCreateImage, 6)
FORWARD(clCreateImage2D, 8)
FORWARD(clCreateImage3D, 10)
FORWARD(clCreateKernel, 3)
FORWARD(clCreateKernelsInProgram, 4)
FORWARD(clCreateProgramWithBinary, 7)
FORWARD(clCreateProgramWithBuiltInKernels, 5)
FORWARD(clCreateProgramWithSource, 5)
FORWARD(clCreateSampler, 5)
FORWARD(clCreateSubBuffer, 5)
FORWARD(clCreateSubDevices, 5)
FORWARD(clCreateUserEvent, 2)
FORWARD(clEnqueueBarrierWithWaitList, 4)
FORWARD(clEnqueueCopyBuffer, 9)
FORWARD(clEnqueueCopyBufferRect, 13)
FORWARD(clEnqueueCopyBufferToImage, 9)
FORWARD(clEnqueueCopyImage, 9)
FORWARD(clEnqueueCopyImageToBuffer, 9)
FORWARD(clEnqueueFillBuffer, 9)
FORWARD(clEnqueueFillImage, 8)
FORWARD(clEnqueueMapBuffer, 10)
FORWARD(clEnqueueMapImage, 12)
FORWARD(clEnqueueMarker, 2)
FORWARD(clEnqueueMarkerWithWaitList, 4)
FORWARD(clEnqueueMigrateMemObjects, 7)
FORWARD(clEnqueueNDRangeKernel, 9)
FORWARD(clEnqueueNativeKernel, 10)
FORWARD(clEnqueueReadBuffer, 9)
FORWARD(clEnqueueReadBufferRect, 14)
FORWARD(clEnqueueReadImage, 11)
FORWARD(clEnqueueTask, 5)
FORWARD(clEnqueueUnmapMemObject, 6)
FORWARD(clEnqueueWriteBuffer, 9)
FORWARD(clEnqueueWriteBufferRect, 14)
FORWARD(clEnqueueWriteImage, 11)
FORWARD(clFinish, 1)
FORWARD(clFlush, 1)
FORWARD(clGetCommandQueueInfo, 5)
FORWARD(clGetContextInfo, 5)
FORWARD(clGetDeviceIDs, 5)
FORWARD(clGetDeviceInfo, 5)
FORWARD(clGetEventInfo, 5)
FORWARD(clGetEventProfilingInfo, 5)
FORWARD(clGetExtensionFunctionAddressForPlatform, 2)
FORWARD(clGetImageInfo, 5)
FORWARD(clGetKernelArgInfo, 6)
FORWARD(clGetKernelInfo, 5)
FORWARD(clGetKernelWorkGroupInfo, 6)
FORWARD(clGetMemObjectInfo, 5)
FORWARD(clGetPlatformIDs, 3)
FORWARD(clGetPlatformInfo, 5)
FORWARD(clGetProgramBuildInfo, 6)
FORWARD(clGetProgramInfo, 5)
FORWARD(clGetSamplerInfo, 5)
FORWARD(clGetSupportedImageFormats, 6)
FORWARD(clLinkProgram, 9)
FORWARD(clReleaseCommandQueue, 1)
FORWARD(clReleaseContext, 1)
FORWARD(clReleaseDevice, 1)
FORWARD(clReleaseEvent, 1)
FORWARD(clReleaseKernel, 1)
FORWARD(clReleaseMemObject, 1)
FORWARD(clReleaseProgram, 1)
FORWARD(clReleaseSampler, 1)
FORWARD(clRetainCommandQueue, 1)
FORWARD(clRetainContext, 1)
FORWARD(clRetainDevice, 1)
FORWARD(clRetainEvent, 1)
FORWARD(clRetainKernel, 1)
FORWARD(clRetainMemObject, 1)
FORWARD(clRetainProgram, 1)
FORWARD(clRetainSampler, 1)
FORWARD(clSetEventCallback, 4)
FORWARD(clSetKernelArg, 4)
FORWARD(clSetMemObjectDestructorCallback, 3)
FORWARD(clSetUserEventStatus, 2)
FORWARD(clUnloadPlatformCompiler, 1)
FORWARD(clWaitForEvents, 2)
