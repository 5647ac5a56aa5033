//! The validators, the checker and the interactor of the problems that ship turn down what they should.

use crate::support::{Desk, needs, repository};

fn copy_of(problem: &str) -> Desk {
    let desk = Desk::new();
    desk.copy(repository().join("problems").join(problem), problem);
    desk
}

#[test]
fn the_validators_hold_inputs_to_the_statement() {
    for (problem, inputs) in [
        ("coin-tower", &["0 2 3", "1000001 2 3", "4 3 2", "4 2 51", "4  2 3", "04 2 3", "4 2 3\n\n"][..]),
        ("coin-tower-move", &["1000000000000000001 2 3", "4 1 3"]),
        ("last-token", &["0", "+3", "3 ", "1000000000000000001"]),
        ("last-token-duel", &["4 1", "1001 1", "5 3", "5"]),
        ("penalty-shootout", &["0", "1\n1 1 0", "2\n1 1 1", "1\n1 1 1\n1 1 1", "1\n1000000001 1 1"]),
        ("divisor-shootout", &["1\n0 1 2", "1\n1 1 1", "1\n1 100001 2"]),
    ] {
        let desk = copy_of(problem);
        for input in inputs {
            desk.write("input", input);
            desk.judge(&format!("add {problem} --input input --expected input")).exits(2).says("is invalid");
        }
    }
}

#[test]
fn the_checker_takes_every_winning_move_and_nothing_else() {
    needs!("python3");
    let desk = copy_of("coin-tower-move");
    let verdict = |output: &str| {
        desk.write("move.py", format!("print('{output}')\n"));
        desk.json("coin-tower-move -s move.py -c sample/2").verdicts("move.py")
    };
    assert_eq!(["1", "4"].map(verdict), ["AC"; 2]);
    assert_eq!(["0", "2", "7", "1 4", "+1", ""].map(verdict), ["WA"; 6]);
    desk.write("coin-tower-move/cases/sample/2.out", "0\n");
    assert_eq!(verdict("0"), "JE");
}

#[test]
fn the_interactor_names_an_illegal_move() {
    needs!("python3");
    let desk = copy_of("last-token-duel");
    for (moves, why) in [("3", "a move is 1 or 2"), ("2", "the output ended"), ("1 1 2", "cannot take 2")] {
        desk.write("duel.py", format!("print('{moves}')\n"));
        desk.judge("last-token-duel -s duel.py -c sample/1").exits(1).says(why);
    }
}
