//! What one sequence remembers. Its keys and values are in pages that sequences share until one of
//! them writes.

use std::{
    io,
    sync::{Arc, mpsc::Sender},
};

use half::{f16, slice::HalfFloatSliceExt};
use memmap2::MmapMut;

use super::{
    Run, Sight,
    states::{States, Values},
};
use crate::buffer;

pub const PAGE_TOKENS: usize = 64;

/// As many halves as a page has tokens.
pub(super) type Line = [u8; 2 * PAGE_TOKENS];

/// The shape of a layer's attention.
#[derive(Debug, Clone, Copy)]
pub struct Heads {
    pub queries: usize,
    /// Key and value heads, of which `queries` is a multiple.
    pub groups: usize,
    /// Even, and at most `Heads::MOST_WIDTH`.
    pub width: usize,
}

impl Heads {
    pub const MOST_WIDTH: usize = 512;

    /// The layer's part of a page.
    pub fn page_bytes(&self) -> usize {
        self.groups * self.head_bytes()
    }

    /// Values in a row of queries, keys and values side by side.
    pub fn row_width(&self) -> usize {
        (self.queries + 2 * self.groups) * self.width
    }

    /// Values are padded so that both products of attention are over whole lines.
    fn head_bytes(&self) -> usize {
        (self.width + self.width.next_multiple_of(PAGE_TOKENS)) * size_of::<Line>()
    }

    fn head_at(&self, sight: Sight, group: usize) -> usize {
        sight.offset + group * self.head_bytes()
    }
}

/// What all the layers of a model need together.
#[derive(Debug, Clone, Copy, Default)]
pub struct MemorySize {
    pub page_bytes: usize,
    /// Zero unless it has recurrent layers.
    pub state_values: usize,
}

impl MemorySize {
    /// How many pages take as much room as a state.
    pub fn state_pages(&self) -> usize {
        (self.state_values * size_of::<f32>()).div_ceil(self.page_bytes)
    }
}

/// The number of a page or a state that is kept elsewhere, such as on a GPU. Dropping it gives that back.
pub struct Lease {
    page: usize,
    owner: Sender<usize>,
}

impl Lease {
    pub fn new(page: usize, owner: Sender<usize>) -> Self {
        Self { page, owner }
    }

    pub fn page(&self) -> usize {
        self.page
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let _its_owner_may_be_gone = self.owner.send(self.page);
    }
}

enum Page {
    /// For each layer and head, f16 keys as `[width][token]`, then values as
    /// `[line of the width][token][64]`. All of it is finite at all times, so a weight of zero really hides a token.
    Own(MmapMut),
    Lent(Lease),
}

const ONE_KIND: &str = "a memory's pages and states are of one kind";

impl Page {
    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        let Self::Own(bytes) = self else { unreachable!("{ONE_KIND}") };
        bytes
    }

    fn number(&self) -> usize {
        let Self::Lent(lease) = self else { unreachable!("{ONE_KIND}") };
        lease.page
    }
}

impl Values {
    fn number(&self) -> usize {
        let Self::Lent(lease) = self else { unreachable!("{ONE_KIND}") };
        lease.page
    }
}

/// A clone shares all that it holds.
#[derive(Clone, Default)]
pub struct Memory {
    pages: Vec<Arc<Page>>,
    states: States,
}

impl Memory {
    /// How many of its first `tokens` a sequence can go on from.
    pub fn reach(&self, tokens: usize) -> usize {
        self.states.reach(tokens)
    }

    /// That many, and a memory that shares what this one holds of them.
    pub fn prefix(&self, tokens: usize) -> (usize, Self) {
        let tokens = self.reach(tokens);
        let pages = self.pages[..tokens.div_ceil(PAGE_TOKENS)].to_vec();
        (tokens, Self { pages, states: self.states.prefix(tokens) })
    }

    /// Lets a sequence go on from here later, even if it has recurrent layers.
    pub fn keep_place(&mut self) {
        self.states.keep();
    }

    /// Equal for two recurrent states exactly when they are shared.
    pub fn state_ids(&self) -> impl Iterator<Item = usize> {
        self.states.ids()
    }

    pub(crate) fn state(&mut self) -> &mut [f32] {
        let Values::Own(values) = self.states.last_mut() else { unreachable!("{ONE_KIND}") };
        values
    }

    /// The lender's number for the state that the last reserved run goes on in.
    pub fn lent_state(&mut self) -> usize {
        self.states.last_mut().number()
    }

