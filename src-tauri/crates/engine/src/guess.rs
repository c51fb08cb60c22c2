//! Guesses how a reply goes on, so that one pass can settle several tokens.
//!
//! Guessed tokens are read behind the last real one. Each token is still sampled from its own
//! logits, and a guess only counts if it is what was sampled, so no reply is changed.

/// The chance that a text goes on as it did before, by how many of its last tokens it repeats.
const CHANCES: [f32; 9] = [0.0, 0.15, 0.3, 0.45, 0.55, 0.65, 0.7, 0.75, 0.85];
/// The chance of a token that spells what a pattern forces: there may be other ways to spell it.
const FORCED: f32 = 0.9;
pub const MOST_GUESSES: usize = 11;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Guess {
    pub token: u32,
    /// That this and all the guesses before it are right.
    pub chance: f32,
}

/// The `forced` tokens, and then what followed when the end of `history` last stood in it.
pub fn guesses(history: &[u32], forced: &[u32]) -> Vec<Guess> {
    let (mut text, mut guesses, mut chance) = (history.to_vec(), Vec::new(), 1.0);
    while guesses.len() < MOST_GUESSES {
        let next = forced.get(guesses.len()).map(|&token| (token, FORCED)).or_else(|| echo(&text));
        let Some((token, own_chance)) = next else { break };
        chance *= own_chance;
        guesses.push(Guess { token, chance });
        text.push(token);
    }
    guesses
}

fn echo(text: &[u32]) -> Option<(u32, f32)> {
    let repeated = |end: usize| {
        let pairs = text[..end].iter().rev().zip(text.iter().rev()).take(CHANCES.len() - 1);
        pairs.take_while(|(a, b)| a == b).count()
    };
    let (length, end) = (1..text.len()).map(|end| (repeated(end), end)).max()?;
    (length > 0).then(|| (text[end], CHANCES[length]))
}
