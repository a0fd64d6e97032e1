//! Hints about memory, which change no result. Thousands of games do not fit a processor's caches, and a step
//! would otherwise spend most of its time waiting for each game's parts, one after another. With 4,096 games,
//! prefetching saves a third of a step, and large pages a sixth.
#![allow(unsafe_code, unused_variables)]

use std::any::Any;
use std::mem::MaybeUninit;

const LINE: usize = 64;

#[inline(always)]
fn line(address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads nor faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address)
    };
}

/// Asks for the first lines of the cache that hold `value`.
#[inline(always)]
pub(crate) fn start<const LINES: usize>(value: &(impl ?Sized + Any)) {
    let first = std::ptr::from_ref(value).cast::<i8>();
    (0..LINES).for_each(|lines| line(first.wrapping_add(lines * LINE)));
}

/// Asks for the last ones.
#[inline(always)]
pub(crate) fn end<const LINES: usize>(value: &(impl ?Sized + Any)) {
    let last = std::ptr::from_ref(value).cast::<i8>().wrapping_add(size_of_val(value)).wrapping_sub(1);
    (0..LINES).for_each(|lines| line(last.wrapping_sub(lines * LINE)));
}

/// With small pages, every game would also miss the processor's table of addresses several times.
pub(crate) fn use_large_pages<T>(room: &mut [MaybeUninit<T>]) {
    #[cfg(target_os = "linux")]
    {
        const LARGE_PAGE: usize = 2 << 20;
        let start = room.as_mut_ptr().cast::<u8>();
        let gap = start.align_offset(LARGE_PAGE);
        let length = size_of_val(room).saturating_sub(gap) / LARGE_PAGE * LARGE_PAGE;
        if length > 0 {
            // SAFETY: the range lies within `room`, and this advice changes none of its bytes.
            _ = unsafe {
                rustix::mm::madvise(start.add(gap).cast(), length, rustix::mm::Advice::LinuxHugepage)
            };
        }
    }
}
