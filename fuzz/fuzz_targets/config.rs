//! A config is refused, or gives agents whose ids can name files, and settings within their ranges.

#![no_main]

use std::collections::HashSet;

use conclave_debate::kinds::design::config::Config;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(config) = Config::parse(&String::from_utf8_lossy(bytes)) else { return };
    let mut ids = HashSet::new();
    for agent in config.agents.iter().chain([&config.judge]) {
        assert!(ids.insert(agent.id.to_lowercase()) && !agent.id.contains(['/', '\\', '.']));
        assert!(!agent.id.is_empty() && !agent.name.trim().is_empty());
    }
    assert!((2..=8).contains(&config.agents.len()));
    assert!((1..=30).contains(&config.max_rounds) && (0.0..=1.0).contains(&config.threshold));
});
