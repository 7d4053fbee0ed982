//! The binary's allocator. It turns memory that the system refuses, as under `ulimit -v`, from a crash into a
//! limit, and asks for huge pages for large blocks.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};

use super::Status;

/// The system's allocator, but the process ends with a message and status 3 where it fails.
pub struct Allocator;

// SAFETY: every call is passed on unchanged to `System`, and a failure ends the process without unwinding.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(block, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        refused()
    }
    if size >= 2 << 20 {
        prefer_huge_pages(block, size);
    }
    block
}

/// Large tables are read at random, so with small pages most of their time goes to page faults and the TLB.
#[cfg(target_os = "linux")]
#[cold]
fn prefer_huge_pages(block: *mut u8, size: usize) {
    let offset = block.addr() % 4096;
    // SAFETY: the advice changes neither the contents nor the validity of any memory, and its failure is harmless.
    unsafe { libc::madvise(block.wrapping_sub(offset).cast(), offset + size, libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages(_: *mut u8, _: usize) {}

/// Nothing here allocates.
#[cold]
fn refused() -> ! {
    let message = "error[limit]: the system refused more memory\n \
        = hint: with a lower `--memory`, foal stops earlier and names the subformula\n";
    _ = io::stderr().write_all(message.as_bytes());
    std::process::exit(Status::Limit as i32)
}
