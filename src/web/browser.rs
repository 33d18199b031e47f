//! The page's dealings with the browser. None of them opens a connection.

// wasm-bindgen declares its imports as unsafe on other targets.
#![allow(unsafe_code)]

use std::borrow::Cow;

use gloo::file::{Blob, File, ObjectUrl};
use leptos::prelude::{document, request_animation_frame, window};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, HtmlElement};

use crate::error::{Error, Limit, Result};

#[wasm_bindgen(js_namespace = schedlensShell)]
extern "C" {
    fn compute(desk: &str, texts: js_sys::Array) -> js_sys::Promise;
    #[wasm_bindgen(js_name = filesOf)]
    fn files_of(transfer: &DataTransfer) -> js_sys::Promise;
    #[wasm_bindgen(js_name = pathOf)]
    fn path_of(file: &web_sys::File) -> String;
    fn reveal(id: &str);
    pub fn fail(cause: &str);
}

pub async fn run_in_worker(desk: &str, texts: js_sys::Array) -> Option<String> {
    JsFuture::from(compute(desk, texts)).await.ok()?.as_string()
}

/// A file that the user has handed over. Nothing of it has been read.
#[derive(Clone)]
pub struct Picked {
    /// From the folder that was picked, with that folder's name.
    pub path: String,
    pub file: File,
}

impl Picked {
    fn new(file: web_sys::File) -> Self {
        Self { path: path_of(&file), file: file.into() }
    }

    pub fn modified(&self) -> u64 {
        AsRef::<web_sys::File>::as_ref(&self.file).last_modified() as u64
    }

    /// As bytes: a text reader would drop the byte order mark that a server trips over.
    pub async fn read_part(&self, start: u64, length: u64) -> Result<Vec<u8>> {
        let part = self.file.slice(start, start + length);
        gloo::file::futures::read_as_bytes(&part)
            .await
            .map_err(|_| Error::damaged("the browser could not read the file"))
    }

    pub async fn read(&self) -> Result<Vec<u8>> {
        Limit::DOCUMENT.check(usize::try_from(self.file.size()).unwrap_or(usize::MAX))?;
        let bytes = self.read_part(0, self.file.size()).await?;
        Ok(match crate::source::inflated(&bytes)? {
            Cow::Owned(plain) => plain,
            Cow::Borrowed(_) => bytes,
        })
    }
}

/// The browser forgets a drop once its event is over, so this starts at once. It ends in `None` if
/// the browser does not list a folder.
pub fn dropped_files(transfer: &DataTransfer) -> impl Future<Output = Option<Vec<Picked>>> + use<> {
    let promise = files_of(transfer);
    async move {
        let list = js_sys::Array::from(&JsFuture::from(promise).await.ok()?);
        Some(list.iter().map(|file| Picked::new(file.unchecked_into())).collect())
    }
}

pub fn chosen_files(event: &web_sys::Event) -> Vec<Picked> {
    let input: web_sys::HtmlInputElement = leptos::prelude::event_target(event);
    let mut picked = Vec::new();
    if let Some(list) = input.files() {
        picked.extend((0..list.length()).filter_map(|index| list.get(index)).map(Picked::new));
    }
    // Choosing the same file again must count as a change.
    input.set_value("");
    picked
}

pub fn download(name: &str, bytes: &[u8]) {
    let url = ObjectUrl::from(Blob::new(bytes));
    if let Ok(link) = document().create_element("a") {
        let _ = link.set_attribute("href", &url);
        let _ = link.set_attribute("download", name);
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
    if let Some(element) = element(id) {
        let _ = element.focus();
    }
}

/// For an element that a change is about to show.
pub fn focus_soon(id: &'static str) {
    request_animation_frame(move || focus(id));
}

pub fn pasted_text(event: &web_sys::ClipboardEvent) -> String {
    let text = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok());
    text.unwrap_or_default()
}

/// Whether the event comes from a place where text is typed.
pub fn is_in_field(event: &web_sys::Event) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    target.is_some_and(|target| ["TEXTAREA", "INPUT"].contains(&target.tag_name().as_str()))
}

pub fn confirm(question: &str) -> bool {
    window().confirm_with_message(question).unwrap_or(true)
}

/// On a phone the whole page scrolls, and each tab starts at its top anyway.
pub fn scroll_result_to_top() {
    // Not at once, which would lay the old result out once more.
    request_animation_frame(|| {
        if let Some(output) = element("output") {
            output.set_scroll_top(0);
        }
    });
}

/// Scrolls no further than it must.
pub fn reveal_soon(id: &'static str) {
    request_animation_frame(move || reveal(id));
}

/// For shell.js, which walks a dropped folder.
#[wasm_bindgen]
pub fn is_listed(folder: &str, beside: &str) -> bool {
    crate::read::selection::is_listed(folder, &beside.split('/').collect::<Vec<_>>())
}

pub fn address() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split(['#', '?']).next().unwrap_or_default().to_owned()
}

pub fn window_height() -> i32 {
    window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default() as i32
}

/// Whether the documents stand beside the result, as the style sheet has it.
pub fn is_wide() -> bool {
    window().inner_width().ok().and_then(|width| width.as_f64()) >= Some(800.0)
}
