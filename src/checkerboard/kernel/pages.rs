//! Large arrays, straight from the system.
//!
//! Unlike the allocator's, they are aligned for any vector, cost nothing until they are written, go
//! back to the system when dropped, and can use huge pages, which are far quicker to fault in.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

const HUGE: usize = 2 << 20;

/// Starts as zeros, and may be longer than was asked for.
#[derive(Debug)]
pub struct Pages<T>(MmapMut, PhantomData<T>);

impl<T> Pages<T> {
    pub fn new(len: usize) -> Self {
        let layout = std::alloc::Layout::array::<T>(len).expect("the budget bounds the length");
        // Only whole huge pages are used as such.
        let bytes = match layout.size() {
            bytes @ ..HUGE => bytes,
            bytes => bytes.next_multiple_of(HUGE),
        };
        let pages =
            MmapMut::map_anon(bytes).unwrap_or_else(|_| std::alloc::handle_alloc_error(layout));
        // Only advice: a system without huge pages is merely slower.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Self(pages, PhantomData)
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
