//! Tests of readers and writers with drawn faults, and of the laws about them.

use std::io::{BufRead, ErrorKind, IoSlice, Read, Write};

use proptest_core::io::{Faults, faults};
use proptest_core::prelude::*;
use proptest_core::{FailureKind, laws};

use crate::support::*;

/// Returns the result of each read of `len` bytes with these faults, up to the end or the first hard error.
fn reads(faults: &Faults, len: usize) -> Vec<Result<usize, ErrorKind>> {
    let data = vec![0; len];
    let mut reader = faults.reader(&data[..]);
    let mut results = Vec::new();
    while !reader.has_failed() && results.last() != Some(&Ok(0)) {
        results.push(reader.read(&mut vec![0; len + 1]).map_err(|error| error.kind()));
    }
    results
}

#[test]
fn each_fault_happens_at_its_offset() {
    use ErrorKind::{Interrupted, TimedOut};
    let faults = Faults::default().short_at(2).pending_at(3).interrupted_at(5).interrupted_at(5);
    assert_eq!(
        reads(&faults, 9),
        [Ok(2), Ok(1), Ok(2), Err(Interrupted), Err(Interrupted), Ok(4), Ok(0)]
    );
    assert_eq!(reads(&Faults::default().error_at(4, TimedOut), 4), [Ok(4), Err(TimedOut)]);
    assert_eq!(reads(&Faults::default().error_at(5, TimedOut), 4), [Ok(4), Ok(0)]);

    let mut writer = Faults::default().error_at(3, TimedOut).writer(Vec::new());
    assert_eq!(writer.write_vectored(&[IoSlice::new(b"ab"), IoSlice::new(b"cd")]).unwrap(), 3);
    assert_eq!(writer.flush().unwrap_err().kind(), TimedOut);
    assert_eq!(writer.into_inner(), b"abc");
}

#[property(seed = 1)]
fn correct_code_moves_all_bytes_up_to_the_hard_error(
    data: Vec<u8>,
    #[strategy(faults().with_errors())] faults: Faults,
) {
    let end = faults.error_offset().map_or(data.len(), |at| data.len().min(at as usize));
    let mut reader = faults.reader(&data[..]);
    let mut read = Vec::new();
    while reader.read_until(0, &mut read).is_ok_and(|count| count > 0) {}
    assert_eq!(read, data[..end]);

    let mut writer = faults.writer(Vec::new());
    assert_eq!(writer.write_all(&data).is_err(), writer.has_failed());
    assert_eq!(writer.into_inner(), data[..end]);
}

#[test]
fn a_failure_shrinks_to_the_one_fault_that_matters() {
    let is_interrupted = |faults: &Faults| reads(faults, 9).contains(&Err(ErrorKind::Interrupted));
    assert_minimum(any::<Faults>(), is_interrupted, "[Interrupted { at: 0 }]");

    let is_cut_at_777 = |faults: &Faults| {
        let mut reader = faults.reader(&[0; 1000][..]);
        reader.read_exact(&mut [0; 776]).unwrap();
        reader.read(&mut [0; 2]).is_ok_and(|count| count == 1)
    };
    assert_minimum(any::<Faults>(), is_cut_at_777, "[Short { at: 777 }]");

    let fails_late = |faults: &Faults| faults.error_offset().is_some_and(|at| at >= 40);
    assert_minimum(faults().with_errors(), fails_late, "[Error { at: 40, kind: Other }]");
}

#[test]
fn code_that_ignores_a_hard_error_fails_instead_of_hanging() {
    let mut reader = Faults::default().error_at(0, ErrorKind::Other).reader(&b"a"[..]);
    assert_contains(
        &panic_message(|| while reader.read(&mut [0]).is_err() {}),
        "ignores the error",
    );
    assert_refused(faults().with_errors_of([]), FailureKind::Misuse, "at least one kind");
}

#[test]
fn the_laws_tell_cuts_from_interruptions() {
    fn decodes_each_piece(mut reader: impl Read) -> String {
        let mut text = String::new();
        let mut buffer = vec![0; 1 << 16];
        while let Ok(count @ 1..) = reader.read(&mut buffer) {
            text += &String::from_utf8_lossy(&buffer[..count]);
        }
        text
    }
    assert_shrinks_to(&["input = \"\\u{80}\"", "faults = [Short { at: 1 }]"], || {
        laws::chunk_independent(any::<String>(), decodes_each_piece);
    });

    let first_byte = |mut reader: proptest_core::io::Faulty<_>| reader.read(&mut [0]).ok();
    runner().run(|| laws::chunk_independent(any::<Vec<u8>>(), first_byte)).assert_passed();
    assert_shrinks_to(&["input = []", "faults = [Interrupted { at: 0 }]"], || {
        laws::retries_interrupted(any::<Vec<u8>>(), first_byte);
    });
}

#[cfg(feature = "tokio")]
mod asynchronous {
    use std::pin::pin;
    use std::task::{Context, Waker};

    use proptest_core::io::{Faults, faults};
    use proptest_core::prelude::*;
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use crate::support::assert_minimum;

    #[property(seed = 1)]
    #[tokio::test]
    async fn a_copy_survives_all_transient_faults(
        data: Vec<u8>,
        incoming: Faults,
        outgoing: Faults,
    ) {
        let mut writer = outgoing.writer(Vec::new());
        tokio::io::copy(&mut incoming.reader(&data[..]), &mut writer).await.unwrap();
        tokio::io::copy_buf(&mut incoming.reader(&data[..]), &mut writer).await.unwrap();
        writer.shutdown().await.unwrap();
        assert_eq!(writer.into_inner(), data.repeat(2));
    }

    #[test]
    fn a_poll_is_pending_or_fails_where_its_faults_say() {
        let poll_once = |faults: &Faults| {
            let mut reader = faults.reader(&[0u8; 4][..]);
            pin!(reader.read_u32()).poll(&mut Context::from_waker(Waker::noop()))
        };
        assert_minimum(any(), |faults| poll_once(faults).is_pending(), "[Pending { at: 0 }]");
        let fails = |faults: &Faults| matches!(poll_once(faults), std::task::Poll::Ready(Err(_)));
        assert_minimum(faults().with_errors(), fails, "[Error { at: 0, kind: Other }]");
    }
}
