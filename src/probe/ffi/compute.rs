//! The OpenCL calls that build and run a kernel. Nothing is released, as the process soon ends.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

use super::library::{Answer, Handle, check, text_before_nul};
use super::opencl::{Object, OpenCl};

/// A callback, an event list or the like, none of which is used.
type Unused = *const c_void;
type Status = *mut i32;

const WRITE_ONLY: u64 = 2;
const BUILD_LOG: u32 = 0x1183;
const LONGEST_LOG: usize = 1 << 20;
const BLOCKING: u32 = 1;

pub struct Compute {
    create_context:
        unsafe extern "system" fn(Unused, u32, *const Handle, Unused, Unused, Status) -> Handle,
    create_queue: unsafe extern "system" fn(Handle, Handle, u64, Status) -> Handle,
    create_buffer: unsafe extern "system" fn(Handle, u64, usize, Unused, Status) -> Handle,
    create_program:
        unsafe extern "system" fn(Handle, u32, *const *const u8, *const usize, Status) -> Handle,
    build_program:
        unsafe extern "system" fn(Handle, u32, *const Handle, *const c_char, Unused, Unused) -> i32,
    build_info: unsafe extern "system" fn(Handle, Handle, u32, usize, *mut u8, *mut usize) -> i32,
    create_kernel: unsafe extern "system" fn(Handle, *const c_char, Status) -> Handle,
    set_argument: unsafe extern "system" fn(Handle, u32, usize, *const c_void) -> i32,
    enqueue: unsafe extern "system" fn(
        Handle,
        Handle,
        u32,
        Unused,
        *const usize,
        Unused,
        u32,
        Unused,
        Unused,
    ) -> i32,
    finish: unsafe extern "system" fn(Handle) -> i32,
    read_buffer: unsafe extern "system" fn(
        Handle,
        Handle,
        u32,
        usize,
        usize,
        *mut f32,
        u32,
        Unused,
        Unused,
    ) -> i32,
}

/// One device, ready to run kernels that write one float for each work item.
pub struct Bench<'a> {
    calls: &'a Compute,
    device: Handle,
    context: Handle,
    queue: Handle,
    results: Handle,
    items: usize,
}

/// Its parameters must be `(__global float *results, int rounds, float one)`.
pub struct Kernel(Handle);

pub struct BuildFailure {
    pub code: i32,
    pub log: String,
}

impl From<i32> for BuildFailure {
    fn from(code: i32) -> Self {
        Self { code, log: String::new() }
    }
}

fn created(call: impl FnOnce(Status) -> Handle) -> Answer<Handle> {
    let mut status = 0;
    let handle = call(&raw mut status);
    check(status).map(|()| handle)
}

impl Compute {
    pub fn load(opencl: &OpenCl) -> Option<Self> {
        let library = opencl.library;
        // SAFETY: the types are those that the OpenCL headers declare for these names.
        unsafe {
            Some(Self {
                create_context: *library.get("clCreateContext").ok()?,
                create_queue: *library.get("clCreateCommandQueue").ok()?,
                create_buffer: *library.get("clCreateBuffer").ok()?,
                create_program: *library.get("clCreateProgramWithSource").ok()?,
                build_program: *library.get("clBuildProgram").ok()?,
                build_info: *library.get("clGetProgramBuildInfo").ok()?,
                create_kernel: *library.get("clCreateKernel").ok()?,
                set_argument: *library.get("clSetKernelArg").ok()?,
                enqueue: *library.get("clEnqueueNDRangeKernel").ok()?,
                finish: *library.get("clFinish").ok()?,
                read_buffer: *library.get("clEnqueueReadBuffer").ok()?,
            })
        }
    }

    pub fn bench(&self, device: &Object, items: usize) -> Answer<Bench<'_>> {
        let device = device.handle;
        let bytes = items * size_of::<f32>();
        // SAFETY: each handle is one that the library gave out, and each pointer is to a local.
        unsafe {
            let context = created(|status| {
                (self.create_context)(null(), 1, &raw const device, null(), null(), status)
            })?;
            let queue = created(|status| (self.create_queue)(context, device, 0, status))?;
            let results =
                created(|status| (self.create_buffer)(context, WRITE_ONLY, bytes, null(), status))?;
            Ok(Bench { calls: self, device, context, queue, results, items })
        }
    }
}

impl Bench<'_> {
    pub fn build(&self, source: &str, name: &CStr) -> Result<Kernel, BuildFailure> {
        let calls = self.calls;
        let (text, length) = (source.as_ptr(), source.len());
        // SAFETY: the handles are this bench's, and the texts outlive the calls.
        unsafe {
            let program = created(|status| {
                (calls.create_program)(self.context, 1, &raw const text, &raw const length, status)
            })?;
            check((calls.build_program)(
                program,
                1,
                &raw const self.device,
                c"".as_ptr(),
                null(),
                null(),
            ))
            .map_err(|code| BuildFailure { code, log: self.build_log(program) })?;
            Ok(Kernel(created(|status| (calls.create_kernel)(program, name.as_ptr(), status))?))
        }
    }

    fn build_log(&self, program: Handle) -> String {
        let mut log = vec![0; LONGEST_LOG];
        // SAFETY: the buffer is as long as the call is told. A failure leaves it empty.
        unsafe {
            (self.calls.build_info)(
                program,
                self.device,
                BUILD_LOG,
                log.len(),
                log.as_mut_ptr(),
                null_mut(),
            )
        };
        text_before_nul(&log)
    }

    /// Returns when the kernel has finished.
    pub fn run(&self, kernel: &Kernel, rounds: i32) -> Answer<()> {
        self.set_argument(kernel, 0, &self.results)?;
        self.set_argument(kernel, 1, &rounds)?;
        self.set_argument(kernel, 2, &1.0_f32)?;
        // SAFETY: the handles are this bench's, and the buffer has room for every work item.
        unsafe {
            check((self.calls.enqueue)(
                self.queue,
                kernel.0,
                1,
                null(),
                &raw const self.items,
                null(),
                0,
                null(),
                null(),
            ))?;
            check((self.calls.finish)(self.queue))
        }
    }

    fn set_argument<T>(&self, kernel: &Kernel, index: u32, value: &T) -> Answer<()> {
        // SAFETY: the driver copies as many bytes as `value` has.
        check(unsafe {
            (self.calls.set_argument)(
                kernel.0,
                index,
                size_of::<T>(),
                std::ptr::from_ref(value).cast(),
            )
        })
    }

    pub fn results(&self) -> Answer<Vec<f32>> {
        let mut results = vec![0.0; self.items];
        let (bytes, out) = (size_of_val(&results[..]), results.as_mut_ptr());
        // SAFETY: the read blocks, and both buffers hold `bytes` bytes.
        check(unsafe {
            (self.calls.read_buffer)(
                self.queue,
                self.results,
                BLOCKING,
                0,
                bytes,
                out,
                0,
                null(),
                null(),
            )
        })?;
        Ok(results)
    }
}
