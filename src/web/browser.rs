//! The page's dealings with the browser. None of them opens a connection.

// wasm-bindgen declares its imports as unsafe on other targets.
#![allow(unsafe_code)]

use gloo::file::{Blob, File, ObjectUrl};
use leptos::prelude::{document, window};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, HtmlElement};

#[wasm_bindgen(js_namespace = schedlensShell)]
extern "C" {
    fn compute(options: &str, texts: js_sys::Array) -> js_sys::Promise;
    #[wasm_bindgen(js_name = filesOf)]
    fn files_of(transfer: &DataTransfer) -> js_sys::Promise;
    pub fn fail(cause: &str);
}

pub async fn run_in_worker(options: &str, texts: &[&[u8]]) -> Option<String> {
    let texts = texts.iter().map(|&bytes| js_sys::Uint8Array::from(bytes)).collect();
    JsFuture::from(compute(options, texts)).await.ok()?.as_string()
}

/// The browser forgets a drop once its event is over, so this starts at once.
pub fn dropped_files(
    event: &web_sys::DragEvent,
) -> Option<impl Future<Output = Vec<File>> + use<>> {
    let transfer = event
        .data_transfer()
        .filter(|transfer| transfer.files().is_some_and(|files| files.length() > 0))?;
    event.prevent_default();
    let promise = files_of(&transfer);
    Some(async move {
        let list = JsFuture::from(promise)
            .await
            .map(|list| js_sys::Array::from(&list))
            .unwrap_or_default();
        list.iter().map(|file| File::from(file.unchecked_into::<web_sys::File>())).collect()
    })
}

pub fn chosen_files(event: &web_sys::Event) -> Vec<File> {
    let input: web_sys::HtmlInputElement = leptos::prelude::event_target(event);
    let files =
        input.files().map(|list| gloo::file::FileList::from(list).to_vec()).unwrap_or_default();
    // Choosing the same file again must count as a change.
    input.set_value("");
    files
}

/// As bytes: a text reader would drop the byte order mark that a server trips over.
pub async fn read(file: &File) -> crate::error::Result<Vec<u8>> {
    crate::error::Limit::DOCUMENT.check(usize::try_from(file.size()).unwrap_or(usize::MAX))?;
    let bytes = gloo::file::futures::read_as_bytes(file)
        .await
        .map_err(|_| crate::Error::io("the browser could not read the file"))?;
    Ok(crate::source::inflated(&bytes)?.into_owned())
}

pub fn download(name: &str, bytes: &[u8]) {
    let url = ObjectUrl::from(Blob::new(bytes));
    if let Ok(link) = document().create_element("a") {
        let _ = (link.set_attribute("href", &url), link.set_attribute("download", name));
        link.unchecked_into::<HtmlElement>().click();
    }
    gloo::timers::callback::Timeout::new(60_000, move || drop(url)).forget();
}

/// False on a plain-HTTP page, which has no clipboard, or if the user forbids it.
pub async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

pub fn element(id: &str) -> Option<HtmlElement> {
    document().get_element_by_id(id)?.dyn_into().ok()
}

pub fn focus(id: &str) {
    let _ = element(id).map(|element| element.focus());
}

pub fn address() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split(['#', '?']).next().unwrap_or_default().to_owned()
}
