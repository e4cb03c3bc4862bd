//! The work that a case does besides running. There is none while cases pass.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Instant;

use super::fault::Stop;
use super::memo::Memo;
use crate::choice::{End, Source};
use crate::report::Binding;

#[derive(Default)]
pub(super) struct Watch {
    pub description: Option<Description>,
    pub memo: Option<Memo>,
    /// For verbose output: the heading, until it is printed, and how many bindings have been.
    pub printing: Option<(String, usize)>,
    pub halt: Halt,
    /// How often the user's code has been given control, after a draw or a note.
    pub ticks: u64,
    pub on_tick: Option<fn()>,
    /// Where in the recording, and when, the latest draw began.
    pub draw: (Option<usize>, Option<Instant>),
    /// The name of the draw at which a walk was cut.
    pub cut_by: Option<String>,
}

/// What a case says of itself, when it is asked to.
#[derive(Default)]
pub(super) struct Description {
    pub bindings: Vec<Binding>,
    /// The node of the recording that each binding was drawn from, unless it was given.
    pub nodes: Vec<Option<usize>>,
    /// How long each took to draw, and the whole case to run.
    pub seconds: (Vec<f64>, f64),
    /// How many choices the case made.
    pub choices: usize,
    /// How many were bound before the body began.
    pub arguments: Option<usize>,
    pub notes: Vec<String>,
}

/// Where a case stops, to learn its choices without suffering what they lead to.
#[derive(Clone, Copy, Default)]
pub(super) enum Halt {
    #[default]
    Never,
    AtTick(u64),
    /// At the first tick after so many choices.
    AfterChoices(usize),
}

impl Watch {
    pub fn begin_draw(&mut self, source: &Source) {
        if self.description.is_some() {
            self.draw = (source.recording().map(|it| it.len()), Some(Instant::now()));
        }
    }

    pub fn end_draw(&mut self, name: &dyn Display, source: &Source) -> Option<Stop> {
        if let (Some(description), (_, Some(start))) = (&mut self.description, self.draw) {
            description.seconds.0.resize(description.bindings.len(), 0.0);
            description.seconds.0.push(start.elapsed().as_secs_f64());
        }
        match source.walk_end() {
            End::Pruned => return Some(Stop::Skipped),
            End::Cut(_) if self.cut_by.is_none() => self.cut_by = Some(name.to_string()),
            _ => {}
        }
        None
    }

    /// Adds the value of the latest draw, or one that was given.
    pub fn bind(&mut self, binding: Binding) {
        if let Some(description) = &mut self.description {
            description.bindings.push(binding);
            description.nodes.push(self.draw.0.take());
        }
    }

    /// Values have been drawn, and the user's code is about to run on them, unless this stops it.
    pub fn enter(&mut self, source: &Source) -> Option<Stop> {
        if let Some(description) = &mut self.description {
            description.arguments.get_or_insert(description.bindings.len());
        }
        let known = self.memo.as_mut().and_then(|memo| memo.recall(source));
        known.or_else(|| self.tick(source))
    }

    pub fn tick(&mut self, source: &Source) -> Option<Stop> {
        self.ticks += 1;
        match self.halt {
            Halt::AtTick(tick) if self.ticks >= tick => return Some(Stop::Skipped),
            Halt::AfterChoices(count) if source.values().len() >= count => {
                return Some(Stop::Skipped);
            }
            _ => {}
        }
        if let (Some(description), Some((heading, printed))) =
            (&self.description, &mut self.printing)
        {
            let mut text = std::mem::take(heading);
            for binding in &description.bindings[*printed..] {
                text += &format!("    {binding}\n");
            }
            *printed = description.bindings.len();
            print_uncaptured(&text);
        }
        self.on_tick.inspect(|on_tick| on_tick());
        None
    }
}

/// Writes past libtest's capture, so that the text is seen on a pass, and survives a crash.
pub(super) fn print_uncaptured(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
