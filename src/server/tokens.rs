//! The secrets that teams and staff sign in with. Only their hashes are kept.

use crate::error::Error;
use crate::seed;

/// Makes a token of 256 random bits, in hexadecimal.
pub fn new() -> Result<String, Error> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::new(format!("the system gives no random numbers: {error}")))?;
    Ok(blake3::Hash::from_bytes(bytes).to_hex().to_string())
}

/// The hash that is kept of a secret. How long it takes to compare two of these tells nothing
/// of the secrets.
pub fn hash(secret: &str) -> String {
    let hash = seed::hash_of(&[b"minos token 1", secret.as_bytes()]);
    hash.to_hex().to_string()
}

/// The address that signs its holder in, relative to the front page.
pub fn link(token: &str) -> String {
    format!("enter?token={token}")
}

/// Makes a code of 40 random bits that is easy to read aloud, and to read off a slide.
pub fn join_code() -> Result<String, Error> {
    const LETTERS: &[u8; 32] = b"ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
    let random = blake3::hash(new()?.as_bytes());
    let letter = |byte: &u8| char::from(LETTERS[usize::from(byte % 32)]);
    Ok(random.as_bytes()[..8].iter().map(letter).collect())
}
