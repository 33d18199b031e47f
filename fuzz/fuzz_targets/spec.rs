//! Any bytes as a spec, with every fix that is offered tried on them.

#![no_main]

use schedlens::{Input, Server};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = Input::new().spec(bytes).server(Server::Master);
    schedlens::analyze(&input).expect("a small spec is never an error");
});
