//! Turns memory that the system refuses, as under `ulimit -v`, from a crash into a limit.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};

use super::Status;

/// The system's allocator, but the process ends with a message and status 3 where it fails.
pub struct Allocator;

// SAFETY: every call is passed on unchanged to `System`, and a failure ends the process without unwinding.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { refused() } else { block }
}

/// Nothing here allocates.
#[cold]
fn refused() -> ! {
    let message = "error[limit]: the system refused more memory\n \
        = hint: with a lower `--memory`, foal stops earlier and names the subformula\n";
    _ = io::stderr().write_all(message.as_bytes());
    std::process::exit(Status::Limit as i32)
}
