/// Joins the bytes of tokens into whole characters. Bytes that can be part of none are dropped.
#[derive(Clone, Default)]
pub struct Characters {
    pending: Vec<u8>,
}

impl Characters {
    pub fn push(&mut self, bytes: &[u8], text: &mut String) {
        self.pending.extend_from_slice(bytes);
        let mut unfinished = 0;
        for chunk in self.pending.utf8_chunks() {
            text.push_str(chunk.valid());
            let may_go_on = str::from_utf8(chunk.invalid()).is_err_and(|e| e.error_len().is_none());
            unfinished = if may_go_on { chunk.invalid().len() } else { 0 };
        }
        self.pending.drain(..self.pending.len() - unfinished);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn join<'a>(tokens: impl IntoIterator<Item = &'a [u8]>) -> String {
        let (mut characters, mut text) = (Characters::default(), String::new());
        tokens.into_iter().for_each(|token| characters.push(token, &mut text));
        text
    }

    #[test]
    fn characters_survive_any_split() {
        let text = "仁者愛人 🕊️ é, done";
        for size in 1..6 {
            assert_eq!(join(text.as_bytes().chunks(size)), text);
        }
    }

    #[test]
    fn broken_characters_are_dropped_and_not_replaced() {
        assert_eq!(join([&b"a\xe4"[..], b"b\xff", b"c\xf0\x9f"]), "abc");
    }
}
