//! The owners of the literals that lines hold.

use std::ops::Range;

/// The number by which the caller knows the owner of a literal.
pub type Owner = u16;

/// Those of several lines, one line after another.
#[derive(Debug, Default)]
pub struct Hits {
    owners: Vec<Owner>,
    line_start: usize,
}

impl Hits {
    pub fn clear(&mut self) {
        self.owners.clear();
        self.line_start = 0;
    }

    /// Keeps the current line's in order, and each of them once.
    #[inline(always)]
    pub fn add(&mut self, owner: Owner) {
        let later = self.of_line().iter().rev().take_while(|known| **known >= owner).count();
        let place = self.owners.len() - later;
        match self.owners.get(place) {
            None => self.owners.push(owner),
            Some(known) if *known == owner => {}
            Some(_) => self.owners.insert(place, owner),
        }
    }

    /// Those of the current line.
    #[inline(always)]
    pub fn of_line(&self) -> &[Owner] {
        &self.owners[self.line_start..]
    }

    /// Starts the next line. Returns what `of_earlier_line` needs for this one.
    #[inline(always)]
    pub fn end_line(&mut self) -> Range<u32> {
        let start = std::mem::replace(&mut self.line_start, self.owners.len());
        start as u32..self.line_start as u32
    }

    #[inline(always)]
    pub fn of_earlier_line(&self, line: &Range<u32>) -> &[Owner] {
        &self.owners[line.start as usize..line.end as usize]
    }
}
