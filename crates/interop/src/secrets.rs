//! Which labels must never reach a link.

const SECRET_WORDS: [&str; 11] = [
    "secret",
    "passw",
    "passphrase",
    "pwd",
    "token",
    "credential",
    "apikey",
    "accesskey",
    "privatekey",
    "bearer",
    "cookie",
];

/// Whether the key names a secret, or the value holds a URL's password.
pub fn is_secret(key: &str, value: &str) -> bool {
    let key = key.to_lowercase();
    let letters: String = key.chars().filter(char::is_ascii_alphabetic).collect();
    let mut words = key.split(|c: char| !c.is_ascii_alphabetic());
    SECRET_WORDS.iter().any(|word| letters.contains(word))
        || words.any(|word| matches!(word, "pass" | "auth" | "authorization"))
        || letters != "key" && key.rsplit(|c: char| !c.is_ascii_alphabetic()).next() == Some("key")
        || holds_password(value)
}

pub(crate) fn holds_password(value: &str) -> bool {
    let has_user_info = |rest: &str| rest.split_once('@').is_some_and(|(who, _)| who.contains(':'));
    let lower = value.to_lowercase();
    value.split("://").skip(1).any(has_user_info)
        || ["password=", "token=", "secret="].iter().any(|field| lower.contains(field))
}

#[cfg(test)]
mod tests {
    use super::is_secret;

    #[test]
    fn a_secret_is_known_by_its_key_or_by_a_url() {
        for key in
            ["DB_PASSWORD", "api-key", "authToken", "db.pass", "ssh_key", "AWS_SECRET_ACCESS_KEY"]
        {
            assert!(is_secret(key, "x"), "{key}");
        }
        assert!(is_secret("dsn", "postgres://ann:pa/ss@db/x"));
        assert!(is_secret("dsn", "jdbc:mysql://db/x?user=a&Password=b"));
        for (key, value) in [("author", "ann"), ("resource_id", "7"), ("home", "http://db:80/x")] {
            assert!(!is_secret(key, value), "{key}");
        }
    }
}
