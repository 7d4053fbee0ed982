//! Hands over to the library.

#[global_allocator]
static ALLOCATOR: foal::cli::Allocator = foal::cli::Allocator;

fn main() -> std::process::ExitCode {
    foal::cli::main()
}
