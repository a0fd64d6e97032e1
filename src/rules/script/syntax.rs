//! A script as a tree. `docs/scripts.md` says what each part means.

use crate::cards::{Color, Faces, RankSlot};
use crate::rules::{AttackKind, Effect};

/// Where a word starts in its script's text.
pub(crate) type At = u16;

pub(crate) type Block = Vec<Step>;

/// Whose script it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Effect(RankSlot),
    Answer(RankSlot),
    BeforeTurn,
    AfterTurn,
}

impl Source {
    #[inline(always)]
    pub fn rank(self) -> Option<RankSlot> {
        if let Self::Effect(rank) | Self::Answer(rank) = self { Some(rank) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Step {
    /// Of its verb, or else of its first word.
    pub at: At,
    pub kind: StepKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StepKind {
    Simple(Simple),
    If(Test, Block, Block),
    For(Who, Block),
    Times(u8, Block),
    Random(Vec<Block>),
    Choose(Who, Vec<Block>),
}

/// A step that holds no others.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Simple {
    Named(Effect),
    Repeat,
    Stop,
    Cancel,
    Attack(Amount),
    StackBecomes(Amount),
    Reveal(HowFar),
    Deed(Who, Deed),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Deed {
    Draw {
        how_far: HowFar,
        is_face_up: bool,
    },
    /// The seats are those after `to` or `from`.
    Handle(Handling, Portion, Option<Who>),
    Swap(Who),
    Pool,
    NameColor,
    PickColor,
    PlayNext,
    Miss(Amount),
    DropOut,
    MayOnlyPlay(Cards),
    MayAlsoPlay(Cards),
    Set(Counter, Amount),
}

/// What is done with a portion of a hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Handling {
    Discard,
    Show,
    Give,
    Take,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HowFar {
    pub amount: Option<Amount>,
    pub until: Option<Cards>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Portion {
    pub picking: Picking,
    /// `None` for `all` and `any`.
    pub amount: Option<Amount>,
    pub cards: Option<Cards>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Picking {
    /// As many as the amount, by choice.
    Exactly,
    /// By choice, until the seat passes.
    AtMost,
    Random,
}

/// A phrase that gives a list of seats.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Who {
    You,
    Them(At),
    Chooser(At),
    /// The word `self`.
    Subject(At),
    Attacker,
    /// With the seats after `of`.
    Relative(Relative, Option<Box<Who>>),
    Narrowed(Box<Who>, Box<Narrow>),
    Selected(At, Box<Selector>, Box<Who>),
}

impl Who {
    /// Whether it has the word `chosen`.
    pub fn has_choice(&self) -> bool {
        match self {
            Self::Relative(_, Some(who)) | Self::Narrowed(who, _) => who.has_choice(),
            Self::Selected(_, selector, among) => {
                matches!(**selector, Selector::Chosen(_)) || among.has_choice()
            }
            _ => false,
        }
    }

    /// Whether the list can have several seats.
    pub fn is_group(&self) -> bool {
        match self {
            Self::Relative(relative, _) => !relative.is_one_seat(),
            Self::Narrowed(who, _) => who.is_group(),
            Self::Selected(_, selector, _) => matches!(**selector, Selector::Extreme { .. }),
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Relative {
    Next,
    Previous,
    Left,
    Right,
    Opposite,
    Others,
    Everyone,
    Partners,
    Opponents,
}

impl Relative {
    pub fn is_one_seat(self) -> bool {
        matches!(self, Self::Next | Self::Previous | Self::Left | Self::Right | Self::Opposite)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Narrow {
    Holding { at: At, cards: Cards, is_held: bool },
    Where(Test),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Selector {
    First,
    Random,
    /// `fewest` and `most` have no amount: they go by the size of the hand.
    Extreme {
        is_highest: bool,
        amount: Option<Amount>,
    },
    /// With the seats after `by`.
    Chosen(Option<Who>),
}

/// Items joined by `not`, `and` and `or`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Logic<T>(pub Vec<Term<T>>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Term<T> {
    pub is_negated: bool,
    /// Whether `and` joins it to the next term. The last of each alternative has false.
    pub goes_on: bool,
    pub item: T,
}

impl<T> Logic<T> {
    /// The parts between each `or`.
    pub fn alternatives(&self) -> impl Iterator<Item = &[Term<T>]> {
        self.0.split_inclusive(|term| !term.goes_on)
    }

    /// Its term, if it has only one.
    #[inline(always)]
    pub fn only(&self) -> Option<&Term<T>> {
        if let [only] = &self.0[..] { Some(only) } else { None }
    }
}

pub(crate) type Cards = Logic<Kind>;
pub(crate) type Test = Logic<Fact>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    /// What a word means depends on the ranks of the deck, so the checks replace it.
    Word(At, String),
    Range(At, u8, u8),
    /// A word or a range that always means the same cards.
    Fixed(Faces),
    Changing(Changing),
}

/// What a word in square brackets means.
pub(crate) enum Meaning {
    Rank(RankSlot),
    All,
    Wilds,
    Numbers,
    Actions,
    Color(Color),
    Changing(Changing),
}

impl Meaning {
    /// `rank` is the deck's rank of this name, which comes before any other meaning.
    pub fn of(word: &str, rank: Option<RankSlot>) -> Option<Self> {
        let color = Color::ALL.into_iter().find(|color| color.name() == word);
        rank.map(Self::Rank).or(match word {
            "all" => Some(Self::All),
            "wilds" => Some(Self::Wilds),
            "numbers" => Some(Self::Numbers),
            "actions" => Some(Self::Actions),
            _ => color.map(Self::Color).or(word.parse().ok().map(Self::Changing)),
        })
    }
}

/// The kinds whose cards depend on the game.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Changing {
    Color,
    Picked,
    Symbol,
    Matching,
    SameColor,
    SameRank,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fact {
    TopIs(Cards),
    ItIs(Cards),
    Has(At, Who, Cards),
    /// `None` for `picked`.
    ColorIs(Option<Color>),
    /// `None` for `any`.
    Facing(Option<AttackKind>),
    Compare(Amount, Comparison, Amount),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Comparison {
    Equal,
    Unequal,
    Below,
    AtMost,
    Above,
    AtLeast,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Amount {
    Number(u8),
    Hand(At),
    Moved,
    Laid,
    Stack(At),
    /// The word `number`.
    NumberOnIt,
    Counter(Counter, Option<Box<Who>>),
    Count(Box<Who>),
    Held(At, Box<Who>, Option<Cards>),
    Drawn(At, Box<Who>, Option<Cards>),
    Operation(Box<Amount>, Operator, Box<Amount>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operator {
    Plus,
    Minus,
    Times,
    DividedBy,
    AtMost,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Counter {
    pub at: At,
    pub name: String,
    /// Its position among the counters, which the checks fill in.
    pub index: u8,
}

impl Step {
    pub fn blocks(&self) -> Vec<&Block> {
        match &self.kind {
            StepKind::Simple(_) => Vec::new(),
            StepKind::If(_, then, otherwise) => vec![then, otherwise],
            StepKind::For(_, body) | StepKind::Times(_, body) => vec![body],
            StepKind::Random(options) | StepKind::Choose(_, options) => options.iter().collect(),
        }
    }

    pub fn simple(&self) -> Option<&Simple> {
        if let StepKind::Simple(simple) = &self.kind { Some(simple) } else { None }
    }

    /// Whether it, or any step inside it, passes the test.
    pub fn has(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.blocks().into_iter().flatten().any(|step| step.has(test))
    }
}

impl Simple {
    pub fn deed(&self) -> Option<&Deed> {
        if let Self::Deed(_, deed) = self { Some(deed) } else { None }
    }

    /// The kind of attack that it makes.
    pub fn attack(&self) -> AttackKind {
        match self {
            Self::Named(effect) => effect.attack(),
            Self::Attack(_) => AttackKind::Draw,
            _ => AttackKind::None,
        }
    }
}
