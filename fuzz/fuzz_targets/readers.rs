//! Any bytes as a paste.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = schedlens::analyze(&schedlens::Input::new().document("paste", bytes));
});
