//! Tells keys and credentials from documents, so that a folder does not give them away.
//!
//! Each reason reads after "cannot read NAME: ".

use std::{path::Path, sync::LazyLock};

use regex::Regex;

const NAMES: [&str; 6] = [
    r"id_(rsa|dsa|ecdsa|ed25519)([-_.].*)?|ssh_host_.*_key",
    r".*\.(key|pem|ppk|p8|p12|pfx|jks|keystore|kdbx|keytab|ovpn|tfvars|tfstate)(\.(bak|backup|old|orig|txt))?",
    r"(.*\.)?env(\.(local|prod|production|staging|dev|development|bak|txt))?",
    r"(.*[-_.])?(credentials?|secrets?|passwords?)([-_.].*)?\.(json|ya?ml|toml|ini|cfg|conf|properties|csv|txt|xml)",
    r"(service[-_]?account.*|tokens?|auth)\.json",
    r"[._]?(credentials|git-credentials|secrets|netrc|htpasswd|pgpass|npmrc|pypirc|kubeconfig|shadow)",
];

/// A header alone is no key: code and manuals mention it.
const PRIVATE_KEY: &str = r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----(?s:.){0,200}?[A-Za-z0-9+/]{40}|PuTTY-User-Key-File-[0-9]: |AGE-SECRET-KEY-1[A-Z0-9]{50}";

/// Each captures the secret.
const CREDENTIALS: [&str; 5] = [
    // Tokens that their issuers mark with a prefix.
    r"(?-u:\b)((?:AKIA|ASIA)[A-Z0-9]{16}|(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_live_|sk-|hf_|npm_|AIza)[A-Za-z0-9_-]{24,})",
    r"://[^\s:/@]+:([^\s:/@]{8,})@",
    r#"(?i:SECRET)["']?[ \t]*(?::|=>?|:=)[ \t]*["']([^\s"']{8,})["']"#,
    r#"(?mR)^[ \t-]*(?:export )?[A-Z0-9_]*SECRET=([^\s"']{8,})[ \t]*$"#,
    r"(?mR)^[ \t-]*[A-Za-z0-9_.-]*(?i:SECRET)[ \t]*[:=][ \t]*([A-Za-z0-9+/=!@#%^&*_-]{8,})[ \t]*$",
];
const SECRET: &str =
    "(?:PASS(?:WORD|WD|PHRASE)|SECRET|TOKEN|(?:API|ACCESS|SECRET|PRIVATE)[-_]?KEY)";
/// What stands where a secret would.
const STAND_INS: &str =
    r"(?i)^[$<{%]|example|your|xxxx|changeme|placeholder|dummy|^[a-z][a-z0-9]*(_[a-z0-9]{1,15})+$";

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the built-in patterns compile")
}

/// The reason, and how to have the file read all the same.
pub fn refusal(why: &str) -> String {
    format!("{why}; to have it read, name it by itself")
}

pub fn by_name(path: &Path) -> Option<&'static str> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| compiled(&format!("^({})$", NAMES.join("|"))));
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    NAME.is_match(&name).then_some("its name is that of a key or a credentials file")
}

pub fn by_content(text: &str) -> Option<&'static str> {
    static KEY: LazyLock<Regex> = LazyLock::new(|| compiled(PRIVATE_KEY));
    static STAND_IN: LazyLock<Regex> = LazyLock::new(|| compiled(STAND_INS));
    static FORMS: LazyLock<[Regex; 5]> =
        LazyLock::new(|| CREDENTIALS.map(|form| compiled(&form.replace("SECRET", SECRET))));
    if KEY.is_match(text) {
        return Some("it holds a private key");
    }
    // A word or a variable's name has no digit, and nearly every secret has one.
    let is_real = |value: &str| {
        value.contains(|c: char| c.is_ascii_digit())
            && value.contains(|c: char| c.is_ascii_alphabetic())
            && !STAND_IN.is_match(value)
    };
    let mut found = FORMS.iter().flat_map(|form| form.captures_iter(text));
    found.any(|found| is_real(&found[1])).then_some("it holds a password or an access token")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_tells_credentials_from_code_and_prose_about_them() {
        let secret = "id_rsa id_ed25519_work Server.KEY prod.env .env.local credentials.json \
            client_secret_12.json secrets.prod.yaml passwords.txt cert.pem.bak terraform.tfstate";
        let plain = "keys.md secrets.rs credentials.py env.rs password-policy.md tokenizer.json \
            environment.yml secretary.txt keynote.txt";
        for (names, expected) in [(secret, true), (plain, false)] {
            for name in names.split(' ') {
                assert_eq!(by_name(Path::new(name)).is_some(), expected, "{name}");
            }
        }
    }

    #[test]
    fn a_secret_is_found_in_any_file_and_a_mention_of_one_is_not() {
        let (body, header) = ("aB3".repeat(20), "-----BEGIN OPENSSH PRIVATE KEY-----");
        for text in [
            format!("{header}\n{body}\n"),
            format!("{{\"private_key\": \"{header}\\n{body}\"}}"),
            format!("Use ghp_{body} to push."),
            format!("key = AKIA{}", "Q7".repeat(8)),
            "export DB_PASSWORD=tr0ub4dor&3".into(),
            "db:\n  password: tr0ub4dor\n".into(),
            "const apiKey = \"9f8e7d6c5b\";".into(),
            "postgres://app:tr0ub4dor@db/app".into(),
        ] {
            assert!(by_content(&text).is_some(), "{text}");
        }
        for text in [
            &format!("if line == \"{header}\" {{ parse() }}"),
            "The password has to be 12 characters long.",
            "DB_PASSWORD=${DB_PASSWORD_2}",
            "api_key: \"your-key-123\"",
            "token = sha256_digest",
            "    secret_key: Ed25519Key,",
            "max_token: 40960000",
            "postgres://app:password@db/app",
        ] {
            assert_eq!(by_content(text), None, "{text}");
        }
    }
}