    /// Equal for two pages exactly when they are shared.
    pub fn page_ids(&self) -> impl Iterator<Item = usize> {
        self.pages.iter().map(|page| Arc::as_ptr(page).addr())
    }

    /// Makes a run's positions writable: adds pages, and copies a shared page or state.
    pub fn reserve(&mut self, size: MemorySize, run: &Run) -> io::Result<()> {
        let state = |original: Option<&Values>| {
            Ok(Values::Own(match original {
                Some(Values::Own(values)) => values.clone(),
                Some(Values::Lent(_)) => unreachable!("{ONE_KIND}"),
                None => vec![0.0; size.state_values],
            }))
        };
        self.reserve_with(size, run, state, |original| {
            let mut page = buffer::zeroed(size.page_bytes)?;
            if let Some(original) = original {
                page.copy_from_slice(original.bytes());
            }
            Ok(Page::Own(page))
        })
    }

    /// Like `reserve`, with pages and states from lenders, which are given the number of the one to copy, if any.
    pub fn reserve_lent<E>(
        &mut self,
        size: MemorySize,
        run: &Run,
        mut page: impl FnMut(Option<usize>) -> Result<Lease, E>,
        mut state: impl FnMut(Option<usize>) -> Result<Lease, E>,
    ) -> Result<(), E> {
        self.reserve_with(
            size,
            run,
            |original| state(original.map(Values::number)).map(Values::Lent),
            |original| page(original.map(Page::number)).map(Page::Lent),
        )
    }

    /// The lender's number for the page at `index`.
    pub fn lent_page(&self, index: usize) -> usize {
        self.pages[index].number()
    }

    fn reserve_with<E>(
        &mut self,
        size: MemorySize,
        &Run { start, len, .. }: &Run,
        state: impl FnMut(Option<&Values>) -> Result<Values, E>,
        mut make: impl FnMut(Option<&Page>) -> Result<Page, E>,
    ) -> Result<(), E> {
        if size.state_values > 0 {
            self.states.advance((start, len), state)?;
        }
        for index in start / PAGE_TOKENS..(start + len).div_ceil(PAGE_TOKENS) {
            if index == self.pages.len() {
                self.pages.push(Arc::new(make(None)?));
            } else if Arc::get_mut(&mut self.pages[index]).is_none() {
                self.pages[index] = Arc::new(make(Some(&self.pages[index]))?);
            }
        }
        Ok(())
    }

    pub(super) fn write(
        &mut self,
        heads: &Heads,
        sight: Sight,
        position: usize,
        keys: &[f32],
        values: &[f32],
    ) {
        let Some(Page::Own(page)) = Arc::get_mut(&mut self.pages[position / PAGE_TOKENS]) else {
            unreachable!("reserved first");
        };
        let slot = position % PAGE_TOKENS;
        let mut halves = [f16::ZERO; Heads::MOST_WIDTH];
        let halves = &mut halves[..heads.width];
        let pairs = keys.chunks_exact(heads.width).zip(values.chunks_exact(heads.width));
        for (group, (key, value)) in pairs.enumerate() {
            let head = &mut page[heads.head_at(sight, group)..][..heads.head_bytes()];
            let (keys, values) =
                head.as_chunks_mut::<{ size_of::<Line>() }>().0.split_at_mut(heads.width);
            halves.convert_from_f32_slice(key);
            for (line, &half) in keys.iter_mut().zip(&*halves) {
                line[2 * slot..][..2].copy_from_slice(&finite(half));
            }
            halves.convert_from_f32_slice(value);
            for (lines, halves) in
                values.chunks_exact_mut(PAGE_TOKENS).zip(halves.chunks(PAGE_TOKENS))
            {
                for (bytes, &half) in lines[slot].as_chunks_mut().0.iter_mut().zip(halves) {
                    *bytes = finite(half);
                }
            }
        }
    }

    /// The keys, then the values, of one head in one page.
    #[inline(always)]
    pub(super) fn head(&self, heads: &Heads, sight: Sight, group: usize, page: usize) -> &[Line] {
        self.pages[page].bytes()[heads.head_at(sight, group)..][..heads.head_bytes()].as_chunks().0
    }
}

fn finite(half: f16) -> [u8; 2] {
    let bits = half.to_bits();
    (bits & 0x8000 | (bits & 0x7fff).min(f16::MAX.to_bits())).to_le_bytes()
}
