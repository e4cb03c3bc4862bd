//! The traits of `tokio::io` for [`Faulty`].
//!
//! No poll fails with `Interrupted`: tokio's own streams never do, and its `read_exact` and `write_all` do not retry.

use std::io::{self, IoSlice, SeekFrom};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use ::tokio::io::{AsyncBufRead, AsyncRead, AsyncSeek, AsyncWrite, ReadBuf};

use super::fault::Effect;
use super::faulty::Faulty;
use super::progress::Progress;

/// Returns `Ready(Ok(()))` unless a fault at the present offset keeps a poll from reaching the wrapped stream.
fn begin(progress: &mut Progress, context: &Context<'_>) -> Poll<io::Result<()>> {
    if progress.take(Effect::Pending) {
        context.waker().wake_by_ref();
        return Poll::Pending;
    }
    Poll::Ready(progress.check())
}

impl<R: AsyncRead + Unpin> AsyncRead for Faulty<R> {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let Self { inner, reads, .. } = self.get_mut();
        ready!(begin(reads, context))?;
        let mut part = ReadBuf::new(buffer.initialize_unfilled_to(reads.limit(buffer.remaining())));
        ready!(Pin::new(inner).poll_read(context, &mut part))?;
        let count = part.filled().len();
        buffer.advance(count);
        reads.advance(count);
        Poll::Ready(Ok(()))
    }
}

impl<R: AsyncBufRead + Unpin> AsyncBufRead for Faulty<R> {
    fn poll_fill_buf(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<&[u8]>> {
        let Self { inner, reads, .. } = self.get_mut();
        ready!(begin(reads, context))?;
        let buffer = ready!(Pin::new(inner).poll_fill_buf(context))?;
        Poll::Ready(Ok(&buffer[..reads.limit(buffer.len())]))
    }

    fn consume(self: Pin<&mut Self>, count: usize) {
        let Self { inner, reads, .. } = self.get_mut();
        Pin::new(inner).consume(count);
        reads.advance(count);
    }
}

impl<W: AsyncWrite + Unpin> AsyncWrite for Faulty<W> {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let Self { inner, writes, .. } = self.get_mut();
        ready!(begin(writes, context))?;
        let count =
            ready!(Pin::new(inner).poll_write(context, &bytes[..writes.limit(bytes.len())]))?;
        writes.advance(count);
        Poll::Ready(Ok(count))
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let bytes = self.writes.gather(slices);
        self.poll_write(context, &bytes)
    }

    fn is_write_vectored(&self) -> bool {
        self.inner.is_write_vectored()
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let Self { inner, writes, .. } = self.get_mut();
        ready!(begin(writes, context))?;
        Pin::new(inner).poll_flush(context)
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let Self { inner, writes, .. } = self.get_mut();
        ready!(begin(writes, context))?;
        Pin::new(inner).poll_shutdown(context)
    }
}

impl<T: AsyncSeek + Unpin> AsyncSeek for Faulty<T> {
    fn start_seek(self: Pin<&mut Self>, position: SeekFrom) -> io::Result<()> {
        Pin::new(&mut self.get_mut().inner).start_seek(position)
    }

    fn poll_complete(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<u64>> {
        Pin::new(&mut self.get_mut().inner).poll_complete(context)
    }
}
