//! Serves the store over any connection, with one JSON message on each line.

use anyhow::{Context, Result};
use stock_model::{Request, Response};
use stock_store::{Shop, Store};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::{mpsc, oneshot};

/// A request for the task that owns the store, and where to send the answer.
type Job = (Shop, Request, oneshot::Sender<Result<Response>>);

/// A handle of the task that owns the store. The task dies with the runtime that it was started on.
#[derive(Clone)]
pub struct Service(mpsc::Sender<Job>);

impl Service {
    /// Starts the task on the current runtime.
    pub fn start(mut store: Store) -> Self {
        let (sender, mut jobs) = mpsc::channel::<Job>(16);
        tokio::spawn(async move {
            while let Some((shop, request, answer)) = jobs.recv().await {
                // A client that has gone away needs no answer.
                let _ = answer.send(tokio::task::block_in_place(|| store.handle(shop, &request)));
            }
        });
        Self(sender)
    }

    pub async fn call(&self, shop: Shop, request: Request) -> Result<Response> {
        let (answer, response) = oneshot::channel();
        self.0.send((shop, request, answer)).await.context("the store has stopped")?;
        response.await?
    }

    /// Answers each line of `input` on `output`, until the input ends.
    pub async fn serve(
        &self,
        shop: Shop,
        input: impl AsyncRead + Unpin,
        mut output: impl AsyncWrite + Unpin,
    ) -> Result<()> {
        let mut lines = BufReader::new(input).split(b'\n');
        while let Some(line) = lines.next_segment().await.context("reading a request")? {
            let response = match serde_json::from_slice(&line) {
                Ok(request) => self.call(shop, request).await?,
                Err(error) => Response::Invalid(error.to_string()),
            };
            let line = serde_json::to_string(&response)? + "\n";
            output.write_all(line.as_bytes()).await.context("writing a response")?;
        }
        output.flush().await.context("writing a response")
    }
}
