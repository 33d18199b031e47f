//! The page.

fn main() {
    schedlens::web::main();
}
