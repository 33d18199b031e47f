//! Any bytes as a regex, matched against a CPU model.

#![no_main]

use schedlens::{Classifier, Input};

const REQUEST: &str = "<scheduler_request><host_info><p_model>Intel(R) Core\u{2122} i7 [Family 6]\
    </p_model></host_info></scheduler_request>";

libfuzzer_sys::fuzz_target!(|pattern: &[u8]| {
    let head = b"<plan_classes><plan_class><name>a</name><cpu_model_regex><![CDATA[";
    let spec = [head, pattern, b"]]></cpu_model_regex></plan_class></plan_classes>"].concat();
    let classifier = Classifier::new(&Input::new().spec(spec)).expect("the spec is small");
    classifier.classify(REQUEST.as_bytes()).expect("the request is whole");
});
