//! The most work that a script can come to, at the largest table. Each step, list, fact and value counts one.

use super::syntax::*;
use crate::cards::MAX_SEATS;

/// It is far beyond the limit long before it is inexact.
pub(super) type Work = f64;

/// `repeated` is the work of the largest effect that `repeat` could run.
pub(super) fn of_block(steps: &[Step], repeated: Work) -> Work {
    steps.iter().map(|step| of_step(step, repeated)).sum()
}

pub(super) fn of_step(step: &Step, repeated: Work) -> Work {
    let largest = step.blocks().into_iter().map(|steps| of_block(steps, repeated)).fold(0.0, Work::max);
    1.0 + match &step.kind {
        StepKind::If(test, ..) => of_test(test) + largest,
        StepKind::For(who, _) | StepKind::Choose(who, _) => for_each(who, largest),
        StepKind::Times(times, _) => Work::from(*times) * largest,
        StepKind::Random(_) => largest,
        StepKind::Simple(Simple::Repeat) => repeated,
        StepKind::Simple(Simple::Named(_) | Simple::Stop | Simple::Cancel) => 0.0,
        StepKind::Simple(Simple::Attack(amount) | Simple::StackBecomes(amount)) => of_amount(amount),
        StepKind::Simple(Simple::Reveal(how_far)) => how_far.amount.iter().map(of_amount).sum(),
        StepKind::Simple(Simple::Deed(who, deed)) => for_each(who, 1.0 + of_deed(deed)),
    }
}

fn of_deed(deed: &Deed) -> Work {
    match deed {
        Deed::Draw { how_far: HowFar { amount, .. }, .. } | Deed::Handle(_, Portion { amount, .. }, None) => {
            amount.iter().map(of_amount).sum()
        }
        Deed::Handle(_, Portion { amount, .. }, Some(others)) => {
            for_each(others, amount.as_ref().map_or(1.0, of_amount))
        }
        Deed::Swap(who) => for_each(who, 0.0),
        Deed::Miss(amount) | Deed::Set(_, amount) => of_amount(amount),
        _ => 0.0,
    }
}

/// Working out a list, and then doing `each` for every seat of it.
fn for_each(who: &Who, each: Work) -> Work {
    let (work, seats) = of_seats(who);
    work + seats * each
}

/// The work, and the most seats that the list can have.
fn of_seats(who: &Who) -> (Work, Work) {
    match who {
        Who::You | Who::Them(_) | Who::Chooser(_) | Who::Subject(_) | Who::Attacker => (1.0, 1.0),
        Who::Relative(relative, anchor) => {
            let seats = if relative.is_one_seat() { 1 } else { MAX_SEATS };
            (1.0 + anchor.as_ref().map_or(0.0, |who| of_seats(who).0), seats as Work)
        }
        Who::Narrowed(who, narrow) => {
            let (work, seats) = of_seats(who);
            (work + seats * if let Narrow::Where(test) = &**narrow { of_test(test) } else { 1.0 }, seats)
        }
        Who::Selected(_, selector, among) => {
            let (work, seats) = of_seats(among);
            match &**selector {
                Selector::Extreme { amount, .. } => {
                    (work + seats * amount.as_ref().map_or(1.0, of_amount), seats)
                }
                Selector::Chosen(Some(by)) => (1.0 + work + of_seats(by).0, 1.0),
                Selector::First | Selector::Random | Selector::Chosen(None) => (1.0 + work, 1.0),
            }
        }
    }
}

pub(super) fn of_test(test: &Test) -> Work {
    let of_fact = |term: &Term<Fact>| match &term.item {
        Fact::Compare(left, _, right) => of_amount(left) + of_amount(right),
        _ => 1.0,
    };
    test.0.iter().map(of_fact).sum()
}

fn of_amount(amount: &Amount) -> Work {
    match amount {
        Amount::Counter(_, Some(who))
        | Amount::Count(who)
        | Amount::Held(_, who, _)
        | Amount::Drawn(_, who, _) => for_each(who, 1.0),
        Amount::Operation(left, _, right) => of_amount(left) + of_amount(right),
        _ => 1.0,
    }
}
