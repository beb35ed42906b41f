//! Arrays that are aligned for any vector, and that come straight from the system if they are large.
//!
//! Those cost nothing until they are written, go back to the system when dropped, and can use huge
//! pages, which are far quicker to fault in. For small ones, the system calls would cost more.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::block::Plane;

const LARGE: usize = 1 << 20;
const HUGE_PAGE: usize = 2 << 20;

/// Starts as zeros, and may be longer than was asked for.
#[derive(Debug)]
pub struct Pages<T>(Memory, PhantomData<T>);

#[derive(Debug)]
enum Memory {
    Allocated(Vec<Plane>),
    Mapped(MmapMut),
}

impl<T> Pages<T> {
    pub fn new(len: usize) -> Self {
        let layout = std::alloc::Layout::array::<T>(len).expect("the budget bounds the length");
        let bytes = match layout.size() {
            bytes @ ..LARGE => {
                let planes = bytemuck::zeroed_vec(bytes.div_ceil(size_of::<Plane>()));
                return Self(Memory::Allocated(planes), PhantomData);
            }
            bytes @ ..HUGE_PAGE => bytes,
            // Only whole huge pages are used as such.
            bytes => bytes.next_multiple_of(HUGE_PAGE),
        };
        let pages =
            MmapMut::map_anon(bytes).unwrap_or_else(|_| std::alloc::handle_alloc_error(layout));
        // Only advice: a system without huge pages is merely slower.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Self(Memory::Mapped(pages), PhantomData)
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match &self.0 {
            Memory::Allocated(planes) => bytemuck::cast_slice(planes),
            Memory::Mapped(pages) => bytemuck::cast_slice(pages),
        }
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.0 {
            Memory::Allocated(planes) => bytemuck::cast_slice_mut(planes),
            Memory::Mapped(pages) => bytemuck::cast_slice_mut(pages),
        }
    }
}
