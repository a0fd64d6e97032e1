//! SUPER UNO.

use crate::position::{Position, draw};
use unolab::{Game, Rules};

fn deal<'a>(hands: &'a [&'a str]) -> Position<'a> {
    Position::new("super", hands)
}

#[test]
fn each_seat_is_dealt_nine_cards_from_three_decks() {
    let rules = Rules::new("super", 10).unwrap();
    assert_eq!(rules.deck().len(), 3 * 108);
    let game = Game::new(&rules, 0);
    assert_eq!(game.view(0).unwrap().hand_size(9), 9);
}

#[test]
fn an_opening_skip_reverse_or_draw_card_acts() {
    let hands = ["r-1 g-1", "r-2 g-2", "r-3 g-3", "r-4 g-4"];
    deal(&hands).top("r-7").waits_for(0);
    deal(&hands).top("r-skip").waits_for(1);
    deal(&hands).top("r-reverse").waits_for(3).direction(-1);
    deal(&hands).top("r-draw2").waits_for(1).hand_sizes(&[4, 2, 2, 2]);
    deal(&hands).top("wild4").waits_for(1).hand_sizes(&[6, 2, 2, 2]);
}

#[test]
fn a_red_seven_takes_a_red_card_a_seven_or_a_wild() {
    let mut game = deal(&["r-2 b-7 wild wild4 g-3 b-skip", "y-1 y-2 y-3 y-4 y-5 y-6"]).top("r-7");
    game.legal(0, "r-2 b-7 wild wild4 draw");
}

#[test]
fn drawing_ends_the_turn_even_if_the_card_fits() {
    let mut game = deal(&["g-1 g-2", "r-1 b-2"]).draws("r-9").top("r-7");
    game.hand(0, "g-1 g-2 r-9").top("r-7").waits_for(1);
}

#[test]
fn a_draw_two_has_six_answers() {
    let attacker = "r-draw2 y-1 y-2 y-3 y-4 y-5 y-6 y-7";
    let mut game = deal(&[attacker, "b-draw2 r-skip r-reverse wild4 wild b-skip b-reverse r-5"]).top("r-7");
    game.play(0, "r-draw2").legal(1, "b-draw2 r-skip r-reverse wild4 wild accept");
}

#[test]
fn a_draw_two_on_a_draw_two_makes_the_next_seat_draw_four() {
    let mut game = deal(&["r-draw2 b-1", "b-draw2 g-1", "wild g-2"]).top("r-7");
    game.play(0, "r-draw2").play(1, "b-draw2").attack(draw(4));
    game.play(2, "accept").hand_sizes(&[1, 1, 6]).waits_for(0);
}

#[test]
fn a_wild_four_on_a_draw_two_makes_the_next_seat_draw_six() {
    let mut game = deal(&["r-draw2 b-1", "wild4 g-1", "g-2 g-3"]).top("r-7");
    game.play(0, "r-draw2").play(1, "wild4 blue").hand_sizes(&[1, 1, 8]).legal(0, "b-1 draw");
}

#[test]
fn a_skip_passes_a_draw_two_on_and_then_only_a_draw_two_of_its_color_stacks() {
    let mut game = deal(&["r-draw2 g-1 g-2", "r-skip g-3 g-4", "r-draw2 b-draw2 g-5"]).top("r-7");
    game.play(0, "r-draw2").play(1, "r-skip").attack(draw(2)).legal(2, "r-draw2 accept");
}

#[test]
fn a_reverse_sends_a_draw_two_back_to_its_player() {
    let mut game = deal(&["r-draw2 g-1", "r-reverse g-2", "r-1 g-3"]).top("r-7");
    game.play(0, "r-draw2").play(1, "r-reverse").hand_sizes(&[3, 1, 2]).direction(-1).waits_for(2);
}

#[test]
fn a_wild_four_is_redirected_only_in_the_color_that_was_named() {
    let mut game = deal(&["wild4 g-1 g-2 g-3", "b-reverse b-skip r-reverse r-skip"]).top("r-7");
    game.play(0, "wild4 blue").attack(draw(4)).legal(1, "b-reverse b-skip accept");
}

#[test]
fn a_red_reverse_turns_a_red_skip_onto_its_player() {
    let mut game = deal(&["r-skip r-1", "r-reverse b-reverse", "r-2 g-2", "r-3 g-3"]).top("r-7");
    game.play(0, "r-skip").legal(1, "r-reverse accept");
    game.play(1, "r-reverse pass").skipped(&[0]).direction(-1).waits_for(3);
}

#[test]
fn a_skip_on_a_skip_skips_two_seats_counting_its_player() {
    let mut game = deal(&["r-skip b-1", "b-skip b-2", "b-3 g-3", "b-4 g-4"]).top("r-7");
    game.play(0, "r-skip").play(1, "b-skip").skipped(&[2]).waits_for(3);
}

#[test]
fn every_skip_that_is_down_counts_again_from_the_last_seat_to_add_one() {
    let mut game =
        deal(&["r-skip g-1", "b-skip g-2", "g-skip g-3", "g-4 y-4", "g-5 y-5", "g-6 y-6"]).top("r-7");
    game.play(0, "r-skip").play(1, "b-skip").play(2, "g-skip").skipped(&[3, 4]).waits_for(5);
}

#[test]
fn a_wild_cancels_twelve_cards_and_names_the_color() {
    let mut game = deal(&["wild4 g-1", "wild4 y-1", "wild4 y-2", "wild y-3"]).top("r-7");
    game.play(0, "wild4 red").play(1, "wild4 red").play(2, "wild4 red").attack(draw(12));
    game.play(3, "wild green").attack(None).hand_sizes(&[1, 1, 1, 1]).legal(0, "g-1 draw");
}

#[test]
fn a_wild_stops_a_skip_and_a_wild_four_does_not() {
    let mut game = deal(&["r-skip g-1", "wild wild4", "b-1 g-2"]).top("r-7");
    game.play(0, "r-skip").legal(1, "wild accept").play(1, "wild blue").skipped(&[]).waits_for(2);
}

#[test]
fn neither_wild_can_be_the_last_card() {
    deal(&["wild", "r-1"]).draws("g-2").top("r-7").hand(0, "wild g-2").waits_for(1);
    deal(&["wild4", "r-1"]).draws("g-2").top("r-7").hand(0, "wild4 g-2").waits_for(1);
}

#[test]
fn a_train_runs_up_or_down_from_a_red_four() {
    let hands = ["r-1 r-2 r-3 r-5 r-6 r-7", "r-9 g-1 g-2 g-3 g-4 g-5"];
    deal(&hands).top("r-4").play(0, "r-5 r-6 r-7").hand(0, "r-1 r-2 r-3").top("r-7").waits_for(1);
    deal(&hands).top("r-4").play(0, "r-3 r-2 r-1").hand(0, "r-5 r-6 r-7").top("r-1").waits_for(1);
}

#[test]
fn a_train_need_not_start_at_the_top_card_but_then_has_three_cards() {
    let mut game = deal(&["r-2 r-3 r-4 r-5 g-1", "r-9 g-2 g-3 g-4 g-5"]).top("r-8");
    // The 4 is forced, since the train cannot stop at two cards.
    game.play(0, "r-2 r-3").top("r-4").legal(0, "r-5 pass");
}

#[test]
fn the_top_card_counts_toward_a_train_of_three() {
    let hands = ["r-4 r-5 g-1", "r-9 g-2 g-3"];
    deal(&hands).top("r-3").play(0, "r-4 r-5").hand(0, "g-1").waits_for(1);
    deal(&hands).top("r-8").play(0, "r-4").hand(0, "r-5 g-1").waits_for(1);
}

#[test]
fn a_train_keeps_to_one_color() {
    let mut game = deal(&["r-5 r-6 b-6 b-7", "r-9 g-1 g-2 g-3"]).top("r-4");
    game.play(0, "r-5").legal(0, "r-6 pass");
}

#[test]
fn the_train_8764_needs_the_reading_with_gaps() {
    let hands = ["r-8 r-7 r-6 r-4 g-1", "r-9 g-2 g-3 g-4 g-5"];
    deal(&hands).top("r-0").play(0, "r-8 r-7").hand(0, "r-4 g-1").waits_for(1);
    deal(&hands).set("trains", "gapped").top("r-0").play(0, "r-8 r-7 r-6 r-4").hand(0, "g-1").waits_for(1);
}

#[test]
fn five_threes_go_down_at_once_and_the_last_sets_the_color() {
    let mut game = deal(&["r-3 r-3 y-3 g-3 b-3 y-9", "b-1 r-1 y-1 g-1 g-5 g-7"]).top("r-7");
    game.play(0, "r-3 r-3 y-3 g-3 b-3").hand(0, "y-9").legal(1, "b-1 draw");
}

#[test]
fn wilds_go_down_one_at_a_time() {
    let hands = ["wild wild wild4 wild4", "b-1 b-3 b-5 b-7"];
    deal(&hands).top("r-7").play(0, "wild").legal(0, "red yellow green blue");
    deal(&hands).top("r-7").play(0, "wild4").legal(0, "red yellow green blue");
}

#[test]
fn a_set_of_two_skips_skips_two_seats() {
    let mut game = deal(&["r-skip b-skip g-1", "b-1 g-2 g-3", "b-2 g-4 g-5", "b-3 g-6 g-7"]).top("r-7");
    game.play(0, "r-skip b-skip").skipped(&[1, 2]).waits_for(3);
}

#[test]
fn each_reverse_of_a_set_turns_the_direction() {
    let hands = ["r-reverse g-reverse b-reverse y-1", "g-1 b-1 y-2 y-3", "g-2 b-2 y-4 y-5"];
    deal(&hands).top("r-7").play(0, "r-reverse g-reverse pass").direction(1).waits_for(1);
    deal(&hands).top("r-7").play(0, "r-reverse g-reverse b-reverse").direction(-1).waits_for(2);
}

#[test]
fn a_seat_that_is_caught_not_calling_uno_draws_two() {
    let hands = ["r-1 g-8", "r-2 g-3"];
    deal(&hands).top("r-7").play(0, "r-1").hand(0, "g-8").waits_for(1);
    deal(&hands).caught(0, 1).draws("y-5 y-6").top("r-7").play(0, "r-1").hand(0, "g-8 y-5 y-6").waits_for(1);
}

#[test]
fn the_first_seat_with_no_cards_wins() {
    deal(&["r-3 b-3", "r-1 r-2"]).top("r-7").play(0, "r-3 b-3").winner(0);
}
