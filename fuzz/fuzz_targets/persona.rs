//! A persona file is refused, or gives a persona that can be seated and stored.

#![no_main]

use conclave_personas::Persona;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(persona) = Persona::parse("fuzzed", &String::from_utf8_lossy(bytes)) else { return };
    for name in [&persona.profile.name, &persona.profile.short_name] {
        assert!(!name.is_empty() && !name.contains(char::is_control));
    }
    assert!(!persona.card.is_empty());
    assert!(persona.holds().iter().all(|idea| !idea.contains('\n')));
    let stored = serde_json::to_string(&persona).unwrap();
    assert_eq!(serde_json::from_str::<Persona>(&stored).unwrap(), persona);
});
