//! How often each rule of a state machine ran.

use super::Report;
use super::chart::row;
use super::words::short;

#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub machine: String,
    pub counts: Vec<(String, u64)>,
}

impl Rules {
    pub fn steps(&self) -> u64 {
        self.counts.iter().map(|rule| rule.1).sum()
    }
}

impl Report {
    pub(crate) fn count_rules(&mut self, rules: Rules) {
        match self.rules.iter_mut().find(|known| known.machine == rules.machine) {
            Some(known) => {
                known.counts.iter_mut().zip(rules.counts).for_each(|(sum, rule)| sum.1 += rule.1)
            }
            None => self.rules.push(rules),
        }
    }

    pub(crate) fn warn_of_idle_rules(&mut self) {
        for Rules { machine, counts } in self.rules.clone() {
            for (rule, _) in counts.iter().filter(|rule| rule.1 == 0) {
                self.warn(format!(
                    "the rule `{rule}` of `{}` never ran; see whether its `when` can hold, and \
                     whether its strategies can give a value",
                    short(&machine)
                ));
            }
        }
    }

    pub(super) fn rule_tables(&self) -> Vec<String> {
        let table = |rules: &Rules| {
            let steps = rules.steps();
            let mut text = format!("Steps of `{}`:", short(&rules.machine));
            for (rule, count) in &rules.counts {
                let percent = 100.0 * *count as f64 / steps.max(1) as f64;
                text += &row(&format!("{percent:.1}"), percent, (*count, steps), rule);
            }
            text
        };
        self.rules.iter().map(table).collect()
    }
}
