//! The grammar. No rule reads the same words twice, so the time to parse grows with the length alone.

use super::syntax::*;
use super::words::{Token, effect_named, is_word};
use crate::cards::Color;
use crate::rules::AttackKind;
use peg::RuleResult::{self, Failed, Matched};

pub(super) use language::{whole_script, whole_test};

pub(super) struct Tokens<'a>(pub Vec<Token<'a>>);

impl peg::Parse for Tokens<'_> {
    type PositionRepr = usize;

    fn start(&self) -> usize {
        0
    }

    fn is_eof(&self, position: usize) -> bool {
        position >= self.0.len()
    }

    fn position_repr(&self, position: usize) -> usize {
        position
    }
}

impl<'input, 'a: 'input> peg::ParseElem<'input> for Tokens<'a> {
    type Element = Token<'a>;

    fn parse_elem(&'input self, position: usize) -> RuleResult<Token<'a>> {
        self.0.get(position).map_or(Failed, |&token| Matched(position + 1, token))
    }
}

impl peg::ParseLiteral for Tokens<'_> {
    fn parse_string_literal(&self, position: usize, word: &str) -> RuleResult<()> {
        self.0.get(position).filter(|token| token.is(word)).map_or(Failed, |_| Matched(position + 1, ()))
    }
}

fn narrowed(who: Who, narrows: Vec<Narrow>) -> Who {
    narrows.into_iter().fold(who, |who, narrow| Who::Narrowed(who.into(), narrow.into()))
}

fn from_the_left(first: Amount, rest: impl IntoIterator<Item = (Operator, Amount)>) -> Amount {
    rest.into_iter()
        .fold(first, |left, (operator, right)| Amount::Operation(left.into(), operator, right.into()))
}

fn logic<T>(alternatives: Vec<Vec<(bool, T)>>) -> Logic<T> {
    let terms = |terms: Vec<(bool, T)>| {
        let places = (0..terms.len()).rev();
        terms.into_iter().zip(places).map(|((is_negated, item), left)| Term {
            is_negated,
            goes_on: left > 0,
            item,
        })
    };
    Logic(alternatives.into_iter().flat_map(terms).collect())
}

fn simple(at: At, simple: Simple) -> Step {
    Step { at, kind: StepKind::Simple(simple) }
}

