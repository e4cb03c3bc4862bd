//! The mode that runs only the case of the replay token in `FORALL_REPLAY`.

use std::sync::Once;

use super::block::Block;
use crate::engine::execute::InProcess;
use crate::engine::search::Search;
use crate::engine::search::explore::replay::TokenReplay;
use crate::entry::env::Environment;
use crate::entry::test_block::TestBlock;
use crate::regressions::Choices;
use crate::report::{Report, print_uncaptured};

/// What the replay token means for one block.
pub(super) enum TokenUse {
    /// The token names this block, and has these choices.
    ThisBlock(Choices),
    /// The token names another block of the same test.
    OtherBlock,
    /// There is no token, or it names another test.
    None,
}

/// Compares the token, if there is one, with the running block. A token for anything else is pointed
/// out, so that the user does not mistake a pass for that of the token's case.
pub(super) fn token_use(environment: &Environment, test: &TestBlock) -> TokenUse {
    static OTHER_TEST_NOTE: Once = Once::new();
    let Some(token) = &environment.replay else { return TokenUse::None };
    let name = &test.name;
    if !test.has_hash(token.test) {
        OTHER_TEST_NOTE.call_once(|| {
            print_uncaptured(&format!(
                "note: FORALL_REPLAY is not for `{name}`, so that test runs as usual\n"
            ));
        });
        TokenUse::None
    } else if token.block != test.block {
        print_uncaptured(&format!(
            "note: block {} of `{name}` is skipped, as FORALL_REPLAY names block {}\n",
            test.block, token.block
        ));
        TokenUse::OtherBlock
    } else {
        TokenUse::ThisBlock(token.choices.clone())
    }
}

/// Runs the block once, on `choices`.
pub(super) fn run(
    block: &Block<'_>,
    environment: &Environment,
    executor: InProcess<'_>,
    choices: Choices,
) -> Report {
    let plan = block.plan(environment);
    block.with_executor(environment, block.isolation(), executor, plan, |executor, plan| {
        Search::new(executor, plan).run_only(&mut TokenReplay::new(choices))
    })
}
