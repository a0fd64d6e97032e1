//! Super Ultra Extreme Uno. Every number has an effect, but the opening card has none.

use crate::position::{Position, draw};
use unolab::{Attack, Game, Rules};

fn deal<'a>(hands: &'a [&'a str]) -> Position<'a> {
    Position::new("extreme", hands)
}

#[test]
fn each_seat_is_dealt_seven_cards_and_there_is_no_discard_pile_yet() {
    let rules = Rules::new("extreme", 4).unwrap();
    let game = Game::new(&rules, 0);
    let view = game.view(0).unwrap();
    assert_eq!((view.hand_size(3), view.discards().cards().count(), view.direction()), (7, 0, 1));
}

#[test]
fn a_zero_passes_every_hand_to_the_next_seat() {
    let mut game = deal(&["r-0 r-1", "g-1 g-2", "b-1 b-2"]).top("r-7");
    game.play(0, "r-0").hand(0, "b-1 b-2").hand(1, "r-1").hand(2, "g-1 g-2").waits_for(1);
}

#[test]
fn a_one_makes_every_seat_discard_a_card() {
    let mut game = deal(&["r-1 g-2 g-3", "r-4 y-2 y-3", "b-2 b-3 b-4"]).top("r-7");
    game.play(0, "r-1 g-2").legal(1, "r-4 y-2 y-3").play(1, "y-2").play(2, "b-2");
    game.discards("g-2 y-2 b-2").top("r-1").waits_for(1);
}

#[test]
fn a_two_makes_the_next_seat_pick_up_two() {
    let mut game = deal(&["r-2 g-1", "g-6 g-7", "r-1 b-1"]).draws("y-1 y-6").top("r-7");
    game.play(0, "r-2").hand(1, "g-6 g-7 y-1 y-6").waits_for(2);
}

#[test]
fn twos_draw_twos_and_wild_fours_stack() {
    let mut game = deal(&["r-2 g-1", "b-draw2 g-6", "wild4 g-7", "y-2 y-1"]).top("r-7");
    game.play(0, "r-2").play(1, "b-draw2").attack(draw(4)).play(2, "wild4").attack(draw(8));
    game.legal(3, "y-2 accept");
}

#[test]
fn a_three_gives_another_turn() {
    let mut game = deal(&["r-3 r-1 g-1", "r-6 r-9 g-6"]).top("r-7");
    game.play(0, "r-3").legal(0, "r-1 draw");
}

#[test]
fn a_four_reverses_and_then_skips() {
    let mut game = deal(&["r-4 g-1", "r-1 g-6", "r-6 g-7", "r-9 g-9"]).top("r-7");
    game.play(0, "r-4").direction(-1).skipped(&[3]).waits_for(2);
}

#[test]
fn a_five_turns_play_back_for_one_turn() {
    let mut game = deal(&["r-5 r-1", "r-6 g-6", "r-9 g-9", "r-7 r-6"]).draws("r-1").top("r-7");
    game.play(0, "r-5").play(3, "draw pass").direction(1).waits_for(0);
}

#[test]
fn a_six_or_a_nine_lets_every_seat_discard_sixes_and_nines() {
    for card in ["r-6", "r-9"] {
        let own = format!("{card} g-9 g-1 g-2");
        let mut game = deal(&[&own, "b-6 b-9 r-1 y-1", "y-6 y-2 y-3 y-4"]).top("r-7");
        game.play(0, card).play(0, "g-9").legal(1, "b-6 b-9 pass").play(1, "b-6 b-9").play(2, "pass");
        game.discards("g-9 b-6 b-9").hand_sizes(&[2, 2, 4]).waits_for(1);
    }
}

#[test]
fn a_seven_swaps_hands_with_a_chosen_seat() {
    let mut game = deal(&["r-7 g-1", "r-1 y-1", "b-1 b-2"]).top("r-7");
    game.play(0, "r-7").legal(0, "seat-1 seat-2").play(0, "seat-2").hand(0, "b-1 b-2").hand(2, "g-1");
}

#[test]
fn an_eight_makes_the_next_seat_take_the_discards_and_lose_its_turn() {
    let mut game = deal(&["r-1 g-1 r-6", "r-8 y-1 y-6", "b-1 b-6 r-9"]).top("r-7");
    game.play(0, "r-1 g-1").play(1, "y-1").play(2, "b-1").play(1, "r-8");
    game.hand(2, "b-6 r-9 g-1 y-1 b-1").discards("").waits_for(0);
}

#[test]
fn eights_stack_with_each_other_and_not_with_twos() {
    let mut game = deal(&["r-8 g-1 g-6", "b-8 r-2 g-7", "y-8 y-1 y-6"]).top("r-7");
    game.play(0, "r-8").legal(1, "b-8 accept").play(1, "b-8").attack(Attack::Pickup).waits_for(2);
}

#[test]
fn a_skip_skips_and_a_reverse_reverses() {
    let hands = ["r-skip r-reverse", "r-1 b-skip", "r-6 g-6", "r-9 g-9"];
    deal(&hands).top("r-7").play(0, "r-skip").skipped(&[1]).waits_for(2);
    deal(&hands).top("r-7").play(0, "r-reverse").direction(-1).waits_for(3);
}

#[test]
fn threes_fours_fives_skips_and_reverses_move_a_stack() {
    for (answer, facing) in [("r-3", 1), ("r-4", 4), ("r-5", 0), ("r-skip", 3), ("r-reverse", 0)] {
        // Each seat holds a 2, so that the game stops at the one that faces the attack.
        let own = format!("{answer} r-2 y-1");
        let mut game = deal(&["r-2 r-2 g-1", &own, "g-2 g-6 g-7", "r-draw2 b-1 b-6", "r-draw2 b-7 b-9"])
            .set("decks", "2")
            .top("r-7");
        game.play(0, "r-2").play(1, answer).attack(draw(2)).waits_for(facing);
    }
}

#[test]
fn a_five_pushes_an_eight_back_to_its_player() {
    let mut game = deal(&["r-8 r-8 g-1", "r-5 g-6 g-7", "y-1 y-6 y-7"]).top("r-7");
    game.play(0, "r-8").play(1, "r-5").attack(Attack::Pickup).direction(1).legal(0, "r-8 accept");
}

#[test]
fn a_wild_takes_the_color_that_its_player_names() {
    let mut game = deal(&["wild g-1", "b-1 r-1"]).top("r-7");
    game.play(0, "wild blue").legal(1, "b-1 draw");
}

#[test]
fn a_turn_has_one_card() {
    let mut game = deal(&["r-reverse b-reverse g-1", "r-1 g-6 g-7", "r-6 g-9 y-1"]).top("r-7");
    game.play(0, "r-reverse").hand(0, "b-reverse g-1").waits_for(2);
}

#[test]
fn a_two_and_a_draw_two_are_one_symbol() {
    let hands = ["b-2 g-draw2 y-1", "r-1 r-6 r-9"];
    deal(&hands).top("r-2").legal(0, "b-2 g-draw2 draw");
    deal(&hands).top("r-draw2").legal(0, "b-2 g-draw2 draw");
}

#[test]
fn a_wild_four_is_countered_in_any_color() {
    let attacker = "wild4 r-1 r-6 r-9 g-1 g-6 g-7 g-9 y-1 y-6 y-7";
    let mut game =
        deal(&[attacker, "r-2 y-draw2 wild4 g-3 b-4 y-5 g-skip b-reverse b-1 b-8 wild"]).top("r-7");
    game.play(0, "wild4").legal(1, "r-2 y-draw2 wild4 g-3 b-4 y-5 g-skip b-reverse accept");
}

#[test]
fn the_player_of_a_wild_four_names_the_color_once_the_cards_are_picked_up() {
    let mut game = deal(&["wild4 g-1", "b-2 g-6", "y-1 b-1"]).top("r-7");
    game.play(0, "wild4").play(1, "accept").hand_sizes(&[1, 6, 2]).play(0, "yellow").legal(2, "y-1 draw");
}

#[test]
fn a_seat_draws_until_a_card_fits_and_may_keep_it() {
    let mut game = deal(&["r-1 g-1", "r-6 g-6"]).draws("b-1 y-6 r-9").top("r-7");
    game.play(0, "draw").legal(0, "r-9 pass").play(0, "pass").hand(0, "r-1 g-1 b-1 y-6 r-9").waits_for(1);
}

#[test]
fn an_empty_draw_pile_is_refilled_from_under_the_top_card() {
    // A deck of only a skip and a reverse in each color: six are dealt, one opens and one is left.
    let absent = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "draw2", "wild", "wild4"];
    let absent = absent.map(|rank| format!("copies.{rank}"));
    let position = deal(&["r-reverse g-reverse b-reverse", "g-skip b-skip y-reverse"]);
    let position = absent.iter().fold(position, |position, option| position.set(option, "0"));
    let mut game = position.set("copies.skip", "1").set("copies.reverse", "1").top("r-skip");
    game.play(0, "r-reverse").play(1, "draw").top("r-reverse").legal(1, "r-skip pass");
}

