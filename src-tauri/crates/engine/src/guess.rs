//! Guesses how a reply goes on, so that one pass can settle several tokens.
//!
//! Guessed tokens are read behind the last real one. Each token is still sampled from its own
//! logits, and a guess only counts if it is what was sampled, so no reply is changed.
//! On candle's kernels that holds within rounding, as for any change of batch.

/// The chance that a text goes on as it did before, by how many of its last tokens it repeats.
/// Counted in SmolLM3-3B's replies in two encounters and a review.
const CHANCES: [f32; 9] = [0.0, 0.18, 0.4, 0.55, 0.55, 0.6, 0.6, 0.7, 0.8];
/// The chance of a token that spells what a pattern forces: there may be other ways to spell it.
const FORCED: f32 = 0.9;
const MOST_GUESSES: usize = 11;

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

#[cfg(test)]
mod tests {
    use super::*;

    fn first_four(history: &[u32], forced: &[u32]) -> Vec<u32> {
        guesses(history, forced).iter().take(4).map(|guess| guess.token).collect()
    }

    #[test]
    fn the_longest_repeat_is_followed_and_of_equals_the_latest() {
        assert_eq!(first_four(&[1, 2, 3, 4, 5, 6, 2, 9, 1, 2], &[]), [3, 4, 5, 6]);
        assert_eq!(first_four(&[2, 3, 2, 7, 8, 9, 5, 2], &[]), [7, 8, 9, 5]);
        assert!(guesses(&[1, 2, 3], &[]).is_empty());
    }

    #[test]
    fn what_is_forced_comes_first() {
        assert_eq!(first_four(&[1, 2, 3, 4, 5, 1], &[9, 3]), [9, 3, 4, 5]);
    }
}
