//! Large arrays that come straight from the operating system.
//!
//! A tree can take gigabytes. In a `Vec`, such memory may stay with the allocator after it is
//! freed, so that a count would outgrow its budget. Mapped pages cost nothing until they are
//! written, go back to the system when they are dropped, and can be huge pages, which the system
//! hands out far faster. Small arrays still use the allocator, since a system call would cost more
//! than it saves. Both kinds are aligned for any vector.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::block::Plane;

/// From this many bytes, an array is mapped.
const LARGE: usize = 1 << 20;
/// The size of a huge page on x86-64, and on Arm with 4 KB pages.
const HUGE_PAGE: usize = 2 << 20;

/// Starts as zeros, and may be longer than was asked for.
#[derive(Debug)]
pub struct Pages<T>(Memory, PhantomData<T>);

#[derive(Debug)]
enum Memory {
    Allocated(Vec<Plane>),
    /// Only this range of the mapping is used.
    Mapped(MmapMut, Range<usize>),
}

impl<T> Pages<T> {
    /// The same memory, for items of another type.
    pub fn cast<U>(self) -> Pages<U> {
        Pages(self.0, PhantomData)
    }

    pub fn new(len: usize) -> Self {
        let layout = std::alloc::Layout::array::<T>(len).expect("the budget bounds the length");
        let bytes = layout.size();
        if bytes < LARGE {
            let planes = bytemuck::zeroed_vec(bytes.div_ceil(size_of::<Plane>()));
            return Self(Memory::Allocated(planes), PhantomData);
        }
        // A huge page must start at a multiple of its size, which a mapping need not. The room that
        // is left unused on either side is never written, and so costs nothing.
        let page = if bytes < HUGE_PAGE { 1 << 12 } else { HUGE_PAGE };
        let bytes = bytes.next_multiple_of(page);
        let pages = MmapMut::map_anon(bytes + page)
            .unwrap_or_else(|_| std::alloc::handle_alloc_error(layout));
        let start = pages.as_ptr().addr().wrapping_neg() % page;
        // Only advice: a system without huge pages is merely slower.
        #[cfg(target_os = "linux")]
        let _ = pages.advise_range(memmap2::Advice::HugePage, start, bytes);
        Self(Memory::Mapped(pages, start..start + bytes), PhantomData)
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match &self.0 {
            Memory::Allocated(planes) => bytemuck::cast_slice(planes),
            Memory::Mapped(pages, used) => bytemuck::cast_slice(&pages[used.clone()]),
        }
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.0 {
            Memory::Allocated(planes) => bytemuck::cast_slice_mut(planes),
            Memory::Mapped(pages, used) => bytemuck::cast_slice_mut(&mut pages[used.clone()]),
        }
    }
}

#[test]
fn a_large_array_is_whole_huge_pages() {
    // All are kept, so that each lies at another address.
    let arrays =
        [0, 1, 4097, 3 << 20].map(|more| (HUGE_PAGE + more, Pages::<u8>::new(HUGE_PAGE + more)));
    for (len, pages) in &arrays {
        assert_eq!(pages.as_ptr().addr() % HUGE_PAGE, 0);
        assert_eq!(pages.len(), len.next_multiple_of(HUGE_PAGE));
    }
}