peg::parser! {
    grammar language<'a>() for Tokens<'a> {
        pub rule whole_script() -> Block = script()
        pub rule whole_test() -> Test = test()

        rule at() -> At = quiet!{token:&[_] { token.at }} / { 0 }
        rule number() -> u8 = quiet!{[token] {? token.text.parse().or(Err("")) }} / expected!("a number")

        rule script() -> Block = step() ++ ";"
        rule block() -> Block = "{" steps:script() "}" { steps }
        rule options() -> Vec<Block> = "{" options:script() **<2,> "|" "}" { options }

        rule step() -> Step
            = at:at() kind:command() { simple(at, kind) }
            / at:at() kind:compound() { Step { at, kind } }
            / who:some_seats() at:at() choice:("choose" options:options() { Err(options) } / deed:deed() { Ok(deed) }) {
                match choice {
                    Ok(deed) => simple(at, Simple::Deed(who, deed)),
                    Err(options) => Step { at, kind: StepKind::Choose(who, options) },
                }
            }

        rule command() -> Simple
            = quiet!{[token] {? effect_named(token.text).map(Simple::Named).ok_or("") }}
            / expected!("an effect such as `skip`")
            / "repeat" { Simple::Repeat }
            / "stop" { Simple::Stop }
            / "cancel" { Simple::Cancel }
            / "attack" amount:amount() { Simple::Attack(amount) }
            / "stack" "becomes" amount:amount() { Simple::StackBecomes(amount) }
            / "reveal" how_far:how_far() { Simple::Reveal(how_far) }

        rule compound() -> StepKind
            = "if" test:test() then:block() otherwise:("else" steps:block() { steps })? {
                StepKind::If(test, then, otherwise.unwrap_or_default())
            }
            / "for" who:some_seats() body:block() { StepKind::For(who, body) }
            / times:number() "times" body:block() { StepKind::Times(times, body) }
            / "random" options:options() { StepKind::Random(options) }

        rule deed() -> Deed
            = "draw" how_far:how_far() up:("face" "up")? { Deed::Draw { how_far, is_face_up: up.is_some() } }
            / "discard" portion:portion() { Deed::Handle(Handling::Discard, portion, None) }
            / "show" portion:portion() to:("to" who:some_seats() { who })? { Deed::Handle(Handling::Show, portion, to) }
            / "give" portion:portion() "to" who:some_seats() { Deed::Handle(Handling::Give, portion, Some(who)) }
            / "take" portion:portion() "from" who:some_seats() { Deed::Handle(Handling::Take, portion, Some(who)) }
            / "swap" "with" who:some_seats() { Deed::Swap(who) }
            / "pool" { Deed::Pool }
            / "name" "color" { Deed::NameColor }
            / "pick" "color" { Deed::PickColor }
            / "play" "next" { Deed::PlayNext }
            / "miss" amount:amount() { Deed::Miss(amount) }
            / "drop" "out" { Deed::DropOut }
            / "may" "only" "play" cards:cards() { Deed::MayOnlyPlay(cards) }
            / "may" "also" "play" cards:cards() { Deed::MayAlsoPlay(cards) }
            / "set" counter:counter() "to" amount:amount() { Deed::Set(counter, amount) }

        rule until() -> Cards = "until" cards:cards() { cards }
        rule how_far() -> HowFar
            = until:until() { HowFar { amount: None, until: Some(until) } }
            / amount:amount() until:until()? { HowFar { amount: Some(amount), until } }

        rule portion() -> Portion = size:portion_size() cards:cards()? { Portion { picking: size.0, amount: size.1, cards } }
        rule portion_size() -> (Picking, Option<Amount>)
            = "all" { (Picking::Exactly, None) }
            / "any" { (Picking::AtMost, None) }
            / "up" "to" amount:amount() { (Picking::AtMost, Some(amount)) }
            / amount:amount() random:"random"? { (random.map_or(Picking::Exactly, |()| Picking::Random), Some(amount)) }

        rule some_seats() -> Who = seats() / expected!("seats such as `you`, `next` or `others`")
        rule seats() -> Who
            = at:at() selector:selector() among:selected_from() { Who::Selected(at, selector.into(), among.into()) }
            / who:anchored() narrows:narrow()* { narrowed(who, narrows) }
        rule selected_from() -> Who
            = "among" who:some_seats() { who }
            / narrows:narrow()* { narrowed(Who::Relative(Relative::Others, None), narrows) }
        rule anchored() -> Who
            = relative:relative() anchor:("of" who:some_single() { who.into() })? { Who::Relative(relative, anchor) }
            / single()
        rule some_single() -> Who = single() / expected!("one word for seats, such as `you` or `them`")
        rule single() -> Who = one_word() / "(" who:some_seats() ")" { who }
        rule one_word() -> Who = quiet!{
            "you" { Who::You }
            / "attacker" { Who::Attacker }
            / at:at() who:("them" { Who::Them(at) } / "chooser" { Who::Chooser(at) } / "self" { Who::Subject(at) }) { who }
            / relative:relative() { Who::Relative(relative, None) }
        }
        rule relative() -> Relative = quiet!{[token] {? token.text.parse().or(Err("")) }}

        rule selector() -> Selector
            = quiet!{
                "first" { Selector::First }
                / "random" { Selector::Random }
                / "fewest" { Selector::Extreme { is_highest: false, amount: None } }
                / "most" { Selector::Extreme { is_highest: true, amount: None } }
            }
            / is_highest:quiet!{"lowest" { false } / "highest" { true }} "(" amount:amount() ")" {
                Selector::Extreme { is_highest, amount: Some(amount) }
            }
            / quiet!{"chosen"} by:("by" who:some_single() { who })? { Selector::Chosen(by) }

        rule narrow() -> Narrow
            = at:at() is_held:("with" { true } / "without" { false }) cards:cards() { Narrow::Holding { at, cards, is_held } }
            / "where" test:test() { Narrow::Where(test) }

        rule joined<T>(item: rule<T>) -> Logic<T>
            = all:((nots:"not"* item:item() { (nots.len() % 2 == 1, item) }) ++ "and") ++ "or" { logic(all) }

        rule cards() -> Cards = "[" cards:joined(<kind()>) "]" { cards }
        rule kind() -> Kind
            = at:at() first:number() last:(".." last:number() { last })? { Kind::Range(at, first, last.unwrap_or(first)) }
            / quiet!{!("and" / "or") [token if token.is_name()] { Kind::Word(token.at, token.text.into()) }}
            / expected!("a rank, or a kind of card such as `red` or `wilds`")

        rule test() -> Test = joined(<fact()>)
        rule fact() -> Fact
            = "top" "is" cards:cards() { Fact::TopIs(cards) }
            / "it" "is" cards:cards() { Fact::ItIs(cards) }
            / who:one_word() at:at() "has" cards:cards() { Fact::Has(at, who, cards) }
            / "color" "is" color:color() { Fact::ColorIs(color) }
            / "facing" attack:attack() { Fact::Facing(attack) }
            / left:amount() comparison:comparison() right:amount() { Fact::Compare(left, comparison, right) }
        rule color() -> Option<Color>
            = "red" { Some(Color::Red) } / "yellow" { Some(Color::Yellow) }
            / "green" { Some(Color::Green) } / "blue" { Some(Color::Blue) }
            / "picked" { None }
        rule attack() -> Option<AttackKind>
            = "draw" { Some(AttackKind::Draw) } / "skip" { Some(AttackKind::Skip) }
            / "pickup" { Some(AttackKind::Pickup) } / "roulette" { Some(AttackKind::Roulette) }
            / "any" { None }
        rule comparison() -> Comparison
            = "=" { Comparison::Equal } / "!=" { Comparison::Unequal }
            / "<" { Comparison::Below } / "<=" { Comparison::AtMost }
            / ">" { Comparison::Above } / ">=" { Comparison::AtLeast }

        rule amount() -> Amount
            = sum:sum() cap:(quiet!{"at"} "most" cap:sum() { (Operator::AtMost, cap) })? { from_the_left(sum, cap) }
        rule sum() -> Amount = first:product() rest:(operator:adding() next:product() { (operator, next) })* {
            from_the_left(first, rest)
        }
        rule product() -> Amount = first:value() rest:(operator:scaling() next:value() { (operator, next) })* {
            from_the_left(first, rest)
        }
        rule adding() -> Operator = quiet!{"+" { Operator::Plus } / "-" { Operator::Minus }}
        rule scaling() -> Operator = quiet!{"*" { Operator::Times } / "/" { Operator::DividedBy }}

        rule value() -> Amount
            = quiet!{"("} amount:amount() ")" { amount }
            / quiet!{
                number:number() { Amount::Number(number) }
                / at:at() value:("hand" { Amount::Hand(at) } / "stack" { Amount::Stack(at) }) { value }
                / "moved" { Amount::Moved }
                / "laid" { Amount::Laid }
                / "number" { Amount::NumberOnIt }
            }
            / quiet!{"count"} "(" who:some_seats() ")" { Amount::Count(who.into()) }
            / at:at() is_held:quiet!{"cards" { true } / "drawn" { false }} "(" who:some_seats() cards:cards()? ")" {
                if is_held { Amount::Held(at, who.into(), cards) } else { Amount::Drawn(at, who.into(), cards) }
            }
            / counter:quiet!{counter()} of:(quiet!{"("} who:some_seats() ")" { who.into() })? { Amount::Counter(counter, of) }
            / expected!("an amount such as `2` or `hand`")

        rule counter() -> Counter
            = quiet!{[token if token.is_name() && !is_word(token.text)] { Counter { at: token.at, name: token.text.into(), index: 0 } }}
            / expected!("the name of a counter")
    }
}
