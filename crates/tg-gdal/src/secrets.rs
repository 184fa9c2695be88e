//! Keeping the passwords of a connection string out of messages.

const MASK: &str = "***";
const KEYS: [&str; 6] = ["password", "passwd", "pwd", "api_key", "apikey", "token"];

/// The passwords in the name of a source.
#[derive(Clone)]
pub(crate) struct Secrets(Vec<String>);

impl Secrets {
    pub(crate) fn of(name: &str) -> Self {
        let found = keyed_values(name).into_iter().chain(after_user(name));
        // A client that cannot parse the string quotes single words of it.
        let words = |secret: &str| secret.split_whitespace().chain([secret]).map(str::to_owned).collect::<Vec<_>>();
        let mut secrets: Vec<String> = found.flat_map(words).filter(|secret| !secret.is_empty()).collect();
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Self(secrets)
    }

    /// `text` with a mask in place of each password.
    pub(crate) fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, MASK))
    }
}

/// The values of `password=...` and its like.
fn keyed_values(name: &str) -> Vec<&str> {
    let lower = name.to_ascii_lowercase();
    let separators: &[char] = match lower.split_once(':') {
        _ if lower.contains("://") => &['&'],
        Some(("pg", _)) => &[' ', '\t', '\n'],
        _ => &[' ', ',', ';'],
    };
    let is_key = |&equals: &usize| KEYS.iter().any(|key| lower[..equals].trim_end().ends_with(key));
    let signs = lower.match_indices('=').map(|(equals, _)| equals);
    signs.filter(is_key).map(|equals| value(name[equals + 1..].trim_start(), separators)).collect()
}

/// The value at the start of `text`: up to its closing quote, or else up to the next key.
fn value<'a>(text: &'a str, separators: &[char]) -> &'a str {
    if let Some(quote) = text.chars().next().filter(|first| matches!(first, '\'' | '"')) {
        let mut is_escaped = false;
        let end = text[1..].find(|letter: char| {
            let ends = letter == quote && !is_escaped;
            is_escaped = letter == '\\' && !is_escaped;
            ends
        });
        return end.map_or(&text[1..], |end| &text[1..=end]);
    }
    let starts_key = |rest: &str| {
        rest.split_once('=')
            .is_some_and(|(key, _)| key.trim().bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_'))
    };
    let end = text.match_indices(separators).map(|(end, _)| end).find(|&end| starts_key(&text[end + 1..]));
    text[..end.unwrap_or(text.len())].trim_end()
}

/// The password in `scheme://user:password@host` or `ODBC:user/password@name`.
fn after_user(name: &str) -> Option<&str> {
    let (login, separator) = match (name.split_once("://"), name.split_once(':')) {
        (Some((_, login)), _) => (login, ':'),
        (_, Some((driver, login))) if ["ODBC", "OCI"].iter().any(|known| driver.eq_ignore_ascii_case(known)) => {
            (login, '/')
        }
        _ => return None,
    };
    Some(login.rsplit_once('@')?.0.split_once(separator)?.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_password_is_hidden_and_the_rest_is_kept() {
        for (name, shown) in [
            ("PG:dbname=gis password=s3,cr;e=t user=me", "PG:dbname=gis password=*** user=me"),
            (r"PG:PASSWORD = 'it\'s x=y' user=me", "PG:PASSWORD = '***' user=me"),
            ("PG:password=two words dbname=gis", "PG:password=*** dbname=gis"),
            ("PG:password='unclosed", "PG:password='***"),
            ("postgresql://me:p@ss@db/gis", "postgresql://me:***@db/gis"),
            ("PG:postgresql://db/gis?password=p%40ss&user=me", "PG:postgresql://db/gis?password=***&user=me"),
            ("MySQL:gis,password=swordfish,port=1", "MySQL:gis,password=***,port=1"),
            ("MSSQL:server=db;PWD=swordfish;tables=a", "MSSQL:server=db;PWD=***;tables=a"),
            ("ODBC:me/swordfish@gis", "ODBC:me/***@gis"),
            ("data/a=b@c/Straße.shp", "data/a=b@c/Straße.shp"),
        ] {
            assert_eq!(Secrets::of(name).hide(name), shown);
        }
        assert_eq!(Secrets::of("PG:password=two words").hide(r#"no "=" after "words""#), r#"no "=" after "***""#);
    }

    #[test]
    fn no_name_causes_a_panic() {
        let mut random = fastrand::Rng::with_seed(1);
        let parts = ["PG:", "://", "pwd", "=", "'", "\\", " ", "é", "İ", "@", ":", "&", "Z9"];
        for _ in 0..5000 {
            let tail: String = (0..8).filter_map(|_| random.choice(parts)).collect();
            let name = format!("PG:password='hunter2' {tail}");
            assert!(!Secrets::of(&name).hide(&name).contains("hunter2"), "{name}");
        }
    }
}
