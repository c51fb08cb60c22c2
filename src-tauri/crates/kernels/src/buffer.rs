//! Large allocations, and slices that several threads write.

use std::{io, marker::PhantomData};

use memmap2::MmapMut;

/// Zeroed, page-aligned memory. Decoding streams all of it for each token, which huge pages speed up.
pub fn zeroed(bytes: usize) -> io::Result<MmapMut> {
    let map = MmapMut::map_anon(bytes.max(1))?;
    #[cfg(target_os = "linux")]
    let _only_advice = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

/// A mutable slice of which each task of a parallel loop takes its own parts.
pub struct Parts<'a, T> {
    start: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: `part` is the only access, and its callers keep the parts disjoint.
unsafe impl<T: Send> Sync for Parts<'_, T> {}

impl<'a, T> Parts<'a, T> {
    pub fn new(slice: &'a mut [T]) -> Self {
        Self { start: slice.as_mut_ptr(), len: slice.len(), borrow: PhantomData }
    }

    /// # Safety
    /// No other live part may overlap this one.
    #[inline(always)]
    #[allow(clippy::mut_from_ref)]
    pub unsafe fn part(&self, start: usize, len: usize) -> &mut [T] {
        assert!(start <= self.len && len <= self.len - start);
        // SAFETY: the range lies inside the borrowed slice, and the caller holds it alone.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(start), len) }
    }
}