#[test]
fn a_seat_that_leaves_discards_its_hand_and_draws_a_new_one_when_it_joins() {
    let position = deal(&["r-3 r-3 r-1", "g-1 g-6 g-7", "b-1 b-6 b-7"]).draws("y-1 y-6 y-7");
    let mut game = position.set("table_changes", "1:2:leave+2:2:join").top("r-7");
    game.play(0, "r-3").hand_sizes(&[2, 3, 0]).discards("b-1 b-6 b-7");
    game.play(0, "r-3").hand(2, "y-1 y-6 y-7");
}

#[test]
fn a_last_card_is_never_discarded() {
    deal(&["r-1 g-1", "r-6 g-6"]).top("r-7").play(0, "r-1").play(1, "g-6").hand(0, "g-1").discards("g-6");
    deal(&["r-6 g-6", "r-9 g-9"])
        .top("r-7")
        .play(0, "r-6")
        .play(1, "g-9")
        .hand(0, "g-6")
        .legal(1, "r-9 draw");
}

#[test]
fn a_last_card_wins_unless_it_is_a_wild() {
    deal(&["r-1", "g-1"]).top("r-7").play(0, "r-1").winner(0);
    deal(&["wild", "g-1"]).draws("r-9").top("r-7").hand(0, "wild r-9").legal(0, "r-9 pass");
    deal(&["wild4", "g-1"]).draws("r-9").top("r-7").hand(0, "wild4 r-9").legal(0, "r-9 pass");
}
