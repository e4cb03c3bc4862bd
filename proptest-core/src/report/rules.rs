//! How often each rule of a state machine ran.

use forall_protocol::wire;

use super::Report;
use super::chart::row;
use super::words::short;

#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub machine: String,
    pub counts: Vec<RuleCount>,
}

wire! { struct Rules { machine, counts } }

#[derive(Clone, Debug)]
pub(crate) struct RuleCount {
    pub name: String,
    /// How often it was called, and how often no `assume!` then left it or its case out.
    pub tried: u64,
    pub ran: u64,
}

wire! { struct RuleCount { name, tried, ran } }

/// A rule seldom gets through if it does so once in so many tries, or less.
const SELDOM: u64 = 10;
/// Fewer tries, as those of one replayed case, may all be in vain by chance.
const OFTEN: u64 = 100;

impl Rules {
    /// As they count in a case that was rejected: tried, and not run.
    pub fn in_vain(mut self) -> Self {
        self.counts.iter_mut().for_each(|rule| rule.ran = 0);
        self
    }

    pub fn steps(&self) -> u64 {
        self.counts.iter().map(|rule| rule.ran).sum()
    }
}

impl Report {
    pub(crate) fn count_rules(&mut self, rules: Rules) {
        let Some(known) = self.rules.iter_mut().find(|known| known.machine == rules.machine) else {
            return self.rules.push(rules);
        };
        for (sum, rule) in known.counts.iter_mut().zip(rules.counts) {
            sum.tried += rule.tried;
            sum.ran += rule.ran;
        }
    }

    #[cfg(forall_fuzz = "2")]
    pub(crate) fn has_each_machine_stepped(&self) -> bool {
        self.rules.iter().all(|rules| rules.steps() > 0)
    }

    /// One whose rules were tried often, and never got through.
    pub(crate) fn stuck_machine(&self) -> Option<String> {
        let tries = |rules: &Rules| rules.counts.iter().map(|rule| rule.tried).sum::<u64>();
        let stuck = self.rules.iter().find(|rules| rules.steps() == 0 && tries(rules) >= OFTEN)?;
        Some(short(&stuck.machine).to_string())
    }

    pub(crate) fn warn_of_idle_rules(&mut self) {
        for Rules { machine, counts } in self.rules.clone() {
            for RuleCount { name, tried, ran } in counts {
                let problem = if tried == 0 {
                    "never ran; see whether its `when` can hold, and whether its strategies can give a value"
                } else if ran * SELDOM <= tried {
                    &format!(
                        "got through only {ran} of {tried} times. Give it a `when` or narrower strategies; \
                         an `assume!` that is not its first statement rejects the whole case"
                    )
                } else {
                    continue;
                };
                self.warn(format!("the rule `{name}` of `{}` {problem}", short(&machine)));
            }
        }
    }

    pub(super) fn rule_tables(&self) -> Vec<String> {
        let table = |rules: &Rules| {
            let steps = rules.steps();
            let mut text = format!("Steps of `{}`:", short(&rules.machine));
            for RuleCount { name, ran: count, .. } in &rules.counts {
                let percent = 100.0 * *count as f64 / steps.max(1) as f64;
                text += &row(&format!("{percent:.1}"), percent, (*count, steps), name);
            }
            text
        };
        self.rules.iter().map(table).collect()
    }
}
