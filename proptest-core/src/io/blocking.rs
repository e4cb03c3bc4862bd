//! The traits of `std::io` for [`Faulty`].

use std::io::{self, BufRead, ErrorKind, IoSlice, Read, Seek, SeekFrom, Write};

use super::fault::Effect;
use super::faulty::Faulty;
use super::progress::Progress;

/// Returns the error with which a read or a write fails at the present offset, if there is one.
fn begin(progress: &mut Progress) -> io::Result<()> {
    if progress.take(Effect::Interrupted) {
        return Err(ErrorKind::Interrupted.into());
    }
    progress.check()
}

impl<R: Read> Read for Faulty<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        begin(&mut self.reads)?;
        let limit = self.reads.limit(buffer.len());
        let count = self.inner.read(&mut buffer[..limit])?;
        self.reads.advance(count);
        Ok(count)
    }
}

impl<R: BufRead> BufRead for Faulty<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        begin(&mut self.reads)?;
        let buffer = self.inner.fill_buf()?;
        Ok(&buffer[..self.reads.limit(buffer.len())])
    }

    fn consume(&mut self, count: usize) {
        self.inner.consume(count);
        self.reads.advance(count);
    }
}

impl<W: Write> Write for Faulty<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        begin(&mut self.writes)?;
        let count = self.inner.write(&bytes[..self.writes.limit(bytes.len())])?;
        self.writes.advance(count);
        Ok(count)
    }

    fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        let bytes = self.writes.gather(slices);
        self.write(&bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writes.check()?;
        self.inner.flush()
    }
}

impl<T: Seek> Seek for Faulty<T> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.inner.seek(position)
    }
}
