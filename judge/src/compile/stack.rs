//! A program for Windows states its own stack, which is 1 or 2 MiB unless the linker is told otherwise.
//! Each linker has another flag for that, so the judge changes the number in the finished file.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use crate::base::files::read_up_to;
use crate::base::units::MIB;

/// Raises the stack of `program`, if it is a program for Windows. Only the part in use takes memory.
pub fn enlarge(program: &Path) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).open(program)?;
    let Some((offset, bytes)) = larger_reserve(&read_up_to(&file, 4096)?) else { return Ok(()) };
    file.seek(SeekFrom::Start(offset as u64))?;
    file.write_all(&bytes)
}

/// Where the PE header has `SizeOfStackReserve`, and what to write there if it is too small.
fn larger_reserve(start: &[u8]) -> Option<(usize, Vec<u8>)> {
    let number = |at: usize, size: usize| {
        Some(start.get(at..)?.get(..size)?.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
    };
    let signature = number(0x3c, 4).filter(|_| start.starts_with(b"MZ"))? as usize;
    start.get(signature..).filter(|rest| rest.starts_with(b"PE\0\0"))?;
    let optional_header = signature + 24;
    // Every thread reserves as much, and a 32-bit program has only 2 GiB of addresses.
    let (size, wanted) = match number(optional_header, 2)? {
        0x10b => (4, 256 * MIB),
        0x20b => (8, 512 * MIB),
        _ => return None,
    };
    let field = optional_header + 72;
    (number(field, size)? < wanted).then(|| (field, wanted.to_le_bytes()[..size].to_vec()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_small_stack_of_a_whole_header_grows() {
        let mut file = vec![0; 0x100];
        for (at, bytes) in
            [(0, &b"MZ"[..]), (0x3c, b"\x80"), (0x80, b"PE"), (0x98, b"\x0b\x02"), (0xe2, b"\x20")]
        {
            file[at..][..bytes.len()].copy_from_slice(bytes);
        }
        assert_eq!(larger_reserve(&file), Some((0xe0, vec![0, 0, 0, 0x20, 0, 0, 0, 0])));
        assert!((0..0xe8).all(|length| larger_reserve(&file[..length]).is_none()));
        file[0x99] = 1;
        assert_eq!(larger_reserve(&file), Some((0xe0, vec![0, 0, 0, 0x10])));
        file[0xe3] = 0x40;
        assert_eq!(larger_reserve(&file), None);
    }
}
