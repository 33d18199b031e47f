//! The calls of CUDA's driver interface and of NVML that describe devices.

use std::ptr::null_mut;

use libloading::Library;

use super::library::{Answer, Handle, check, load, text_before_nul};

const LONGEST_NAME: usize = 256;

pub struct Cuda {
    init: unsafe extern "system" fn(u32) -> i32,
    version: unsafe extern "system" fn(*mut i32) -> i32,
    device_count: unsafe extern "system" fn(*mut i32) -> i32,
    device: unsafe extern "system" fn(*mut i32, i32) -> i32,
    name: unsafe extern "system" fn(*mut u8, i32, i32) -> i32,
    attribute: unsafe extern "system" fn(*mut i32, i32, i32) -> i32,
    total_memory: unsafe extern "system" fn(*mut usize, i32) -> i32,
    create_context: unsafe extern "system" fn(*mut Handle, u32, i32) -> i32,
    memory_in_context: unsafe extern "system" fn(*mut usize, *mut usize) -> i32,
    destroy_context: unsafe extern "system" fn(Handle) -> i32,
}

#[derive(Clone, Copy)]
pub struct Device(i32);

/// The value that a call writes through its one pointer.
fn written<T: Default>(call: impl FnOnce(*mut T) -> i32) -> Answer<T> {
    let mut value = T::default();
    check(call(&raw mut value)).map(|()| value)
}

/// The form of a function that handles sizes over 4 GB, where the driver has one.
///
/// # Safety
///
/// `Function` must be the type that CUDA's header declares for `name`.
unsafe fn widest<Function: Copy>(library: &Library, name: &str) -> Option<Function> {
    // SAFETY: the caller's promise.
    let symbol =
        unsafe { library.get(format!("{name}_v2").as_str()).or_else(|_| library.get(name)) };
    symbol.ok().map(|function| *function)
}

impl Cuda {
    pub fn load(name: &str) -> Option<Self> {
        let library = load(name)?;
        // SAFETY: the types are those that CUDA's header declares for these names.
        unsafe {
            Some(Self {
                init: *library.get("cuInit").ok()?,
                version: *library.get("cuDriverGetVersion").ok()?,
                device_count: *library.get("cuDeviceGetCount").ok()?,
                device: *library.get("cuDeviceGet").ok()?,
                name: *library.get("cuDeviceGetName").ok()?,
                attribute: *library.get("cuDeviceGetAttribute").ok()?,
                total_memory: widest(library, "cuDeviceTotalMem")?,
                create_context: widest(library, "cuCtxCreate")?,
                memory_in_context: widest(library, "cuMemGetInfo")?,
                destroy_context: widest(library, "cuCtxDestroy")?,
            })
        }
    }

    pub fn init(&self) -> Answer<()> {
        // SAFETY: it takes no pointer.
        check(unsafe { (self.init)(0) })
    }

    pub fn version(&self) -> Answer<i32> {
        // SAFETY: `written` passes a valid place for the answer.
        written(|out| unsafe { (self.version)(out) })
    }

    pub fn devices(&self) -> Answer<Vec<Device>> {
        const MOST_DEVICES: i32 = 256;
        // SAFETY: `written` passes a valid place for the answer.
        let count = written(|out| unsafe { (self.device_count)(out) })?;
        // SAFETY: as above.
        let device = |index| written(|out| unsafe { (self.device)(out, index) }).map(Device);
        (0..count.min(MOST_DEVICES)).map(device).collect()
    }

    pub fn name(&self, device: Device) -> Answer<String> {
        let mut name = [0; LONGEST_NAME];
        // SAFETY: the buffer is as long as the call is told.
        check(unsafe { (self.name)(name.as_mut_ptr(), LONGEST_NAME as i32, device.0) })?;
        Ok(text_before_nul(&name))
    }

    pub fn attribute(&self, device: Device, attribute: i32) -> Answer<i32> {
        // SAFETY: `written` passes a valid place for the answer.
        written(|out| unsafe { (self.attribute)(out, attribute, device.0) })
    }

    pub fn total_memory(&self, device: Device) -> Answer<usize> {
        // SAFETY: `written` passes a valid place for the answer.
        written(|out| unsafe { (self.total_memory)(out, device.0) })
    }

    /// What a new context finds free.
    pub fn free_memory(&self, device: Device) -> Answer<usize> {
        let mut context = null_mut();
        let mut total = 0;
        // SAFETY: the pointers are to locals, and the context is destroyed once, after its use.
        unsafe {
            check((self.create_context)(&raw mut context, 0, device.0))?;
            let free = written(|out| (self.memory_in_context)(out, &raw mut total));
            (self.destroy_context)(context);
            free
        }
    }
}

/// The display driver's version, such as `550.120`, from the NVML library of this name.
pub fn driver_version(library: &str) -> Option<String> {
    let library = load(library)?;
    let mut version = [0; LONGEST_NAME];
    // SAFETY: the types are those of NVML's header, and the buffer is as long as the call is told.
    unsafe {
        let init: unsafe extern "C" fn() -> i32 = widest(library, "nvmlInit")?;
        let ask: unsafe extern "C" fn(*mut u8, u32) -> i32 =
            *library.get("nvmlSystemGetDriverVersion").ok()?;
        check(init()).ok()?;
        check(ask(version.as_mut_ptr(), LONGEST_NAME as u32)).ok()?;
    }
    Some(text_before_nul(&version))
}
